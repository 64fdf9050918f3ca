/**
 * Turns the user's program into a command, and compiles it first if it is a source file that is not in the cache.
 * Only the main thread uses it, before any PE starts.
 */
package dev.jshmem.oshrun.program;
