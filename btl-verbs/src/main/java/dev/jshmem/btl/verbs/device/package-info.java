/**
 * The interface of an RDMA device, and what all its users share: the constants and structs of verbs, and the parameters.
 *
 * <p>Each class says which threads may call it.
 */
package dev.jshmem.btl.verbs.device;
