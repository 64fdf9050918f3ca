/**
 * Sets up sockets: chooses the addresses to listen on, dials peers, accepts their dials, and runs the handshake in
 * which both ends prove that they belong to the job. {@link dev.jshmem.btl.tcp.connect.Connector} hands each finished
 * socket to the data path, of which this package knows nothing else.
 *
 * <p>Nothing here blocks or locks. One thread at a time drives the connector, under the transport's serving lock. The
 * settings are immutable.
 */
package dev.jshmem.btl.tcp.connect;
