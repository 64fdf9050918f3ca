/**
 * The checker of {@code --check}. Its packages, from the program to the report:
 *
 * <ul>
 *   <li>{@code agent} rewrites the program's classes, so that they call hooks.
 *   <li>{@code watch} has those hooks, and collects each thread's loads and stores.
 *   <li>{@code threads} follows the order that Java's rules give to the threads of one JVM.
 *   <li>{@code record} hears of each call of the library, and writes all of that to the {@code log}.
 *   <li>{@code analysis} reads the log on PE 0, and finds races, deadlocks and mismatched collectives.
 * </ul>
 */
package dev.jshmem.tools.check;
