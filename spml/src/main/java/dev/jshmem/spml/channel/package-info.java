/**
 * Channels: the choice of a route for each operation, its completion, and the order between operations.
 *
 * <p><b>Threads.</b> Any thread may use any channel. The monitor of a {@code PeerQueue} guards the operations in it, and
 * comes before any lock of a transport. Nothing that a transport calls takes it, and nobody waits while holding it.
 *
 * <p><b>Completion.</b> An operation that has not finished when its call returns is entered in its channel's
 * {@code Outstanding}, whatever its route. A write that has left but may not have been applied is recorded there as the
 * number of a flush. A quiet waits until the channel's own operations have retired, and its own flushes are confirmed.
 *
 * <p><b>Order.</b> A fence keeps one channel's later operations with a peer behind its earlier writes to that peer. A
 * signal stays behind its data in the same way. The table says what does that, for each pair of routes that can lead to
 * the same peer. A mapped peer is reached by stores, messages and kernel copies, a TCP peer by messages and streams, and
 * a peer over verbs or libfabric by messages and RDMA. The tests are in {@code OrderTest}, except those of the CPU's own order.
 *
 * <table>
 *   <caption>What keeps a later operation behind an earlier write</caption>
 *   <tr><th>Earlier</th><th>Later</th><th>At the origin</th><th>At the target</th><th>Test</th></tr>
 *   <tr><td>store or kernel copy</td><td>store, message or kernel copy</td>
 *       <td>It is in place when its call returns. A release fence keeps it ahead of later stores, and an atomic fetch
 *           starts with a full fence</td>
 *       <td>Waits load with acquire</td><td>the litmus tests of the suite</td></tr>
 *   <tr><td>message</td><td>store</td>
 *       <td>Nothing can hold a store back, so the fence itself waits for a flush. A signal goes as a message if its data
 *           did</td>
 *       <td>Replies to the flush after applying the message</td>
 *       <td>{@code aStoreFollowsAFencedMessage}, {@code aMappedSignalFollowsItsMessages}</td></tr>
 *   <tr><td>message</td><td>kernel copy</td><td>The copy waits for a flush, with or without a fence</td>
 *       <td>As above</td><td>{@code aKernelCopyFollowsEarlierMessages}</td></tr>
 *   <tr><td>message</td><td>message or stream</td><td>The transport keeps the order</td>
 *       <td>A release fence before each write</td><td>{@code aStreamFollowsAMessageWithNoFlush}</td></tr>
 *   <tr><td>message or RDMA</td><td>RDMA</td>
 *       <td>A put waits for a flush of what went before the last fence, and a get for a flush of everything</td>
 *       <td>Replies to the flush after the message, and after the earlier WRITEs have landed</td>
 *       <td>{@code anRdmaPutFollowsFencedWrites}, {@code anRdmaGetFollowsEarlierMessages}</td></tr>
 *   <tr><td>stream or RDMA</td><td>message or stream</td>
 *       <td>The later one waits in the queue until the earlier has finished. From then on the transport keeps the
 *           order</td>
 *       <td>A release fence before each write</td>
 *       <td>{@code aFencedOperationFollowsAStartedPut}, {@code aSignalFollowsAStartedPut}</td></tr>
 * </table>
 */
package dev.jshmem.spml.channel;
