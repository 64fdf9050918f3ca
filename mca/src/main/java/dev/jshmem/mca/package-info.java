/**
 * The run-time parameters: their names, types and defaults, and where their values come from.
 *
 * <p><b>Threads.</b> Everything here is immutable.
 */
package dev.jshmem.mca;
