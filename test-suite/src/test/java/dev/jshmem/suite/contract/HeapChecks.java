package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.AllocationHint;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import java.lang.foreign.ValueLayout;
import java.util.Optional;

/** The traps of the symmetric heap. These use the heap whatever the configuration's memory. */
final class HeapChecks {
    private HeapChecks() {}

    static void hintsChangeNoResult(Pe pe) {
        SymmetricLongs counter = pe.shmem.allocateLongs(1, AllocationHint.ATOMICS_REMOTE, AllocationHint.SIGNAL_REMOTE);
        for (int level : new int[] {-1, 0, 2, 3, 1}) {
            pe.shmem.pcontrol(level);
            counter.atomicInc(0, pe.right);
        }
        pe.shmem.quiet(pe.right);
        pe.shmem.syncAll();
        assertEquals(5, counter.getLocal(0));
        counter.free();
    }

    static void aRecycledBlockIsZeroedBeforeTheFirstPut(Pe pe) {
        for (int round = 0; round < pe.rounds(10); round++) {
            int length = round % 8 == 0 ? 100_000 : 1 + round;
            SymmetricLongs block = pe.shmem.allocateLongs(length);
            block.put(length - 1, 7L, pe.right);
            pe.shmem.barrierAll();
            long[] expected = new long[length];
            expected[length - 1] = 7;
            assertArrayEquals(expected, block.toArray());
            block.fill(-1L);
            block.free();
        }
    }

    static void reallocateKeepsThePutsOnBothSidesOfIt(Pe pe) {
        for (int round = 0; round < pe.rounds(5); round++) {
            SymmetricLongs block = pe.shmem.allocateLongs(20_000);
            SymmetricLongs forcesAMove = pe.shmem.allocateLongs(20_000);
            block.put(0, 1L, pe.right);
            block = block.reallocate(50_000);
            block.put(19_999, 2L, pe.right);
            block.put(49_999, 3L, pe.right);
            pe.shmem.barrierAll();
            long[] seen = {block.getLocal(0), block.getLocal(19_999), block.getLocal(20_000), block.getLocal(49_999)};
            assertArrayEquals(new long[] {1, 2, 0, 3}, seen);
            forcesAMove.fill(-1L);
            forcesAMove.free();
            block.free();
        }
    }

    static void reallocateGoesFromAndToNothingAndFailsCleanly(Pe pe) {
        SymmetricLongs block = pe.shmem.allocateLongs(0).reallocate(0).reallocate(2);
        block.put(1, pe.me + 1L, pe.right);
        assertThrows(HeapExhaustedException.class, () -> block.reallocate(1L << 56));
        assertArrayEquals(new long[] {0, pe.left + 1}, block.toArray());
        assertEquals(0, block.reallocate(0).length());
        assertFalse(block.isAccessible(pe.me));
    }

    static void aTeamOfSomePesLeavesTheHeapSymmetric(Pe pe) {
        Optional<Team> some = pe.world.splitStrided(0, 2, (pe.n + 1) / 2);
        some.ifPresent(team -> team.broadcast(new long[100_000], 0));
        SymmetricLongs block = pe.shmem.allocateLongs(1);
        block.put(0, pe.me + 1L, pe.right);
        pe.shmem.barrierAll();
        assertEquals(pe.left + 1, block.getLocal(0));
        some.ifPresent(Team::close);
        block.free();
    }

    static void anAlignedBlockHasAnAlignedAddress(Pe pe) {
        SymmetricBytes odd = pe.shmem.allocateBytes(3, AllocationHint.ATOMICS_REMOTE);
        for (long alignment : new long[] {8, 64, 4096, 1 << 21, 1 << 26, 1 << 30}) {
            SymmetricBytes block = pe.shmem.allocateBytes(5, alignment);
            assertEquals(0, block.segment().address() % alignment, "the address modulo " + alignment);
            block.put(4, (byte) 9, pe.right);
            pe.shmem.barrierAll();
            assertEquals(9, block.getLocal(4));
            block.free();
        }
        odd.free();
    }

    static void anEmptyArrayIsNotCollective(Pe pe, Type type) {
        if (pe.me == 0) {
            SymmetricArray<?> empty = (SymmetricArray<?>) Api.call(pe.shmem, type.allocator, 0);
            Api.call(empty, "put", 0, type.newArray(0), pe.right);
            assertEquals(0, empty.length());
            empty.free();
        }
    }

    static void viewsAndSegmentsShareTheBlock(Pe pe) {
        SymmetricBytes bytes = pe.shmem.allocateBytes(35);
        SymmetricLongs view = bytes.slice(8, 27).asLongs();
        assertEquals(3, view.length());
        view.slice(1, 2).put(1, 100L + pe.me, pe.right);
        pe.shmem.barrierAll();
        assertEquals(100 + pe.left, bytes.segment().get(ValueLayout.JAVA_LONG, 24));
        view.segment(pe.right).ifPresent(peer -> assertEquals(100 + pe.me, peer.get(ValueLayout.JAVA_LONG, 16)));
        assertTrue(view.isAccessible(pe.right));
        assertFalse(view.isAccessible(pe.n) || pe.shmem.isAccessible(pe.n) || pe.shmem.isAccessible(-1));
        bytes.free();
        assertFalse(view.isAccessible(pe.right));
    }
}
