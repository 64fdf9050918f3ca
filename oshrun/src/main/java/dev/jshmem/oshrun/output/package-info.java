/**
 * Forwards the output of PEs in whole lines. Each stream of each PE has its own thread, and a {@code LineSink} takes
 * one writer at a time.
 */
package dev.jshmem.oshrun.output;
