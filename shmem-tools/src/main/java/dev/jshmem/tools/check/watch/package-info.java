/**
 * The program's own loads, stores and synchronization, as {@code getLocal} and the agent's hooks tell of them. Each
 * thread collects its accesses without a lock, and logs them as runs before its next step that could order them.
 */
package dev.jshmem.tools.check.watch;
