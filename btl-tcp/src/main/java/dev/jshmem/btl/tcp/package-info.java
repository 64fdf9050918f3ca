/**
 * The TCP transport's data path: messages and long transfers, as {@linkplain dev.jshmem.btl.tcp.Frame frames} on one
 * socket for each peer.
 *
 * <h2>Threads</h2>
 *
 * Any thread may send. Sockets are read by whichever thread holds the serving lock: one that polls in a wait, or else
 * the progress thread. That thread also writes what senders have left unwritten, and finishes every started transfer.
 *
 * <p>The locks, in the order in which they may be taken:
 *
 * <ol>
 *   <li>{@code TcpTransport.serving}: every {@code Inbound}, the scan of the poller, and the set-up of connections.
 *   <li>The monitor of {@code TcpConnections}: making a connection.
 *   <li>{@code TcpConnection.lock}: the sending side of one connection. It is held from a claim to its commit, and for
 *       one turn of writing, which is about 1 MiB.
 *   <li>{@code WorkHandoff.lock}: the transfers that nonblocking calls have left with one connection. It is never held
 *       while data moves.
 *   <li>The monitor of {@code TcpPoller}: the argument of one system call.
 * </ol>
 *
 * {@code Receiver.resolve} may be called under a connection's lock. The other callbacks have the serving lock alone.
 *
 * <p>Once a connection is up, serving its peer allocates nothing, so it goes on when the Java heap is full.
 */
package dev.jshmem.btl.tcp;
