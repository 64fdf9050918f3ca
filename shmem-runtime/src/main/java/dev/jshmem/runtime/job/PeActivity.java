package dev.jshmem.runtime.job;

import dev.jshmem.bootstrap.watch.Activity;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.progress.LongWaits;
import dev.jshmem.tool.CallSites;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one PE is doing, through all its inits. */
final class PeActivity implements Activity {
    private static final int MAX_LINES = 16;

    /** Looking at threads stops them briefly, so it is not done more often than this. */
    private static final long SAMPLE_NANOS = 200_000_000;

    private volatile @Nullable ProgramThreads threads;
    private volatile @Nullable Spml spml;
    private volatile @Nullable Closing closing;
    private volatile boolean inInit;
    private volatile long initStartNanos;
    private volatile long sampledNanos = System.nanoTime();
    private volatile long seenWorkingNanos = System.nanoTime();

    void enterInit(boolean embedded) {
        threads = ProgramThreads.ofCaller(embedded);
        initStartNanos = System.nanoTime();
        inInit = true;
    }

    /** Takes the PE's memory layer after an init, and null after a finalize or an init that failed. */
    void runOn(@Nullable Spml current) {
        spml = current;
        inInit = false;
    }

    /** Takes null when the close is over. */
    void closing(Spml layer, @Nullable Closing call) {
        closing = call;
        layer.waiter().longWaits().checkWith(call);
    }

    @Nullable
    Thread initializer() {
        ProgramThreads known = threads;
        return known == null ? null : known.main();
    }

    @Nullable
    Spml spml() {
        return spml;
    }

    @Override
    public long waitedMillis() {
        if (inInit) {
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - initStartNanos);
        }
        Spml current = spml;
        ProgramThreads program = threads;
        if (current == null || program == null) {
            return 0;
        }
        LongWaits waits = current.waiter().longWaits();
        long waitedNanos = waits.unchangedNanos();
        long now = System.nanoTime();
        if (Math.min(waitedNanos, now - sampledNanos) >= SAMPLE_NANOS) {
            sampledNanos = now;
            if (program.anyWorks(
                    waits.current().stream().map(LongWaits.Wait::thread).collect(Collectors.toSet()))) {
                seenWorkingNanos = now;
            }
        }
        return TimeUnit.NANOSECONDS.toMillis(Math.min(waitedNanos, now - seenWorkingNanos));
    }

    @Override
    public String describe() {
        Thread main = initializer();
        Spml current = spml;
        if (main == null) {
            return "not yet in init";
        }
        if (current == null) {
            return (inInit ? "waiting for the other PEs in init" : "running after its finalize") + site(main);
        }
        Set<String> lines = new TreeSet<>();
        Closing close = closing;
        boolean mainWaits = false;
        for (LongWaits.Wait wait : current.waiter().longWaits().current()) {
            mainWaits |= wait.thread().equals(main);
            if (lines.size() < MAX_LINES || wait.thread().equals(main)) {
                lines.add("waiting for " + wait.describe() + site(wait.thread())
                        + (close == null ? "" : close.remark(wait.thread())));
            }
        }
        if (!mainWaits) {
            lines.add(
                    main.isAlive() ? "running" + site(main) : "the thread that called init has ended without close()");
        }
        return String.join("\n", lines);
    }

    private static String site(Thread thread) {
        return ", at " + CallSites.of(thread);
    }
}
