package dev.jshmem.tools.check.analysis;

import dev.jshmem.ShmemException;
import dev.jshmem.linux.Threads;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.log.EventLog;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The thread on PE 0 that reads the log, and hands each event to the rule that it concerns. */
public final class Analyst {
    private static final long FIRST_NAP_NANOS = 50_000;
    private static final long LONGEST_NAP_NANOS = 2_000_000;

    private final ToolHost host;
    private final EventLog log;
    private final Reports reports;
    private final Origins origins;
    private final Detector detector;
    private final LockOrder locks = new LockOrder();
    private final MessageOrder messages = new MessageOrder();
    private final Meetings meetings;
    private final Deadlocks deadlocks;
    private final Thread thread;
    private int ended;
    private volatile boolean stopping;

    public Analyst(ToolHost host, EventLog log) {
        this.host = host;
        this.log = log;
        reports = new Reports();
        origins = new Origins(host.nPes());
        detector = new Detector(origins, reports);
        meetings = new Meetings(reports);
        deadlocks = new Deadlocks(host.nPes(), meetings, locks);
        thread = Thread.ofPlatform()
                .name("jshmem-check-analyst")
                .daemon()
                .inheritInheritableThreadLocals(false)
                .start(this::run);
        log.readBy(thread);
    }

    /** Waits for every PE's last event. Returns what is wrong with the program, if anything. */
    public Optional<String> awaitVerdict() {
        Threads.join(thread);
        reports.noteUnfreed();
        return reports.verdict(host.isEmbedded());
    }

    public void stop() {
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
                    log.consumed(position, reports.count(), true);
                    LockSupport.parkNanos(nap);
                    nap = Math.min(2 * nap, LONGEST_NAP_NANOS);
                    continue;
                }
                for (int i = 0; i < count; i++) {
                    handle(event.moveTo(i));
                }
                position += count;
                nap = FIRST_NAP_NANOS;
                log.consumed(position, reports.count(), ended == host.nPes());
            }
        } catch (RuntimeException | Error e) { // the writers would wait for it for ever
            fail(e instanceof ShmemException own ? own : new ShmemException("PE 0: the checker failed: " + e, e));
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
        if (event.type().hasThread()) {
            handle(origins.of(event), event);
            return;
        }
        switch (event.type()) {
            case TEXT -> reports.append(pe, event.site(), event.text());
            case ALLOCATED -> reports.allocated(event.low(1), pe, event.site());
            case NAMED -> reports.named(event.low(1), pe);
            case FREED -> {
                detector.freed(event.low(1), pe);
                locks.freed(event.low(1));
                reports.freed(event.low(1));
            }
            case NOTE -> reports.note(reports.takeScratch(pe));
            case STUCK ->
                deadlocks.stuck(event, reports.takeScratch(pe)).ifPresent(report -> {
                    throw Reports.failure(report);
                });
            case BURST_ENDED -> detector.burstEnded(pe, event.low(1), event.word(2));
            case END -> ended++;
            default -> throw new AssertionError(event.type());
        }
    }

    private void handle(Origin origin, Event event) {
        switch (event.type()) {
            case THREAD -> origin.name = reports.takeScratch(origin.pe);
            case LEARNED -> origin.acquire(origins.get(origin.pe, event.low(1)).clockAt(event.word(2)));
            case MERGED -> origin.acquire(origins.knownOn(origin.pe));
            case ACCESS -> detector.access(origin, event);
            case BURST -> detector.burst(origin, event);
            case OBSERVED -> detector.observed(origin, event);
            case FENCE -> origin.fence(event.low(1), event.word(2) == 1);
            case QUIET -> origin.quiet(event.low(1), event.low(3), event.word(2) == 1);
            case ENTERED, BARRIER_STARTED -> meetings.entered(origin, event);
            case LEFT -> meetings.left(origin, event);
            case LOCKED -> locks.locked(origin, event.low(1));
            case UNLOCKING -> locks.unlocking(origin, event.low(1));
            case SENT -> messages.sent(origin, event);
            case RECEIVED -> messages.received(origin, event);
            default -> throw new AssertionError(event.type());
        }
    }
}
