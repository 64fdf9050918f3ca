/**
 * Mailboxes: packs messages into packets, carries them through a ring for each pair of members, runs the handlers, and
 * finds out when all is handled.
 *
 * <p>One lock, in {@code Mailboxes}, guards all of a PE's mailboxes, and handlers run under it. It is released while a
 * thread idles. Only the packets that a mailbox's creator is filling are written without it, and
 * another thread may read them meanwhile, to flush them.
 */
package dev.jshmem.runtime.mailbox;
