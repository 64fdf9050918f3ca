/**
 * OpenSHMEM 1.6. A program runs as many processing elements (PEs), which read and write each other's symmetric arrays
 * one-sidedly. Start at {@link dev.jshmem.Shmem}.
 *
 * <p>The index comes first and the PE last, as in C. Indices and lengths count elements. Every call is safe from any
 * thread, virtual threads included. Blocking calls are not interruptible, and keep the thread's interrupt flag.
 * Programs implement {@link dev.jshmem.Program} and callbacks only: the other interfaces gain methods over time.
 * A null argument is a {@link NullPointerException}, unless the parameter is marked as nullable.
 *
 * <table class="striped">
 * <caption>Mistakes and their results</caption>
 * <tr><th>Mistake<th>Result
 * <tr><td>an index, count or stride outside the object, on either side<td>{@link IndexOutOfBoundsException}, before any byte moves
 * <tr><td>no such PE; a segment that is no whole number of elements; a misaligned atomic, signal or wait<td>{@link IllegalArgumentException}
 * <tr><td>object freed, context or team closed, job finalized<td>{@link IllegalStateException}
 * <tr><td>an access that the region's protection forbids<td>{@link dev.jshmem.ProtectionException}
 * <tr><td>heap exhausted on any PE<td>{@link dev.jshmem.HeapExhaustedException} on every PE
 * <tr><td>PEs disagree on a collective<td>{@link dev.jshmem.CollectiveMismatchException}
 * <tr><td>a PE that is needed has died or finalized<td>{@link dev.jshmem.PeFailedException}
 * </table>
 */
package dev.jshmem;
