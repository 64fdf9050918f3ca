/**
 * The program of {@code oshrun --diagnose}. The first PE of each host examines that host, the results travel up a tree,
 * and PE 0 prints them. Each PE uses one thread.
 */
package dev.jshmem.tools.diagnosis;
