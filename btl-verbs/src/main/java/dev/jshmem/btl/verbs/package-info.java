/**
 * The transport over InfiniBand and RoCE: its provider, its trial, its assembly and its rounds of progress. Each package imports
 * only those below it: this one; {@code connect} and {@code ibverbs}; {@code device}.
 *
 * <p>Any thread may call the transport. Its locks are taken in this order:
 *
 * <ol>
 *   <li>{@code VerbsTransport.polling}, to take completions and deliver messages, or {@code RdmaScheduler.lock}, to move
 *       transfers on. No thread holds both. Both are only tried, except by a close or a cancel.
 *   <li>{@code VerbsConnections.lock}, to post a request or change a connection.
 *   <li>The monitor of {@code LockedMemory} or {@code RegisteredRegions}, then that of the registration cache, then that
 *       of {@code DeviceObjects}.
 * </ol>
 */
package dev.jshmem.btl.verbs;
