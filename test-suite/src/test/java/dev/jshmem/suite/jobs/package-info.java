/**
 * Tests that start jobs of their own: how jobs begin and end, large jobs, hard networks, the guest and the examples.
 */
package dev.jshmem.suite.jobs;
