/**
 * The time limit and the report of long waits, for every kind of job. {@code JobWatch} decides. The launcher, an
 * embedded job and the tree of PEs only carry its inputs and print its answer.
 *
 * <p>A {@code JobWatch} and a {@code WaitReport} belong to one thread. An {@code Activity} is read by other threads than
 * the PE's own.
 */
package dev.jshmem.bootstrap.watch;
