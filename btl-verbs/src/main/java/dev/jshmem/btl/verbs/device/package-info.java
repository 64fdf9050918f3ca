/**
 * The interface of an RDMA device, and what all its users share: the constants and structs of verbs, the parameters,
 * registered buffers, locked memory, and the sleep on the device's events.
 *
 * <p>Each class says which threads may call it. A {@code BufferPool} has no lock: its owner's guards it.
 */
package dev.jshmem.btl.verbs.device;
