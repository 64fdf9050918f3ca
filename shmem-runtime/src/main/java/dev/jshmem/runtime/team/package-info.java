/**
 * Teams: their lifetimes and splits, and the checks on their collectives' arguments.
 *
 * <p>One thread at a time is in a team's collectives, which its {@code CollectiveGate} enforces. Different teams may be
 * used at once. The monitor of {@code Teams} guards its lists, and is never held while waiting for a member.
 */
package dev.jshmem.runtime.team;
