/**
 * What all other packages need: the state of the PE, a team's members, the record of an allocation, the kinds of
 * collective, and the wording of mistakes.
 *
 * <p>Any thread may read these. Nothing here takes a lock on the way of an operation, or waits.
 */
package dev.jshmem.runtime.base;
