/**
 * The typed symmetric arrays, the waits on them, and locks. An array checks each call. It then loads or stores a single
 * mapped element itself, which is the <i>direct path</i>, and hands every other operation to its context's
 * {@code Access}. The build generates the other five element types from {@code RuntimeLongs}.
 *
 * <p>Arrays are immutable, and any thread may use them. A lock queues this PE's threads in a {@code ReentrantLock}.
 */
package dev.jshmem.runtime.array;
