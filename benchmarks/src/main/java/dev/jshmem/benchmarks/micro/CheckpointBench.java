package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.jshmem.Shmem;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalLongs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Saves and loads a global array in {@code java.io.tmpdir}. With the argument {@value CallsBench#OTHER_WAY}, PE 0 makes one
 * plain write that it forces to the disk, or one plain read. Both ways write a new file, and read one that is in the page
 * cache. The other arguments are rows, each with a comma and its bytes, up to 1 GiB.
 *
 * <p>A load always takes new memory. The plain read does so for the row {@code load}, but not for {@code load_vs_reused}.
 */
public final class CheckpointBench {
    public static final int BYTES = 1 << 30;

    /** A call is too long for {@link Meter}'s warm-up, and spends its time in the kernel. */
    private static final int REPEATS = 7;

    private static final List<String> ROWS = List.of("save", "save_cyclic", "load", "load_vs_reused");

    private final Shmem shmem;
    private final Path file;
    private final int bytes;
    private final long length;

    private CheckpointBench(Shmem shmem, int bytes) {
        this.shmem = shmem;
        this.bytes = bytes;
        length = bytes / Long.BYTES;
        long name = shmem.world().broadcastLong(ThreadLocalRandom.current().nextLong(), 0);
        file = Path.of(System.getProperty("java.io.tmpdir"), "jshmem-bench" + name + ".npy");
    }

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean plain = rows.remove(CallsBench.OTHER_WAY);
        if (rows.isEmpty()) {
            ROWS.forEach(row -> rows.add(row + "," + BYTES));
        }
        Shmem.run(shmem -> {
            for (String row : rows) {
                String[] fields = row.split(",", -1);
                new CheckpointBench(shmem, Integer.parseInt(fields[1])).measure(fields[0], plain);
            }
        });
    }

    private void measure(String row, boolean plain) throws IOException {
        if (!ROWS.contains(row)) {
            throw new IllegalArgumentException("there is no row " + row + ". Use one of " + ROWS + ".");
        }
        boolean loads = row.startsWith("load");
        long[] nanos = new long[REPEATS];
        if (!plain) {
            timeGlobal(row.equals("save_cyclic"), loads, nanos);
        } else if (shmem.myPe() == 0) {
            timePlain(loads, row.equals("load_vs_reused"), nanos);
        }
        if (shmem.myPe() == 0) {
            Files.delete(file);
            Arrays.sort(nanos);
            System.out.printf(Locale.ROOT, "%s,%d,%.3f,GB/s%n", row, bytes, (double) bytes / nanos[REPEATS / 2]);
        }
    }

    private void timeGlobal(boolean cyclic, boolean loads, long[] nanos) throws IOException {
        int pes = shmem.nPes();
        Distribution distribution = cyclic ? Distribution.cyclic(length, pes) : Distribution.block(length, pes);
        GlobalLongs array = GlobalLongs.allocate(shmem.world(), distribution);
        for (long i = 0; i < array.local().length(); i++) {
            array.local().setLocal(i, distribution.globalIndex(i, shmem.myPe()));
        }
        for (int repeat = 0; repeat < (loads ? 1 : REPEATS); repeat++) {
            if (shmem.myPe() == 0) {
                Files.deleteIfExists(file);
            }
            shmem.barrierAll();
            long start = System.nanoTime();
            array.save(file);
            nanos[repeat] = System.nanoTime() - start;
        }
        array.free();
        for (int repeat = 0; repeat < (loads ? REPEATS : 1); repeat++) {
            long start = System.nanoTime();
            GlobalLongs loaded = GlobalLongs.load(shmem.world(), file);
            if (loads) {
                nanos[repeat] = System.nanoTime() - start;
            }
            long first = loaded.distribution().start(shmem.myPe());
            verify(loaded.local().segment(), first);
            loaded.free();
        }
    }

    private void timePlain(boolean loads, boolean reuses, long[] nanos) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment data = arena.allocate(JAVA_LONG, length);
            for (long i = 0; i < length; i++) {
                data.setAtIndex(JAVA_LONG, i, i);
            }
            for (int repeat = 0; repeat < (loads ? 1 : REPEATS); repeat++) {
                Files.deleteIfExists(file);
                long start = System.nanoTime();
                try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE)) {
                    for (ByteBuffer left = data.asByteBuffer(); left.hasRemaining(); ) {
                        channel.write(left);
                    }
                    channel.force(true);
                }
                nanos[repeat] = System.nanoTime() - start;
            }
            for (int repeat = 0; repeat < (loads ? REPEATS : 1); repeat++) {
                data.fill((byte) 0);
                long elapsed = timeRead(reuses ? data : null);
                if (loads) {
                    nanos[repeat] = elapsed;
                }
            }
        }
    }

    private long timeRead(@Nullable MemorySegment reused) throws IOException {
        long start = System.nanoTime();
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(file)) {
            MemorySegment data = reused == null ? arena.allocate(JAVA_LONG, length) : reused;
            for (ByteBuffer left = data.asByteBuffer(); left.hasRemaining(); ) {
                check("load", 1, Math.min(1, channel.read(left)));
            }
            long elapsed = System.nanoTime() - start;
            verify(data, 0);
            return elapsed;
        }
    }

    private static void verify(MemorySegment elements, long first) {
        for (long i = 0; i < elements.byteSize() / Long.BYTES; i++) {
            check("load", first + i, elements.getAtIndex(JAVA_LONG, i));
        }
    }
}
