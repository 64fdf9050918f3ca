/**
 * What every part of the launcher uses: refusals, notes, numbers, shell words and signals. Any thread may use it.
 */
package dev.jshmem.oshrun.base;
