import dev.jshmem.Shmem;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalLongs;
import java.util.SplittableRandom;

/**
 * The index-gather of the bale suite: every PE reads many random words from random PEs. One call asks for them all, so
 * over a network they travel together, where a loop of gets would wait for each.
 *
 * <p>Argument: the reads of each PE (default 100000).
 */
public class IndexGather {
    static final int WORDS_PER_PE = 1 << 16;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            int reads = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
            Distribution words = Distribution.block((long) WORDS_PER_PE * shmem.nPes(), shmem.nPes());
            GlobalLongs table = GlobalLongs.allocate(shmem.world(), words);
            for (int i = 0; i < WORDS_PER_PE; i++) {
                table.local().setLocal(i, word(words.globalIndex(i, shmem.myPe())));
            }
            long[] indices = new SplittableRandom(shmem.myPe())
                    .longs(reads, 0, table.length())
                    .toArray();
            long[] values = new long[reads];

            shmem.barrierAll();
            long start = System.nanoTime();
            table.gather(indices, values);
            shmem.barrierAll();
            double millis = (System.nanoTime() - start) / 1e6;

            for (int i = 0; i < reads; i++) {
                if (values[i] != word(indices[i])) {
                    throw new IllegalStateException("Wrong result: word " + indices[i] + " came as " + values[i]);
                }
            }
            table.free();
            if (shmem.myPe() == 0) {
                System.out.printf(
                        "Index-gather, %d reads each, %d PEs: %.2f ms, verified%n", reads, shmem.nPes(), millis);
            }
        });
    }

    /** No two words are equal, and none is 0. */
    static long word(long index) {
        return -1 - index;
    }
}
