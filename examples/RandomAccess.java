import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;

/**
 * HPC Challenge RandomAccess (GUPS): xors a stream of random numbers into the words of a table that they point at.
 *
 * <p>Word i lives on PE i % n. Each PE takes an equal part of the stream and applies it with atomic xors, so no update
 * may be lost, though the benchmark would allow it of one in a hundred.
 *
 * <p>Argument: the base-2 logarithm of the table's words (default 16). There are four updates for each word.
 */
public class RandomAccess {
    /** The rules let a PE have this many updates under way. */
    static final int LOOK_AHEAD = 1024;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            int logWords = args.length > 0 ? Integer.parseInt(args[0]) : 16;
            if (logWords < 0 || logWords > 30) {
                throw new IllegalArgumentException("The logarithm is " + logWords + ". Give 0 to 30.");
            }
            RandomAccess table = new RandomAccess(shmem, 1 << logWords);
            long updates = 4L << logWords;
            long first = updates * shmem.myPe() / shmem.nPes();
            long end = updates * (shmem.myPe() + 1) / shmem.nPes();
            long random = streamAt(first);

            shmem.barrierAll();
            long start = System.nanoTime();
            for (long done = first; done < end; done += LOOK_AHEAD) {
                random = table.update(random, (int) Math.min(LOOK_AHEAD, end - done));
                shmem.quiet();
            }
            shmem.barrierAll();
            double millis = (System.nanoTime() - start) / 1e6;

            table.undoSerially(updates);
            long wrong = shmem.world().reduceLong(Reduction.SUM, table.changedWords());
            if (wrong != 0) {
                throw new IllegalStateException("Wrong result: " + wrong + " words differ from a serial run");
            }
            table.mine.free();
            if (shmem.myPe() == 0) {
                System.out.printf(
                        "RandomAccess, %d updates, %d PEs: %.2f ms, verified%n", updates, shmem.nPes(), millis);
            }
        });
    }

    final int me;
    final int pes;
    final int words;
    final SymmetricLongs mine;

    RandomAccess(Shmem shmem, int words) {
        this.me = shmem.myPe();
        this.pes = shmem.nPes();
        this.words = words;
        mine = shmem.allocateLongs(Math.ceilDiv(words, pes));
        for (long i = 0; i < mine.length(); i++) {
            mine.setLocal(i, i * pes + me);
        }
    }

    /** Applies the {@code count} numbers after {@code random}, and returns the last. */
    long update(long random, int count) {
        // The JIT would read a field again after each atomic.
        SymmetricLongs table = mine;
        int mask = words - 1;
        int n = pes;
        for (int i = 0; i < count; i++) {
            random = next(random);
            int word = (int) random & mask;
            int index = Integer.divideUnsigned(word, n);
            table.atomicXor(index, random, word - index * n);
        }
        return random;
    }

    /** Runs through the whole stream with no communication. Xoring a number in again takes it out. */
    void undoSerially(long updates) {
        long[] own = new long[LOOK_AHEAD];
        long random = 1;
        for (long done = 0; done < updates; done += LOOK_AHEAD) {
            random = undo(random, (int) Math.min(LOOK_AHEAD, updates - done), own);
        }
    }

    /** It picks this PE's numbers first, since a branch on each would keep the cache misses from overlapping. */
    long undo(long random, int count, long[] own) {
        int found = 0;
        for (int i = 0; i < count; i++) {
            random = next(random);
            own[found] = random;
            int owner = Integer.remainderUnsigned((int) random & (words - 1), pes);
            found += ((owner ^ me) - 1) >>> 31; // 1 if they are equal
        }
        for (int i = 0; i < found; i++) {
            int index = Integer.divideUnsigned((int) own[i] & (words - 1), pes);
            mine.setLocal(index, mine.getLocal(index) ^ own[i]);
        }
        return random;
    }

    long changedWords() {
        long changed = 0;
        for (long i = 0; i < mine.length(); i++) {
            changed += mine.getLocal(i) == i * pes + me ? 0 : 1;
        }
        return changed;
    }

    /** The stream is the powers of x, as polynomials over GF(2) modulo x^64 + x^2 + x + 1. */
    static long next(long random) {
        return (random << 1) ^ ((random >> 63) & 7);
    }

    static long streamAt(long position) {
        long power = 1;
        for (int bit = 63; bit >= 0; bit--) {
            long square = 0;
            for (int term = 63; term >= 0; term--) {
                square = next(square) ^ ((power >>> term & 1) * power);
            }
            power = (position >>> bit & 1) == 0 ? square : next(square);
        }
        return power;
    }
}
