/**
 * The six element types: their bits, comparisons and reduction loops. The build generates the other five accumulators from
 * {@code AccumulatorOfLongs}.
 *
 * <p>An accumulator belongs to one team, and is used inside its gate. Everything else is immutable.
 */
package dev.jshmem.runtime.element;
