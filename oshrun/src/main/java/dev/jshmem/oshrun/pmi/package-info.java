/**
 * Serves PMI-1 and oshrun's additions on loopback, with a thread for each PE's connection. What those threads share
 * guards itself with its own monitor.
 */
package dev.jshmem.oshrun.pmi;
