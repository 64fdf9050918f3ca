package dev.jshmem.btl.verbs.device;

/**
 * An RDMA device of this host and its limits, which all its ports and all processes share.
 *
 * @param number its place in the host's list
 * @param maxReceives the most that one shared receive queue holds
 */
public record Adapter(String name, int number, int maxQueuePairs, int maxReceives) {}
