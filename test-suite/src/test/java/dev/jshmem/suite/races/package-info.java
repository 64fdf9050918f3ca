/** Programs that race and programs that do not, under the checker with its agent. */
package dev.jshmem.suite.races;
