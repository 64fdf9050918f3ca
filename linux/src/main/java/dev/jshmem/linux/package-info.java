/**
 * Linux as JShmem uses it: system calls and their constants, raw and shared memory, and facts about the machine.
 *
 * <p>Any thread may call the static methods and make system calls. Only {@code DescriptorSocket} has a thread of its
 * own.
 */
package dev.jshmem.linux;
