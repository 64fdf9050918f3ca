/**
 * Bulk puts and gets as writes and reads of an adapter, from a pinned buffer or through staging buffers. A transfer is cut into
 * pieces, and each piece is one request. No start waits: rounds of progress post what is left, and retire what has
 * completed.
 *
 * <p>Any thread may start or cancel a transfer, and whichever thread polls moves it on. {@code RdmaScheduler.lock} guards
 * the queues and the pieces, and is held during a staged copy. Memory is registered by the thread that starts a transfer,
 * before it takes any lock.
 */
package dev.jshmem.btl.rdma;
