package dev.jshmem.suite.global;

import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GatherPlan;
import dev.jshmem.global.GlobalLongs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** PE 0 has no room on its Java heap for the indices that PE 1 asks of it. */
public final class FullHeapScenario {
    private static final int LENGTH = 2_000_000;

    private FullHeapScenario() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            boolean owner = shmem.myPe() == 0;
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.ofLengths(LENGTH, 0));
            array.local().fill(7);
            long[] indices = LongStream.range(0, owner ? 0 : LENGTH).toArray();
            List<byte[]> ballast = owner ? allButTenMegabytes() : new ArrayList<>();
            try {
                array.planGather(indices);
            } catch (OutOfMemoryError | ShmemException e) {
                ballast.clear();
                System.out.println("PE " + shmem.myPe() + " caught " + e);
            }
            try (GatherPlan<long[]> plan = array.planGather(new long[] {5})) {
                long[] seen = new long[1];
                plan.start();
                plan.finishInto(seen, 0);
                System.out.println("PE " + shmem.myPe() + " then gathered " + seen[0]);
            }
        });
    }

    private static List<byte[]> allButTenMegabytes() {
        List<byte[]> ballast = new ArrayList<>();
        try {
            while (true) {
                ballast.add(new byte[100_000]);
            }
        } catch (OutOfMemoryError _) {
            for (int i = 0; i < 100; i++) {
                ballast.removeLast();
            }
            return ballast;
        }
    }
}
