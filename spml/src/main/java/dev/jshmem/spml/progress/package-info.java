/**
 * Driving the transports, and waiting. A thread that waits serves peers meanwhile, and each transport has a progress
 * thread for the time when no thread does.
 *
 * <p>Any thread may wait, but not while it holds a claim on a transport or the lock of a {@code Task}.
 */
package dev.jshmem.spml.progress;
