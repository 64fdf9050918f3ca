/**
 * Runs the checkout's scripts from tests, also in network namespaces. Each object belongs to one test's thread.
 */
package dev.jshmem.oshrun.testing;
