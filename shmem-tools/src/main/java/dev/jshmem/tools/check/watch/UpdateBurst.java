package dev.jshmem.tools.check.watch;

import dev.jshmem.tool.Transfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's row of atomics that return nothing. Past the first few they are marked as loads are, and cost no event
 * each. Only its thread uses it.
 */
public final class UpdateBurst {
    /** A row is logged one by one up to here, which keeps every small program exact. */
    private static final int SEPARATE = 128;

    private static final int MAX_LINES = 8;

    /** Logs that a line's atomics will be logged late. */
    public interface Announcer {
        /** Returns their location, and their memory on any PE. */
        Announced announce(ProgramThread thread, Transfer transfer, boolean floating);
    }

    public record Announced(int location, WatchedMemory memory) {}

    /** The atomics of one line on one array. */
    private static final class Line {
        final Announcer announcer;
        final Transfer first;
        final boolean floating;
        final int announcedLocation;
        final Announced announced;

        /** By target. */
        @Nullable
        Watch[] watches = {};

        Line(Announcer announcer, ProgramThread thread, Transfer first, boolean floating) {
            this.announcer = announcer;
            this.first = first;
            this.floating = floating;
            announcedLocation = thread.location;
            announced = announcer.announce(thread, first, floating);
        }

        boolean includes(Announcer by, Transfer transfer, boolean isFloating, int location) {
            return announcedLocation == location
                    && announcer.equals(by)
                    && floating == isFloating
                    && first.context() == transfer.context()
                    && first.remote().width() == transfer.remote().width()
                    && first.remote().block().id() == transfer.remote().block().id()
                    && first.operation().equals(transfer.operation());
        }

        Watch on(int pe) {
            if (pe >= watches.length) {
                watches = Arrays.copyOf(watches, Math.max(pe + 1, 2 * watches.length));
            }
            Watch watch = watches[pe];
            if (watch == null) {
                watch = announced
                        .memory
                        .on(pe)
                        .watch(Integer.numberOfTrailingZeros(first.remote().width()), true);
                watches[pe] = watch;
            }
            return watch;
        }
    }

    private final ProgramThread thread;
    private final List<Line> lines = new ArrayList<>();
    private int length;

    UpdateBurst(ProgramThread thread) {
        this.thread = thread;
    }

    /** Returns false if the atomic has to be logged as a step, which the caller follows with {@link #extend}. */
    public boolean tryAdd(Announcer announcer, Transfer transfer, boolean floating) {
        if (length < SEPARATE
                || (transfer.remote().offset() & (transfer.remote().width() - 1)) != 0) {
            return false;
        }
        // Under the monitor, no other thread can log the marks between the announcement and the mark.
        synchronized (thread.marks) {
            boolean logged = !lines.isEmpty() && !thread.marks.hasBurst();
            Line line = logged || followsUnlogged(transfer) ? null : lineOf(announcer, transfer, floating);
            if (line == null) {
                return false;
            }
            Watch watch = line.on(transfer.pe());
            thread.marks.addToBurst(watch, transfer.remote().offset() >>> watch.shift, line.announced.location);
            return true;
        }
    }

    /** The length of the row before the step that ends it. */
    public int length() {
        return lines.isEmpty() ? length : 0;
    }

    /** A step was one more atomic of a row of this length. */
    public void extend(int lengthBefore) {
        length = lengthBefore + 1;
    }

    /** At each step. Returns whether others may know of its thread's present tick. */
    public boolean end() {
        length = 0;
        boolean announced = !lines.isEmpty();
        lines.clear();
        return announced;
    }

    /** Marks have no order among them, so an atomic must not join loads or stores of its block that came before it. */
    private boolean followsUnlogged(Transfer transfer) {
        Employer employer = thread.employer;
        return thread.marks.mayTouch(transfer.remote().block().id())
                || (!ThreadRegistry.seesOrder() && employer != null && employer.hasUnloggedBesides(thread));
    }

    private @Nullable Line lineOf(Announcer announcer, Transfer transfer, boolean floating) {
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).includes(announcer, transfer, floating, thread.location)) {
                return lines.get(i);
            }
        }
        if (lines.size() == MAX_LINES) {
            return null;
        }
        lines.add(new Line(announcer, thread, transfer, floating));
        thread.marks.beginBurst(lines.getLast().announced.memory);
        return lines.getLast();
    }
}
