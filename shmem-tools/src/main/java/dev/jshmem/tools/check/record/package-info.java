/**
 * One PE's side of the checker. Any thread logs its calls through the {@code Recorder}, and a watchdog thread reports when
 * the PE is stuck.
 */
package dev.jshmem.tools.check.record;
