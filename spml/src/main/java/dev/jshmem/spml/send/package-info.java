/**
 * The message protocol, which works on every transport. Nothing here waits: a method that finds no room returns
 * false, and the caller tries again.
 *
 * <p>Any thread may send. The {@code Server} runs on whichever thread drives a transport, and takes no lock that is held
 * while sending.
 */
package dev.jshmem.spml.send;
