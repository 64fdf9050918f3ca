/**
 * Starts the same measurements on JShmem and on the libraries that it is compared with, one job at a time, and prints
 * the tables.
 */
package dev.jshmem.benchmarks.compare;
