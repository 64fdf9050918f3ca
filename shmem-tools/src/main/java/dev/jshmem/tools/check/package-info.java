/**
 * The checker of {@code --check}. On every PE, any thread logs its calls through the {@code Recorder}, and a watchdog
 * thread reports when the PE is stuck. One thread on PE 0, the {@code Analyst}, reads the log and finds races,
 * deadlocks and mismatched collectives.
 */
package dev.jshmem.tools.check;
