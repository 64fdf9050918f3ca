package dev.jshmem;

/** Allocates symmetric memory. */
public interface SymmetricAllocator {}
