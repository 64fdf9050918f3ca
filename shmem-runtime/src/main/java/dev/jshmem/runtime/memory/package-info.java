/**
 * Collective allocation: heap blocks and exposed memory, on the team whose gate it is given.
 *
 * <p>It has no lock of its own. Its state changes only inside that gate, and at the end of the job.
 */
package dev.jshmem.runtime.memory;
