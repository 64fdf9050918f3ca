/**
 * Copies between processes through the kernel: knem's device, and cross-memory attach.
 *
 * <p>Any thread may call these classes, several at once. Each thread has its own memory for the arguments of a system
 * call.
 */
package dev.jshmem.knem;
