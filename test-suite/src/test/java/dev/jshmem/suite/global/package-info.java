/** Global arrays in whole jobs: their files against NumPy and against faults, and the tools' view of them. */
package dev.jshmem.suite.global;
