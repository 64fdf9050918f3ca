package dev.jshmem.tools.profile;

import dev.jshmem.Cmp;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.linux.Machine;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tools.profile.recording.JobClock.Comparison;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds how far each PE's clock is from PE 0's, by Cristian's algorithm: ask for the time, and take the answer to belong to
 * the middle of the shortest of several round trips.
 *
 * <p>The first PE of each clock asks for all that share it. Those PEs form a binomial tree below PE 0, and each answers
 * with PE 0's time once it knows that. So a job takes steps in proportion to the logarithm of its hosts.
 */
final class ClockAlignment {
    private static final int ROUND_TRIPS = 24;

    // The words of each PE. Children ask in words of their own, from QUESTIONS on.
    private static final int ANSWERED = 0;
    private static final int TIME = 1;
    private static final int ERROR = 2;
    private static final int QUESTIONS = 3;

    private final ToolHost host;

    /** The first PE of each clock. */
    private final List<Integer> leaders = new ArrayList<>();

    private int ownLeader;

    /** Null if all PEs share one clock. */
    private final @Nullable SymmetricLongs words;

    private long comparisons;

    /** Collective. */
    ClockAlignment(ToolHost host) {
        this.host = host;
        long clockId = ownClock();
        long[] ids = host.allGather(clockId);
        Set<Long> seen = new HashSet<>();
        for (int pe = 0; pe < ids.length; pe++) {
            if ((pe == 0 || ids[pe] != ids[pe - 1]) && seen.add(ids[pe])) {
                leaders.add(pe);
                ownLeader = ids[pe] == clockId ? pe : ownLeader;
            }
        }
        words = leaders.size() == 1 ? null : host.allocate(QUESTIONS + Integer.SIZE);
    }

    /** The same for all processes that share {@link System#nanoTime}: those of one boot and one time namespace. */
    private static long ownClock() {
        String namespace;
        try {
            namespace = Files.readSymbolicLink(Path.of("/proc/self/ns/time")).toString();
        } catch (IOException e) {
            namespace = ""; // the kernel has none
        }
        long hash = 0;
        for (char c : (Machine.bootId() + Machine.hostName() + namespace).toCharArray()) {
            hash = hash * 1_000_003 + c;
        }
        return hash;
    }

    /** Collective. */
    Comparison compare() {
        if (words == null) {
            return Comparison.SAME;
        }
        long firstQuestion = comparisons++ * ROUND_TRIPS + 1;
        int place = leaders.indexOf(host.myPe());
        Comparison own = place > 0 ? ask(words, place, firstQuestion) : Comparison.SAME;
        // The children of a place are those that have one more bit set, below its lowest.
        int bits = place < 0 ? 0 : place == 0 ? Integer.SIZE - 1 : Integer.numberOfTrailingZeros(place);
        for (int bit = bits - 1; bit >= 0; bit--) {
            if (place + (1 << bit) < leaders.size()) {
                answer(words, bit, leaders.get(place + (1 << bit)), own, firstQuestion);
            }
        }
        host.completeAll();
        return new Comparison(
                host.allGather(own.nanos())[ownLeader],
                host.allGather(own.offset())[ownLeader],
                host.allGather(own.errorNanos())[ownLeader]);
    }

    private Comparison ask(SymmetricLongs words, int place, long firstQuestion) {
        int parent = leaders.get(place & (place - 1));
        Comparison best = new Comparison(0, 0, Long.MAX_VALUE);
        for (long question = firstQuestion; question < firstQuestion + ROUND_TRIPS; question++) {
            long asked = System.nanoTime();
            words.atomicSet(QUESTIONS + Integer.numberOfTrailingZeros(place), question, parent);
            words.waitUntil(ANSWERED, Cmp.EQ, question);
            long half = (System.nanoTime() - asked + 1) / 2;
            long error = half + words.getLocal(ERROR);
            if (error < best.errorNanos()) {
                best = new Comparison(asked + half, words.getLocal(TIME) - (asked + half), error);
            }
        }
        return best;
    }

    private void answer(SymmetricLongs words, int bit, int child, Comparison own, long firstQuestion) {
        for (long question = firstQuestion; question < firstQuestion + ROUND_TRIPS; question++) {
            words.waitUntil(QUESTIONS + bit, Cmp.EQ, question);
            long[] answer = {System.nanoTime() + own.offset(), own.errorNanos()};
            words.putSignal(TIME, answer, 0, answer.length, words, ANSWERED, question, SignalOp.SET, child);
        }
    }
}
