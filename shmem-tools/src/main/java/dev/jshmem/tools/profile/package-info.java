/**
 * The profiler of {@code --profile}. Each PE counts its traffic and its waits, and PE 0 writes the report at the end.
 * The thread that initialized a PE counts without a lock, and other threads share counters under locks.
 */
package dev.jshmem.tools.profile;
