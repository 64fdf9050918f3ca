import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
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
            SymmetricLongs table = shmem.allocateLongs(WORDS_PER_PE);
            for (int i = 0; i < WORDS_PER_PE; i++) {
                table.setLocal(i, word(i, shmem.myPe()));
            }
            SplittableRandom random = new SplittableRandom(shmem.myPe());
            long[] indices = random.longs(reads, 0, WORDS_PER_PE).toArray();
            int[] owners = random.ints(reads, 0, shmem.nPes()).toArray();
            long[] values = new long[reads];

            shmem.barrierAll();
            long start = System.nanoTime();
            table.gather(indices, values, owners);
            shmem.barrierAll();
            double millis = (System.nanoTime() - start) / 1e6;

            for (int i = 0; i < reads; i++) {
                if (values[i] != word(indices[i], owners[i])) {
                    throw new IllegalStateException(
                            "Wrong result: word " + indices[i] + " of PE " + owners[i] + " came as " + values[i]);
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
    static long word(long index, int pe) {
        return -1 - ((long) pe * WORDS_PER_PE + index);
    }
}
