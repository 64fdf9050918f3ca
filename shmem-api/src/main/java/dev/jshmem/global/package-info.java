/**
 * Arrays with one index for a whole team. A {@link dev.jshmem.global.Distribution} says which member holds each element.
 * Start at {@link dev.jshmem.global.GlobalDoubles}.
 *
 * <p>The conventions and the table of mistakes of {@link dev.jshmem} hold here too. Every call is safe from any thread,
 * and a collective call is one of the array's team. The package uses the public API alone, so the checker and the profiler
 * see its transfers, and give them the program's line.
 */
package dev.jshmem.global;
