/** Replays the log against the standard's rules. All of it runs on one thread of PE 0, the {@code Analyst}. */
package dev.jshmem.tools.check.analysis;
