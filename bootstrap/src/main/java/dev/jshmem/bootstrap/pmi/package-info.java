/**
 * PMI-1: its lines and sockets, its client, and oshrun's additions. oshrun's server uses the lines too.
 *
 * <p>One thread at a time reads a channel or exchanges. Any thread may write a line, and no interrupt ends a call.
 */
package dev.jshmem.bootstrap.pmi;
