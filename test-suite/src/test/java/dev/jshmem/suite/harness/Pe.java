package dev.jshmem.suite.harness;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.function.Executable;

/** What a written check has at hand on one PE. Its arrays are freed when it ends. */
public final class Pe {
    public final Shmem shmem;
    public final Configuration configuration;
    public final Team world;
    public final int me;
    public final int n;
    public final int right;
    public final int left;
    private final int budget;
    private final List<SymmetricArray<?>> arrays = new ArrayList<>();

    public Pe(Shmem shmem, Configuration configuration, int budget) {
        this.shmem = shmem;
        this.configuration = configuration;
        this.budget = budget;
        world = shmem.world();
        me = shmem.myPe();
        n = shmem.nPes();
        right = (me + 1) % n;
        left = (me + n - 1) % n;
    }

    public SymmetricArray<?> array(Type type, long length) {
        arrays.add(configuration.memory.allocate(shmem, type, length));
        return arrays.getLast();
    }

    public SymmetricLongs longs(long length) {
        return (SymmetricLongs) array(Type.LONGS, length);
    }

    /** The rounds of a long check: more with a larger budget, fewer as the PEs crowd the cores. */
    public int rounds(int forTwoPes) {
        return Math.max(2, forTwoPes * budget * configuration.effort.roundsPercent() / (50 * Math.max(2, n)));
    }

    /** The message must name this PE, and contain the words. */
    public void assertRefuses(Class<? extends Throwable> expected, String words, Executable action) {
        String message = assertThrows(expected, action).getMessage();
        assertTrue(message.startsWith("PE " + me + ": ") && message.contains(words), message);
    }

    public void freeAll() {
        arrays.forEach(configuration.memory::free);
    }

    /** Starts the work in a thread, virtual if the number is odd. */
    public static FutureTask<Void> spawn(int number, Runnable work) {
        FutureTask<Void> task = new FutureTask<>(work, null);
        (number % 2 == 0 ? Thread.ofPlatform().daemon() : Thread.ofVirtual()).start(task);
        return task;
    }
}
