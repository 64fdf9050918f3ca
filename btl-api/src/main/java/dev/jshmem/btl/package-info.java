/**
 * The contract between the SPML and a transport, and the parts that several transports share.
 *
 * <p><b>Threads.</b> Any thread may call a transport, and no call waits for a peer. A transport calls upwards only
 * through {@code Receiver} and {@code TransportContext}. Those calls do not wait either, and may send replies.
 */
package dev.jshmem.btl;
