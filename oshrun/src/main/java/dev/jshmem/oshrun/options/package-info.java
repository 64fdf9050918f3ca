/**
 * Parses and checks the command line, into an immutable {@code JobSpec} that any thread may read.
 */
package dev.jshmem.oshrun.options;
