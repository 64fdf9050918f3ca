/**
 * The memory of this PE that peers may name: the symmetric heap, the control zone, and what the program exposes.
 *
 * <p>Regions come and go in collectives, on one thread at a time. Any thread may look one up and access it.
 */
package dev.jshmem.spml.memory;
