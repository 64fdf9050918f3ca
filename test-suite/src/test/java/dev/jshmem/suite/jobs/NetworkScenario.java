package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Cmp;
import dev.jshmem.PeFailedException;
import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.stream.LongStream;

/** Two PEs on two hosts. PE 0 runs the first argument as a script once they are connected, then does the second. */
final class NetworkScenario {
    private NetworkScenario() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            try {
                run(shmem, args[0], args[1]);
            } catch (PeFailedException e) {
                System.out.println("PeFailedException: " + e.getMessage());
                throw e;
            }
        });
    }

    private static void run(Shmem shmem, String script, String action) throws IOException, InterruptedException {
        int words = action.equals("flood") ? 4 << 20 : 100_001;
        SymmetricLongs array = shmem.allocateLongs(words);
        SymmetricLongs pid = shmem.allocateLongs(1);
        int other = 1 - shmem.myPe();
        pid.put(0, ProcessHandle.current().pid(), other);
        try (Arena arena = Arena.ofShared()) {
            if (action.equals("closeArena")) {
                shmem.expose(arena.allocate(Long.BYTES), Protection.READ_WRITE);
            }
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script).inheritIO();
                builder.environment().put("PEER", Long.toString(pid.get(0, 0)));
                assertEquals(0, builder.start().waitFor(), script);
            }
        }
        if (action.equals("idle")) {
            array.waitUntil(0, Cmp.NE, 0);
        }
        long[] sent = LongStream.range(0, words).map(word -> word * 2 + other).toArray();
        array.put(0, sent, other); // both at once
        for (int word = 0; word < 20_000; word++) {
            array.atomicInc(word, other);
            sent[word]++;
        }
        shmem.barrierAll();
        long[] fetched = new long[words];
        array.getInto(0, fetched, other);
        assertArrayEquals(sent, fetched);
        shmem.barrierAll();
        System.out.println("PASS, fallbacks " + shmem.counters().get("tcp.fallbacks"));
    }
}
