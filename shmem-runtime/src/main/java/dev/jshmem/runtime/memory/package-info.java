/**
 * Collective allocation: heap blocks and exposed memory, on the team whose gate it is given.
 *
 * <p>A team's list of blocks changes only inside that gate. Several teams may allocate at once, so any thread may use
 * what they share: the PE's account, and the top end of its heap.
 */
package dev.jshmem.runtime.memory;
