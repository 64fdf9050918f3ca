/**
 * Reliable connections: the handshake by datagrams, the set-up of a queue pair on first use, the checks of idle peers,
 * and the count of each send queue's slots.
 *
 * <p>{@code VerbsConnections.lock} guards everything here, except the members that say that they need no lock. It is never
 * held across a wait for a peer's answer or a bulk copy. It is held while a connection is set up, which on RoCE includes
 * the kernel's look-up of the peer's hardware address, and which may wait for another thread's registration.
 */
package dev.jshmem.btl.verbs.connect;
