package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Mailbox;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;

/**
 * Adds to random elements of both PEs' tables: by {@code scatterAdd}, or by a mailbox that takes an index and an operand
 * to the owner. A row's size is that of one PE's table, and its figure is for one add.
 */
public final class ScatterLoops {
    public static final int SMALL_BYTES = 8 << 10;
    public static final int MEDIUM_BYTES = 512 << 10;
    public static final int LARGE_BYTES = 64 << 20;

    private static final int UPDATES = 1 << 20;

    private final Shmem shmem;
    private final int length;
    private final long[] indices;
    private final int[] pes;
    private final long[] longs = new long[UPDATES];
    private final double[] doubles = new double[UPDATES];

    /** For each sender, the index whose operand comes next, or -1. */
    private final long[] announced = {-1, -1};

    private long turns;

    private ScatterLoops(Shmem shmem, int bytes) {
        this.shmem = shmem;
        length = bytes / Long.BYTES;
        SplittableRandom random = new SplittableRandom(shmem.myPe());
        indices = random.longs(UPDATES, 0, length).toArray();
        pes = random.ints(UPDATES, 0, 2).toArray();
        Arrays.fill(longs, 1);
        Arrays.fill(doubles, 1);
    }

    static void measure(Shmem shmem, Meter meter, boolean byMailbox) {
        for (int bytes : new int[] {SMALL_BYTES, MEDIUM_BYTES, LARGE_BYTES}) {
            if (meter.isChosen("scatter_longs", bytes)) {
                Loop loop = new ScatterLoops(shmem, bytes).ofLongs(byMailbox);
                meter.measure("scatter_longs", bytes, Who.TOGETHER, UPDATES, Unit.NS, loop);
            }
            if (meter.isChosen("scatter_doubles", bytes)) {
                Loop loop = new ScatterLoops(shmem, bytes).ofDoubles(byMailbox);
                meter.measure("scatter_doubles", bytes, Who.TOGETHER, UPDATES, Unit.NS, loop);
            }
        }
    }

    private Loop ofLongs(boolean byMailbox) {
        SymmetricLongs table = shmem.allocateLongs(length);
        Mailbox mailbox = shmem.world().createMailbox((word, sender) -> {
            long index = announced[sender];
            announced[sender] = index < 0 ? word : -1;
            if (index >= 0) {
                table.setLocal(index, table.getLocal(index) + word);
            }
        });
        Runnable sends = () -> {
            for (int i = 0; i < UPDATES; i++) {
                mailbox.send(indices[i], pes[i]);
                mailbox.send(longs[i], pes[i]);
            }
            mailbox.finish();
        };
        return checked(byMailbox ? sends : () -> table.scatterAdd(indices, longs, pes), table::getLocal);
    }

    private Loop ofDoubles(boolean byMailbox) {
        SymmetricDoubles table = shmem.allocateDoubles(length);
        Mailbox mailbox = shmem.world().createMailbox((word, sender) -> {
            long index = announced[sender];
            announced[sender] = index < 0 ? word : -1;
            if (index >= 0) {
                table.setLocal(index, table.getLocal(index) + Double.longBitsToDouble(word));
            }
        });
        Runnable sends = () -> {
            for (int i = 0; i < UPDATES; i++) {
                mailbox.send(indices[i], pes[i]);
                mailbox.send(Double.doubleToRawLongBits(doubles[i]), pes[i]);
            }
            mailbox.finish();
        };
        return checked(
                byMailbox ? sends : () -> table.scatterAdd(indices, doubles, pes), i -> (long) table.getLocal(i));
    }

    private Loop checked(Runnable updates, LongUnaryOperator element) {
        Loop loop = n -> {
            for (int i = 0; i < n; i++, turns++) {
                updates.run();
                shmem.barrierAll();
            }
        };
        return loop.verifiedBy(() -> {
            long sum = 0;
            for (long i = 0; i < length; i++) {
                sum += element.applyAsLong(i);
            }
            check("scatter", 2 * turns * UPDATES, shmem.world().reduceLong(Reduction.SUM, sum));
        });
    }
}
