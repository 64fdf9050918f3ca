/**
 * Generated programs: steps, the sequential model that predicts their results, and the interpreter that runs them.
 * Each PE plans the same program by itself, on one thread.
 */
package dev.jshmem.suite.model;
