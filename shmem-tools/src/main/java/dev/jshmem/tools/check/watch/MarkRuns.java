package dev.jshmem.tools.check.watch;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns marks into runs of elements with one location, and logs them. A mark is its element's location, or 0. */
final class MarkRuns {
    private static final int[] CLEAR = new int[1024];

    private final ProgramThread thread;

    // The run that the next marks may continue.
    private @Nullable Watch watch;
    private int location;
    private long start;
    private long end;

    MarkRuns(ProgramThread thread) {
        this.thread = thread;
    }

    /** Takes and clears a range of marks. Index 0 stands for element {@code base}. */
    void take(Watch of, int[] marks, int from, int to, long base) {
        for (int at = from; at < to; ) {
            int stop = Math.min(to, at + CLEAR.length);
            int unmarked = Arrays.mismatch(marks, at, stop, CLEAR, 0, stop - at);
            if (unmarked < 0) {
                at = stop;
                continue;
            }
            at += unmarked;
            int mark = marks[at];
            int alike = Arrays.mismatch(marks, at, to - 1, marks, at + 1, to);
            int next = alike < 0 ? to : at + alike + 1;
            Arrays.fill(marks, at, next, 0);
            if (!of.equals(watch) || mark != location || base + at != end) {
                finish();
                watch = of;
                location = mark;
                start = base + at;
            }
            end = base + next;
            at = next;
        }
    }

    void finish() {
        Watch of = watch;
        watch = null;
        if (of != null) {
            of.log(thread, location, start << of.shift, (end - start) << of.shift);
        }
    }
}
