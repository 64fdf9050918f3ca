/**
 * What the transports over an RDMA network share below their packets and transfers: the adapter as they see it,
 * registered buffers, locked memory, the progress thread's sleep, the choice of an adapter and the offer with its trial.
 *
 * <p>Each class says which threads may call it. A {@code BufferPool} has no lock: its owner's guards it.
 */
package dev.jshmem.btl.nic;
