import dev.jshmem.Codec;
import dev.jshmem.Shmem;
import dev.jshmem.Team;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalLongs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Works down Pascal's triangle, modulo 2^64, and saves the row after every ten steps. Run it again, on any number of PEs,
 * and it goes on from the last save, even if that run was killed.
 *
 * <p>Two saves are not atomic together, so the array holds all the state: its element 1 is the row's number.
 *
 * <p>Arguments: the file (default checkpoint.npy), and the steps of this run (default 50).
 */
public class Checkpoint {
    static final int LENGTH = 1000;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            Path file = Path.of(args.length > 0 ? args[0] : "checkpoint.npy");
            int steps = args.length > 1 ? Integer.parseInt(args[1]) : 50;
            Team world = shmem.world();
            boolean restart = world.broadcast(Codec.of(Boolean.class), Files.exists(file), 0);
            GlobalLongs row = restart ? GlobalLongs.load(world, file) : firstRow(world);
            long firstStep = row.get(1);

            long start = System.nanoTime();
            for (int step = 1; step <= steps; step++) {
                advance(row);
                if (step % 10 == 0 || step == steps) {
                    row.save(file);
                }
            }
            double millis = (System.nanoTime() - start) / 1e6;

            check(row, firstStep + steps);
            row.free();
            if (world.myPe() == 0) {
                System.out.printf(
                        "Checkpoint, from row %d to %d, %d PEs: %.2f ms, verified%n",
                        firstStep, firstStep + steps, world.nPes(), millis);
            }
        });
    }

    static GlobalLongs firstRow(Team world) {
        GlobalLongs row = GlobalLongs.allocate(world, Distribution.block(LENGTH, world.nPes()));
        if (world.myPe() == 0) {
            row.put(0, 1);
        }
        world.barrier();
        return row;
    }

    /** Adds each element's left neighbour to it. */
    static void advance(GlobalLongs row) {
        long first = row.distribution().start(row.team().myPe());
        long[] part = row.local().toArray();
        long left = first > 0 ? row.get(first - 1) : 0;
        row.team().barrier(); // Everyone has read the old row.
        for (int i = 0; i < part.length; i++) {
            row.local().setLocal(i, part[i] + (i > 0 ? part[i - 1] : left));
        }
        row.team().barrier();
    }

    /** Works the row out again, from the top and on this PE alone. */
    static void check(GlobalLongs row, long number) {
        long[] expected = new long[LENGTH];
        expected[0] = 1;
        for (long step = 0; step < number; step++) {
            for (int i = LENGTH - 1; i > 0; i--) {
                expected[i] += expected[i - 1];
            }
        }
        long[] actual = new long[LENGTH];
        row.getInto(0, actual, 0, LENGTH);
        if (!Arrays.equals(actual, expected)) {
            throw new IllegalStateException("Wrong result: element " + Arrays.mismatch(actual, expected) + " differs");
        }
    }
}
