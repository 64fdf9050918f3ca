package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.threads.Strand;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one thread does at one line to one {@link ProgramBuffer}: the part that it last used, or else its latest runs. */
final class BufferVisit extends WeakReference<Object> {
    static final BufferVisit[] NONE = {};

    private static final int RUNS = 8;
    private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    // The words of a run. Its serial is 0 while it is being replaced, so a reader can tell that it has seen a mixture.
    private static final int SERIAL = 0;
    private static final int FROM = 1;
    private static final int TO = 2;
    private static final int TICK = 3;
    private static final int SEQUENCE = 4;
    private static final int WORDS = 5;

    final ProgramBuffer buffer;
    final int location;
    final boolean write;
    private final long threadId;
    private final @Nullable Employer employer;

    /** The buffer's version when its thread last looked. */
    int version = -1;

    ProgramBuffer.@Nullable Part part;

    private volatile long[] runs = new long[WORDS];
    private long serial;
    private int at;

    /** Of the latest run. The strand itself would keep all that its thread has alive. */
    private long strandSerial = -1;

    private volatile String threadName = "";

    /** For each run, the serial and the end that have been logged. Guarded by this. */
    private long @Nullable [] logged;

    BufferVisit(Object base, ProgramBuffer buffer, ProgramThread thread, int location, boolean write) {
        super(base);
        this.buffer = buffer;
        this.location = location;
        this.write = write;
        threadId = thread.id;
        employer = thread.employer;
    }

    boolean isOf(ProgramThread thread, int otherLocation, boolean otherWrite) {
        return location == otherLocation
                && write == otherWrite
                && threadId == thread.id
                && Objects.equals(employer, thread.employer);
    }

    /** By its own thread. Returns whether it began a new run, which every thread can see by then. */
    boolean remember(Strand current, long from, long to) {
        long[] words = runs;
        if (current.serial == strandSerial
                && current.isAt(words[at + TICK])
                && from <= words[at + TO]
                && to >= words[at + FROM]) {
            words[at + FROM] = Math.min(words[at + FROM], from);
            words[at + TO] = Math.max(words[at + TO], to);
            return false;
        }
        startRun(current, from, to);
        VarHandle.fullFence();
        return true;
    }

    /** Passes on the runs that are new since the last call, if the thread worked for this PE. */
    synchronized void report(Employer pe, PastAccesses past) {
        long[] words = runs;
        logged = logged == null ? new long[2 * RUNS] : logged;
        for (int run = 0; pe.includes(employer) && run < words.length; run += WORDS) {
            long number = (long) WORD.getAcquire(words, run + SERIAL);
            long from = words[run + FROM];
            long to = words[run + TO];
            long tick = words[run + TICK];
            int sequence = (int) words[run + SEQUENCE];
            VarHandle.acquireFence();
            int seen = run / WORDS * 2;
            if (number != 0
                    && number == (long) WORD.getAcquire(words, run + SERIAL)
                    && (logged[seen] != number || logged[seen + 1] != to - from)) {
                logged[seen] = number;
                logged[seen + 1] = to - from;
                past.add(new PastAccesses.Run(sequence, tick, threadName, location, write, from, to - from));
            }
        }
    }

    private void startRun(Strand current, long from, long to) {
        if (serial == 1) {
            runs = Arrays.copyOf(runs, RUNS * WORDS); // most visits never need a second run
        }
        if (current.serial != strandSerial) {
            strandSerial = current.serial;
            threadName = current.name;
        }
        long[] words = runs;
        at = (int) (serial++ % RUNS) * WORDS;
        words[at + SERIAL] = 0;
        VarHandle.storeStoreFence();
        words[at + FROM] = from;
        words[at + TO] = to;
        words[at + TICK] = current.tick();
        words[at + SEQUENCE] = current.sequence();
        WORD.setRelease(words, at + SERIAL, serial);
    }
}
