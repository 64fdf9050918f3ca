package dev.jshmem.oshrun.options;

/** The levels of a host's CPUs, from the whole to the smallest part. A node that spans sockets counts as one in each. */
public enum CpuLevel {
    HOST,
    SOCKET,
    NUMA,
    L3CACHE,
    CORE,
    HWTHREAD
}
