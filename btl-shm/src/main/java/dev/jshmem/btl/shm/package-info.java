/**
 * The transport between the PEs of one host: it maps their symmetric memory, carries messages in shared rings, and
 * copies exposed memory through the kernel.
 *
 * <p><b>Threads.</b> Any thread of any PE may write to a ring, with no lock. One thread at a time reads a PE's inbox. A
 * kernel copy runs on the thread that asks for it.
 */
package dev.jshmem.btl.shm;
