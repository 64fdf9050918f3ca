/**
 * Non-blocking sockets, their addresses and epoll, as thin layers over the system calls.
 *
 * <p>One thread may read a socket while another writes it. Any thread may use the poller, and each that waits on it
 * brings its own {@code Events}. A {@code Liveness} is for one thread at a time.
 */
package dev.jshmem.btl.tcp.socket;
