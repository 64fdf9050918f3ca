/** Adds up the records of all PEs, and writes them for the user. Start at {@link dev.jshmem.tools.profile.report.Output}. */
package dev.jshmem.tools.profile.report;
