package dev.jshmem.tools.diagnosis;

import java.io.Serializable;
import java.util.List;

/**
 * What a host's first PE has found. No text names the host or a PE, so equal hosts have equal texts.
 *
 * @param reasons why better transports are not used
 * @param problems the limits that will hurt, each with its remedy
 */
record HostSurvey(
        int host, HostRoutes routes, List<String> reasons, List<String> jdks, String system, List<String> problems)
        implements Serializable {}
