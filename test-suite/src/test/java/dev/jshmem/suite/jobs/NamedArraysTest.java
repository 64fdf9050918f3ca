package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.StandardError;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;

/** Messages about an array give its name. */
@Timeout(120)
class NamedArraysTest {
    @RegisterExtension
    final StandardError err = new StandardError();

    @Test
    void mistakesNameTheArrayThroughEveryView() {
        Shmem.run(1, shmem -> {
            SymmetricBytes bytes = shmem.allocateBytes(33);
            SymmetricLongs view = bytes.asLongs();
            SymmetricLongs misaligned = bytes.slice(1, 8).asLongs();
            view.named("old").named("grid");
            assertTrue(bytes.toString().startsWith("\"grid\" (33 bytes) at offset "), bytes::toString);
            assertSays("outside the array \"grid\" on PE 0", () -> view.put(4, 1L, 0));
            assertSays("outside the symmetric array \"grid\"", () -> view.getLocal(4));
            assertSays("outside the symmetric array \"grid\"", () -> bytes.slice(30, 4));
            assertSays("outside the array \"grid\"", () -> shmem.world().fcollect(view, shmem.allocateLongs(5)));
            assertSays("the elements of \"grid\" on PE 0 are not aligned", () -> misaligned.atomicInc(0, 0));
            assertSays("this array \"grid\" is a view", view::free);
            SymmetricBytes longer = bytes.reallocate(64);
            assertSays("the array \"grid\" has been freed", () -> view.get(0, 0));
            assertSays("the array \"grid\" on PE 0, whose length is 64", () -> longer.get(64, 0));
        });
    }

    @Test
    void mistakesNameExposedMemory() {
        Shmem.run(1, shmem -> {
            SymmetricBytes table;
            try (Arena arena = Arena.ofShared()) {
                table = shmem.expose(arena.allocate(8).asReadOnly(), Protection.READ)
                        .named("table");
                assertSays("(\"table\") as READ, and this needs WRITE", () -> table.put(0, (byte) 1, 0));
                assertSays("(\"table\") from a read-only segment", () -> table.setLocal(0, (byte) 1));
                assertSays("exposed memory \"table\" belongs to the program", () -> table.reallocate(1));
            }
            assertSays("(\"table\") has been closed", () -> table.get(0, 0));
        });
    }

    @Test
    void aNameIsOnePesOwnAndABadOneChangesNothing() {
        Shmem.run(2, shmem -> {
            SymmetricLongs array = shmem.allocateLongs(1);
            if (shmem.myPe() == 0) {
                assertEquals(array, array.named("mine"));
            }
            assertSays("the name is blank", () -> array.named(" "));
            assertSays("has 201 characters", () -> array.named("x".repeat(201)));
            shmem.barrierAll();
            assertTrue(
                    array.toString().startsWith(shmem.myPe() == 0 ? "\"mine\" (1 long)" : "1 long"), array::toString);
        });
    }

    @Test
    void theReportOfALongWaitNamesTheArray() throws InterruptedException, ExecutionException {
        List<SymmetricLongs> flags = new CopyOnWriteArrayList<>();
        FutureTask<Void> job = Pe.spawn(
                0,
                () -> Shmem.run(2, Map.of("wait_report_seconds", "1"), shmem -> {
                    SymmetricLongs flag = shmem.shared().allocateLongs(1).named("ready");
                    flags.add(flag);
                    flag.waitUntil(0, Cmp.EQ, 1L);
                }));
        Eventually.holds("the wait is reported", () -> err.text().contains("element 0") && flags.size() == 2);
        flags.forEach(flag -> flag.setLocal(0, 1L));
        Eventually.returns("the job", job);
        assertTrue(err.text().contains("waiting for element 0 of \"ready\" (1 long)"), err.text());
    }

    private static void assertSays(String words, Executable mistake) {
        String message = assertThrows(RuntimeException.class, mistake).getMessage();
        assertTrue(message.contains(words), message);
    }
}
