package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Shmem;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RingTest {
    @Test
    void theLibraryIsOnTheExpectedPath() {
        assertEquals(System.getProperty("expected.module"), Shmem.class.getModule().getName());
    }

    @Test
    void eachPeHearsFromItsLeftUnderTheChecker() {
        Shmem.run(4, Map.of("check", "1"), shmem -> assertEquals((shmem.myPe() + 3) % 4, Ring.pass(shmem)));
    }

    @Test
    void theAgentShowsTheCheckerAnEarlyRead() {
        Exception failure = assertThrows(JobFailedException.class, () -> Shmem.run(1, Map.of("check", "1"), shmem -> {
            long[] into = new long[1];
            shmem.allocateLongs(1).getIntoNbi(0, into, 0);
            System.out.println(into[0]);
        }));
        assertTrue(failure.getMessage().contains("load at RingTest"), failure.getMessage());
    }

    @Test
    void andOverTcp() {
        Shmem.run(2, Map.of("btl", "tcp,self"), shmem -> {
            assertEquals(1 - shmem.myPe(), Ring.pass(shmem));
            assertTrue(shmem.counters().get("tcp.bytes.sent") > 0);
        });
    }
}
