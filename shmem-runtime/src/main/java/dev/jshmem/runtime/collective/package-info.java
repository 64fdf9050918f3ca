/**
 * The collective algorithms, on bytes, and the gate through which a call reaches them. Each starts with a meeting of the
 * {@code CheckedBarrier}, in which the members compare their {@code Signature}s.
 *
 * <p>A team's {@code CollectiveGate} admits one thread at a time, and its {@code PendingQueue} runs nonblocking
 * collectives one at a time and before the next blocking one. So no algorithm has a lock. Members communicate
 * through their blocks of control memory, which {@code BlockLayout} describes.
 */
package dev.jshmem.runtime.collective;
