/**
 * Small programs that measure what the checker and the profiler cost. Each PE runs them on one thread.
 */
package dev.jshmem.benchmarks.tools;
