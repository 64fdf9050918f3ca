/**
 * What must hold in every configuration: the generated programs and the written checks. All PEs of a job run each
 * case together.
 */
package dev.jshmem.suite.contract;
