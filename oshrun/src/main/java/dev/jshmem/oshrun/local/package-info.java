/**
 * Runs the PEs of a job on this host, until no process of it is left. The main thread starts and supervises them, and
 * each PE has a thread that waits for its exit. Reports have their own thread, since printing may block.
 */
package dev.jshmem.oshrun.local;
