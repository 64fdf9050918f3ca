/**
 * Decides when a job is over, with what status and why. Any thread may tell the {@code Referee} what it saw.
 */
package dev.jshmem.oshrun.verdict;
