/**
 * Tests of the project as a whole: the order of its modules and packages, the released names and the JIT's commands.
 * The packages below hold the conformance suite, by role.
 */
package dev.jshmem.suite;
