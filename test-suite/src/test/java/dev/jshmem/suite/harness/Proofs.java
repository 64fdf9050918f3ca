package dev.jshmem.suite.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Reduction;
import dev.jshmem.SymmetricLongs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Checks that a configuration's protocol really runs, and not a fallback. Each is collective. */
final class Proofs {
    private Proofs() {}

    static void allPeersAreMapped(Pe pe) {
        int mapped = pe.longs(1).segment(pe.right).isPresent() ? 1 : 0;
        assertEquals(pe.n, pe.world.reduceInt(Reduction.SUM, mapped), "PEs that map their neighbour");
        assertEquals(pe.n, pe.shmem.shared().nPes(), "members of the shared team");
    }

    static Consumer<Pe> tcp() {
        return counted("tcp.put", "tcp.get", "tcp.bytes.sent", "send.put", "send.get", "send.atomic");
    }

    /** Shared memory within each host, a network between them, and atomics on one word by both routes at once. */
    static Consumer<Pe> hosts(Consumer<Pe> network, IntUnaryOperator hostOfPe) {
        return network.andThen(pe -> {
            SymmetricLongs word = pe.longs(1);
            int neighbours = 0;
            for (int peer = 0; peer < pe.n; peer++) {
                boolean near = hostOfPe.applyAsInt(peer) == hostOfPe.applyAsInt(pe.me);
                assertEquals(near, word.segment(peer).isPresent(), "whether PE " + peer + " is mapped");
                neighbours += near ? 1 : 0;
            }
            assertEquals(neighbours, pe.shmem.shared().nPes(), "members of the shared team");
            int host = hostOfPe.applyAsInt(pe.me);
            assertEquals(host * neighbours, pe.shmem.shared().reduceInt(Reduction.SUM, host), "their hosts");

            // PEs that map the word go on adding until the others' additions have all landed.
            SymmetricLongs finished = pe.longs(1);
            boolean mapped = word.segment(0).isPresent();
            long added = 0;
            for (; mapped ? finished.atomicFetch(0, 0) < pe.n - neighbours : added < 50_000; added++) {
                word.atomicAdd(0, 1, 0);
            }
            pe.shmem.quiet();
            finished.atomicAdd(0, mapped ? 0 : 1, 0);
            pe.shmem.barrierAll();
            assertEquals(pe.world.reduceLong(Reduction.SUM, added), word.get(0, 0), "the sum of all additions");
        });
    }

    static void rdmaRan(Pe pe) {
        counted("verbs.writes", "verbs.reads", "verbs.sends", "verbs.inline", "verbs.zerocopy", "verbs.cache.hits")
                .accept(pe);
    }

    static void ofiRan(Pe pe) {
        counted(
                        "ofi.put",
                        "ofi.get",
                        "ofi.writes",
                        "ofi.reads",
                        "ofi.sends",
                        "ofi.zerocopy",
                        "ofi.cache.hits",
                        "send.atomic")
                .accept(pe);
    }

    /** The model refuses posts and reorders packets, which the transport must have met. */
    static void ofiRanOnModel(Pe pe) {
        ofiRan(pe);
        SymmetricLongs word = pe.longs(1);
        int[] pes = new int[20_000]; // for several packets each way
        Arrays.fill(pes, pe.right);
        while (pe.n > 1
                && Stream.of("ofi.retries", "ofi.reordered")
                        .anyMatch(name -> pe.shmem.counters().get(name) == 0)) {
            word.gather(new long[pes.length], new long[pes.length], pes);
        }
        pe.shmem.barrierAll();
    }

    /** Small and large operations on the configuration's memory, towards every peer, must raise these counters. */
    static Consumer<Pe> counted(String... names) {
        return pe -> {
            int words = 1 << 17;
            SymmetricLongs array = pe.longs(words + 1L);
            Map<String, Long> before = pe.shmem.counters();
            try (Arena arena = Arena.ofShared()) {
                MemorySegment large = arena.allocate(words * 8L);
                for (int step = 1; step < pe.n; step++) {
                    int peer = (pe.me + step) % pe.n;
                    array.put(0, large, peer);
                    array.put(0, large, peer); // for a cache to hit
                    array.put(0, 0L, peer);
                    array.scatterAdd(new long[] {words}, new long[] {1}, new int[] {peer});
                    array.atomicFetchInc(words, peer);
                    pe.shmem.barrierAll();
                    array.getInto(0, large, peer);
                    array.get(0, peer);
                    array.gather(new long[] {words}, new long[1], new int[] {peer});
                    pe.shmem.barrierAll();
                }
            }
            Map<String, Long> after = pe.shmem.counters();
            for (String name : names) {
                assertTrue(
                        pe.n == 1 || after.getOrDefault(name, 0L) > before.getOrDefault(name, 0L),
                        name + " in " + after);
            }
        };
    }
}
