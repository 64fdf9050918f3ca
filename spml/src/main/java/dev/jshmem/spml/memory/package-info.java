/**
 * The memory of this PE that peers may name: the symmetric heap, the control zone, and what the program exposes.
 *
 * <p>Regions and blocks come and go in collectives, on one thread at a time for each team. Any thread may look a region
 * up and access it.
 */
package dev.jshmem.spml.memory;
