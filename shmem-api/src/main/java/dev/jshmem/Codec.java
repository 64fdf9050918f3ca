package dev.jshmem;

/** Turns values into bytes and back. */
public interface Codec<V> {}
