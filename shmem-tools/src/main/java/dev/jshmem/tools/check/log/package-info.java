/** The events that every PE writes and PE 0 reads, and the ring that carries them. */
package dev.jshmem.tools.check.log;
