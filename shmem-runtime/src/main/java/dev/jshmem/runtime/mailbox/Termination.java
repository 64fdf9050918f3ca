package dev.jshmem.runtime.mailbox;

import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.collective.TeamChannel;

/**
 * Finds out when all of a mailbox's messages have been handled. It never blocks, since members must go on handling.
 *
 * <p>Waves run up a binary tree and sum what the members have sent and received. If one wave's receipts equal the next
 * wave's sends, then between the two nothing was under way and nobody had work: Mattern's four counters.
 *
 * <pre>
 * +0, +64  a child's report: the wave's number, written last, then the sums sent and received
 * +128     the parent's verdict: twice the wave's number, plus one if it is the end
 * </pre>
 */
final class Termination {
    private static final int REPORT_SLOT_BYTES = 64;
    private static final int SENT = 8;
    private static final int RECEIVED = 16;
    private static final int REPORT_BYTES = 24;
    private static final int VERDICT = 128;
    private static final long NO_WAVE = -1;

    private final TeamChannel team;
    private final long base;
    private final int firstChild;
    private final int children;
    private long wave = 1;
    private boolean reported;
    private long reportedSent;
    private long receivedBefore = NO_WAVE;

    Termination(TeamChannel team, long base) {
        this.team = team;
        this.base = base;
        firstChild = 2 * team.me + 1;
        children = Math.clamp(team.size - (long) firstChild, 0, 2);
    }

    long steps() {
        return 2 * wave + (reported ? 1 : 0);
    }

    long reportedSent() {
        return reportedSent;
    }

    /** Takes this member's totals, and returns true once for each end. One that is not idle only passes a verdict on. */
    boolean advance(boolean idle, long ownSent, long ownReceived) {
        while (reported || (idle && childrenHaveReported())) {
            if (!reported) {
                reportedSent = ownSent;
                report(ownSent + sumOfChildren(SENT), ownReceived + sumOfChildren(RECEIVED));
                reported = true;
            }
            long verdict = Memory.getLongAcquire(team.own + base + VERDICT);
            if (verdict >> 1 != wave) {
                return false;
            }
            for (int child = 0; child < children; child++) {
                team.store(firstChild + child, base + VERDICT, verdict);
            }
            team.waiter.push();
            reported = false;
            wave++;
            if ((verdict & 1) != 0) {
                return true;
            } else if (children == 0) {
                return false; // it must look for messages before it reports again
            }
        }
        return false;
    }

    private void report(long sent, long received) {
        if (team.me == 0) {
            boolean end = sent == receivedBefore;
            receivedBefore = end ? NO_WAVE : received;
            Memory.setLongRelease(team.own + base + VERDICT, 2 * wave + (end ? 1 : 0));
        } else {
            long outbox = team.own + team.layout.scratch();
            Memory.setLong(outbox + SENT, sent);
            Memory.setLong(outbox + RECEIVED, received);
            team.sendSlot((team.me - 1) / 2, reportSlot((team.me - 1) % 2), outbox, REPORT_BYTES, wave);
        }
    }

    private boolean childrenHaveReported() {
        for (int child = 0; child < children; child++) {
            if (Memory.getLongAcquire(team.own + reportSlot(child)) != wave) {
                return false;
            }
        }
        return true;
    }

    private long sumOfChildren(int field) {
        long sum = 0;
        for (int child = 0; child < children; child++) {
            sum += Memory.getLong(team.own + reportSlot(child) + field);
        }
        return sum;
    }

    private long reportSlot(int child) {
        return base + (long) child * REPORT_SLOT_BYTES;
    }
}
