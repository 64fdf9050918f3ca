package dev.jshmem.tools.check.record;

import dev.jshmem.tool.ToolHost;
import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.log.EventLog;
import dev.jshmem.tools.check.log.Traits;
import dev.jshmem.tools.check.threads.Sequence;
import dev.jshmem.tools.check.threads.Strand;
import dev.jshmem.tools.check.watch.Employer;
import dev.jshmem.tools.check.watch.Locations;
import dev.jshmem.tools.check.watch.PastAccesses;
import dev.jshmem.tools.check.watch.ProgramBuffers;
import dev.jshmem.tools.check.watch.ProgramThread;
import dev.jshmem.tools.check.watch.ThreadRegistry;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Writes one PE's events, each with its thread and that thread's tick. A thread holds it for one step, which first brings
 * the analyst up to date on the thread: its loads and stores, and whom it now follows.
 *
 * <p>Where Java's order cannot be seen, every step counts as that of one thread, and follows every thread's accesses.
 */
final class ThreadLog implements AutoCloseable {
    final Employer employer;
    final ProgramThread initializer = ThreadRegistry.current();

    private final EventLog log;
    private final Sites sites;
    private final int me;
    private final ReentrantLock lock = new ReentrantLock();
    private final Strand first = initializer.strand();
    private final Strand merged = Strand.merged(initializer);
    private final Set<String> notes = new HashSet<>();

    // By sequence: who last had it, and what the analyst has been told that it follows.
    private final @Nullable Strand[] holders = new Strand[Sequence.LIMIT + 1];
    private final Clock[] followed = new Clock[Sequence.LIMIT + 1];

    // Of the step in progress.
    private ProgramThread thread = initializer;
    private Strand strand = first;

    /** The latest message whose handler has begun, until an event needs it in the log. */
    private final Receipt receipt = new Receipt();

    private int gapsNoted;
    private boolean ended;

    private static final class Receipt {
        boolean waiting;
        int sequence;
        long tick;
        long mailbox;
        int sender;
        long message;
    }

    ThreadLog(ToolHost host, EventLog log) {
        this.log = log;
        me = host.myPe();
        sites = new Sites(log);
        employer = new Employer(new OwnAccesses(this, me), host.isEmbedded());
        initializer.employer = employer;
        Arrays.fill(followed, Clock.START);
    }

    /** Begins a step of the calling thread, which lasts until {@link #close}. */
    ThreadLog step() {
        ProgramThread current = ThreadRegistry.current();
        current.employer = employer;
        current.strand().followCallers();
        current.logNow();
        if (!ThreadRegistry.seesOrder()) {
            logAllAccesses();
        }
        stepOf(current);
        if (current.burst.end()) {
            strand.endTick();
        }
        return this;
    }

    /** For events that belong to no thread. */
    ThreadLog hold() {
        lock.lock();
        return this;
    }

    @Override
    public void close() {
        lock.unlock();
    }

    /** Outside a step. */
    void logAllAccesses() {
        initializer.logNow();
        employer.logAllAccesses();
    }

    // The rest are for the holder.

    /** Says once what the checker cannot see. */
    void note(String text) {
        if (notes.add(text)) {
            addWithText(text, Event.Type.NOTE, 0, 0, 0, 0);
        }
    }

    int guessLocation(int block, String operation) {
        return sites.guess(block, operation);
    }

    /** The number of a text such as "put at App.main(App.java:7)", for this step's call. */
    int site(int block, String operation) {
        return site(operation, location(block, operation));
    }

    int location(int block, String operation) {
        int announced = thread.location;
        boolean known = announced != Locations.UNKNOWN && !Locations.isElementCall(announced);
        return known ? announced : sites.guess(block, operation);
    }

    int site(String operation, int location) {
        return ended ? 0 : sites.of(operation, location);
    }

    void forgetSites(int block) {
        sites.forget(block);
    }

    Strand strand() {
        return strand;
    }

    long tick() {
        return strand.tick();
    }

    void add(Event.Type type, int site, long tick, long w1, long w2, long w3, long w4, long w5, long w6) {
        thread.steps++;
        addAs(strand.sequence(), type, site, tick, w1, w2, w3, w4, w5, w6);
    }

    void add(Event.Type type, long w1, long w2, long w3, long w4) {
        add(type, 0, tick(), w1, w2, w3, w4, 0, 0);
    }

    /** For an event that settles what came before it, so that later accesses must not share its tick. */
    void addLast(Event.Type type, long w1, long w2, long w3) {
        add(type, w1, w2, w3, 0);
        strand.endTick();
    }

