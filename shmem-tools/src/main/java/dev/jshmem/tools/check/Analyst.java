package dev.jshmem.tools.check;

import dev.jshmem.ShmemException;
import dev.jshmem.linux.Threads;
import dev.jshmem.tool.ToolHost;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The thread on PE 0 that reads the log, and hands each event to the rule that it concerns. */
final class Analyst {
    private static final long FIRST_NAP_NANOS = 50_000;
    private static final long LONGEST_NAP_NANOS = 2_000_000;

    private final ToolHost host;
    private final EventLog log;
    private final Reports reports;
    private final Detector detector;
    private final Meetings meetings;
    private final Deadlocks deadlocks;
    private final Thread thread;
    private int ended;
    private volatile boolean stopping;

    Analyst(ToolHost host, EventLog log) {
        this.host = host;
        this.log = log;
        reports = new Reports();
        detector = new Detector(host.nPes(), reports);
        meetings = new Meetings(detector, reports);
        deadlocks = new Deadlocks(host.nPes(), meetings, detector);
        thread = Thread.ofPlatform()
                .name("jshmem-check-analyst")
                .daemon()
                .inheritInheritableThreadLocals(false)
                .start(this::run);
    }

    /** Waits for every PE's last event. Returns what is wrong with the program, if anything. */
    Optional<String> awaitVerdict() {
        Threads.join(thread);
        reports.noteUnfreed();
        return reports.verdict(host.isEmbedded());
    }

    void stop() {
        stopping = true;
        Threads.join(thread);
    }

    private void run() {
        long[] words = new long[EventLog.BATCH * Event.WORDS];
        Event event = new Event(words);
        try {
            for (long position = 0, nap = FIRST_NAP_NANOS; ended < host.nPes() && !stopping; ) {
                int count = log.read(position, words);
                if (count == 0) {
                    LockSupport.parkNanos(nap);
                    nap = Math.min(2 * nap, LONGEST_NAP_NANOS);
                    continue;
                }
                for (int i = 0; i < count; i++) {
                    handle(event.moveTo(i));
                }
                position += count;
                nap = FIRST_NAP_NANOS;
                log.consumed(position, reports.count());
            }
        } catch (RuntimeException e) {
            fail(e instanceof ShmemException ? e : new ShmemException("PE 0: the checker failed: " + e, e));
        }
    }

    private void fail(RuntimeException cause) {
        try {
            host.failJob(cause);
        } catch (ShmemException unwinding) {
            if (host.nPes() == 1 && !host.isEmbedded()) { // no launcher, and no peer to notice
                System.err.println(cause.getMessage());
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private void handle(Event event) {
        int pe = event.pe();
        if (event.type() != Event.Type.TEXT && event.type() != Event.Type.STUCK) {
            deadlocks.progress();
        }
        switch (event.type()) {
            case TEXT -> reports.append(pe, event.site(), event.text());
            case ALLOCATED -> reports.allocated(event.low(1), pe, event.site());
            case NAMED -> reports.named(event.low(1), pe);
            case FREED -> {
                detector.freed(event.low(1), pe);
                reports.freed(event.low(1));
            }
            case ACCESS -> detector.access(event);
            case OBSERVED ->
                detector.observed(pe, event.low(1), event.low(2), event.word(3), event.word(4), event.word(5) == 1);
            case FENCE -> detector.origin(pe).fence(event.low(1), event.word(2) == 1);
            case QUIET -> detector.origin(pe).quiet(event.low(1), event.low(3), event.word(2) == 1);
            case ENTERED -> meetings.entered(event);
            case LEFT -> meetings.left(event);
            case LOCKED -> detector.locked(pe, event.low(1));
            case UNLOCKING -> detector.unlocking(pe, event.low(1));
            case FINDING -> reports.finding(reports.takeScratch(pe));
            case STUCK ->
                deadlocks.stuck(event, reports.takeScratch(pe)).ifPresent(report -> {
                    throw Reports.failure(report);
                });
            case END -> ended++;
        }
    }
}
