/**
 * Runs an example again and again in one job, to time it when warm. Each PE has one thread.
 */
package dev.jshmem.benchmarks.apps;
