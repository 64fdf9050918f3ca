/**
 * What a reliable datagram endpoint lacks: order among packets and behind writes, a bound on what a peer may send, and
 * news of a peer's death.
 *
 * <p>{@code FabricEndpoint.lock} guards everything here, except where a class says otherwise.
 */
package dev.jshmem.btl.ofi.peer;
