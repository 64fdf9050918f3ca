package dev.jshmem.oshrun.local;

import java.io.File;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is started for one PE.
 *
 * @param environment what is added to the launcher's
 * @param directory null for the launcher's own
 */
record PeCommand(
        List<String> words,
        Map<String, String> environment,
        @Nullable File directory) {}
