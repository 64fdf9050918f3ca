/**
 * Tests of the checker, the profiler and the interface for tools.
 */
package dev.jshmem.suite.tools;