    /** An access that a thread made earlier. */
    void addPast(PastAccesses.Run run, ProgramBuffers.Use buffer) {
        if (holders[run.sequence()] == null && !ended) {
            log.addText(Event.SCRATCH_TEXT, run.sequence() == first.sequence() ? "" : run.thread());
            addAs(run.sequence(), Event.Type.THREAD, 0, run.tick(), 0, 0, 0, 0, 0, 0);
        }
        addAs(
                run.sequence(),
                Event.Type.ACCESS,
                site(run.write() ? "store" : "load", run.location()),
                run.tick(),
                Event.pair(buffer.memory().id, me),
                run.offset(),
                run.bytes(),
                0,
                Event.runsAndTarget(1, 0),
                Event.kind(0, buffer.memory().traits | Traits.PAST | (run.write() ? Traits.WRITE : 0), buffer.width()));
    }

    /** For an event that belongs to no thread. */
    void addWithText(String text, Event.Type type, int site, long w1, long w2, long w3) {
        if (!ended) {
            log.addText(Event.SCRATCH_TEXT, text);
            log.add(type, site, w1, w2, w3);
        }
    }

    /** Gives the events so far their place in the order of all PEs'. */
    void flush() {
        log.flush();
    }

    /** Waits until all is analysed, and returns the number of findings so far. */
    long drain() {
        return log.drain();
    }

    /** The analyst stops reading at the last PE's end, so whatever a thread adds later is dropped. */
    void end() {
        addWithText("", Event.Type.END, 0, 0, 0, 0);
        ended = true;
        log.drain();
    }

    /** Outside a step: the calling thread begins a message's handler. Most handlers log nothing, and so cost no event. */
    void received(long mailbox, int sender, long message) {
        ProgramThread current = ThreadRegistry.current();
        current.logNow();
        try (var _ = hold()) {
            Strand by = strandOf(current);
            if (current.burst.end()) {
                by.endTick();
            }
            long tick = by.tick();
            if (receipt.tick != tick
                    || receipt.sequence != by.sequence()
                    || receipt.mailbox != mailbox
                    || receipt.sender != sender) {
                addReceipt();
            }
            receipt.waiting = true;
            receipt.sequence = by.sequence();
            receipt.tick = tick;
            receipt.mailbox = mailbox;
            receipt.sender = sender;
            receipt.message = message;
        }
    }

    /** As {@link #step}, for any thread, and without first logging what that has collected. */
    ThreadLog stepOf(ProgramThread by) {
        lock.lock();
        try {
            thread = by;
            strand = strandOf(by);
            addReceipt();
            if (!strand.equals(holders[strand.sequence()])) {
                introduce();
            }
            if (!strand.equals(merged)) {
                addFollowed();
            }
            if (ThreadRegistry.gapCount() > gapsNoted) {
                gapsNoted = ThreadRegistry.gapCount();
                ThreadRegistry.gaps().forEach(this::note);
            }
            return this;
        } catch (Throwable failure) {
            lock.unlock();
            throw failure;
        }
    }

    private Strand strandOf(ProgramThread by) {
        return ThreadRegistry.seesOrder() ? by.strand() : merged;
    }

    private void introduce() {
        if (strand.equals(merged)) {
            note(Objects.requireNonNull(ThreadRegistry.blindness()));
            for (Sequence.Latest latest : Sequence.latest()) {
                add(Event.Type.LEARNED, latest.sequence(), latest.tick(), 0, 0);
            }
            add(Event.Type.MERGED, 0, 0, 0, 0);
        } else {
            if (strand.sharesSequence() && holders[strand.sequence()] != null) {
                note("over " + Sequence.LIMIT + " threads or tasks of one JVM were unordered at one time. Some count as"
                        + " one, so a race between those can be missed.");
            }
            if (!ended) {
                log.addText(Event.SCRATCH_TEXT, strand.equals(first) ? "" : strand.name);
            }
            add(Event.Type.THREAD, 0, 0, 0, 0);
        }
        holders[strand.sequence()] = strand;
    }

    private void addFollowed() {
        int own = strand.sequence();
        Clock known = strand.known().join(ThreadRegistry.initializers());
        Clock told = followed[own];
        if (known.equals(told) || told.covers(known)) {
            return;
        }
        for (int other = 0; other < known.size(); other++) {
            if (other != own && known.get(other) > told.get(other)) {
                add(Event.Type.LEARNED, other, known.get(other), 0, 0);
            }
        }
        followed[own] = told.join(known);
    }

    private void addReceipt() {
        if (receipt.waiting) {
            receipt.waiting = false;
            addAs(
                    receipt.sequence,
                    Event.Type.RECEIVED,
                    0,
                    receipt.tick,
                    receipt.mailbox,
                    receipt.sender,
                    receipt.message,
                    0,
                    0,
                    0);
        }
    }

    private void addAs(
            int sequence, Event.Type type, int site, long tick, long w1, long w2, long w3, long w4, long w5, long w6) {
        if (!ended) {
            log.add(Event.head(type, me, sequence, site), w1, w2, w3, w4, w5, w6, tick);
        }
    }
}
