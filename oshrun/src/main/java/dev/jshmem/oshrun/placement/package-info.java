/**
 * Decides how many PEs a job has, on which hosts, and on which CPUs. Only the main thread uses it, before any PE
 * starts.
 */
package dev.jshmem.oshrun.placement;
