/**
 * The order that Java's rules give to the threads of one JVM. It is kept in vector clocks that never leave the JVM: a
 * thread's next event in the log says only how far it now follows each of the others.
 */
package dev.jshmem.tools.check.threads;
