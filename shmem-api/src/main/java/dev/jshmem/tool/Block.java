package dev.jshmem.tool;

/**
 * A symmetric allocation, a piece of exposed memory, or a lock.
 *
 * @param id the same on every PE that has a copy, and never used twice in a job. The world team's count up from 0. Other
 *     teams' are below -1, and repeat only after one PE has led 2<sup>31</sup> / {@code nPes} of their allocations
 * @param bytes its size on this PE
 * @param description such as "100 longs"
 */
public record Block(int id, long bytes, String description) {}
