package dev.jshmem.suite.global;

import dev.jshmem.Shmem;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalLongs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The programs that {@link SaveFaultsTest} runs as processes. Its arguments are a method's name and a directory. */
public final class SaveScenario {
    static final String NAME = "state.npy";

    private SaveScenario() {}

    public static void main(String[] args) {
        Path file = Path.of(args[1], NAME);
        Shmem.run(shmem -> {
            switch (args[0]) {
                case "saveForEver" -> saveForEver(shmem, file);
                case "fillTheDisk" -> fillTheDisk(shmem, file);
                case "protectTheFile" -> protectTheFile(shmem, file);
                default -> throw new IllegalArgumentException(args[0]);
            }
        });
    }

    static GlobalLongs filled(Shmem shmem, long length, long value) {
        GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.block(length, shmem.nPes()));
        array.local().fill(value);
        return array;
    }

    /** Such as "100 from 7 to 7". */
    static String contents(Shmem shmem, Path file) throws IOException {
        GlobalLongs array = GlobalLongs.load(shmem.world(), file);
        long[] all = new long[(int) array.length()];
        array.getInto(0, all, 0, all.length);
        array.free();
        LongSummaryStatistics values = LongStream.of(all).summaryStatistics();
        return values.getCount() + " from " + values.getMin() + " to " + values.getMax();
    }

    /** Each save has the next value. */
    private static void saveForEver(Shmem shmem, Path file) throws IOException {
        GlobalLongs array = filled(shmem, 4 << 20, 0);
        for (long value = 1; value < Long.MAX_VALUE; value++) {
            array.local().fill(value);
            array.save(file);
        }
    }

    /** The file system has 1 MiB. Either member's share would fit beside the former file, but not both. */
    private static void fillTheDisk(Shmem shmem, Path file) throws IOException {
        filled(shmem, 40_000, 7).save(file);
        failToSave(shmem, filled(shmem, 120_000, 8), file);
        filled(shmem, 50_000, 9).save(file);
        System.out.println("then " + contents(shmem, file));
    }

    private static void protectTheFile(Shmem shmem, Path file) throws IOException {
        filled(shmem, 10, 7).save(file);
        System.out.println("protected " + file.toFile().setReadOnly());
        failToSave(shmem, filled(shmem, 10, 8), file);
    }

    private static void failToSave(Shmem shmem, GlobalLongs array, Path file) throws IOException {
        try {
            array.save(file);
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
        long count;
        try (Stream<Path> files = Files.list(file.getParent())) {
            count = files.count();
        }
        System.out.println("kept " + contents(shmem, file) + " in " + count + " file");
    }
}
