/**
 * The transport over libfabric: its provider, its trial, its assembly and its rounds of progress. Each package imports only
 * those below it: this one, {@code peer}, {@code fabric}.
 *
 * <p>Any thread may call the transport. Its locks are taken in this order:
 *
 * <ol>
 *   <li>{@code OfiTransport.polling}, to take completions and deliver messages, or {@code RdmaScheduler.lock}, to move
 *       transfers on. No thread holds both. Both are only tried, except by a close or a cancel.
 *   <li>The monitor of {@code RegisteredRegions}, then that of the registration cache.
 *   <li>{@code FabricEndpoint.lock}, for every call into the library and all that is kept for a peer. It is held from a
 *       claim to its commit.
 * </ol>
 */
package dev.jshmem.btl.ofi;
