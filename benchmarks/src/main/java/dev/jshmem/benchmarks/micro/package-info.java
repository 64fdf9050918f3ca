/**
 * Timed loops of single operations, for JShmem and for PCJ. A loop runs on its PE's main thread.
 */
package dev.jshmem.benchmarks.micro;
