package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.StandardError;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whole jobs on model ports that lead nowhere. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class VerbsFallbackTest {
    @RegisterExtension
    final StandardError err = new StandardError();

    /** Each PE puts to the next, and the data must have gone by TCP. */
    static void ringOverTcp(Shmem shmem) {
        SymmetricLongs word = shmem.allocateLongs(1);
        int next = (shmem.myPe() + 1) % shmem.nPes();
        word.put(0, 100L + next, next);
        shmem.barrierAll();
        assertEquals(100L + shmem.myPe(), word.getLocal(0));
        assertTrue(shmem.counters().get("tcp.bytes.sent") > 0);
        assertFalse(shmem.counters().containsKey("verbs.sends"));
    }

    /** Under Open MPI's name, the list of devices is only a preference. */
    @Test
    void theJobGoesOnOverTcpWithOneNote() {
        Shmem.run(
                3,
                Map.of("btl", "^vader", "btl_openib_if_include", "unplugged", "btl_verbs_trial_timeout", "1"),
                VerbsFallbackTest::ringOverTcp);
        assertLinesMatch(
                List.of("JShmem: note: the job goes on over TCP, since PE 0 on .* cannot reach PE 1 on .* through"
                        + " unplugged:1 .*btl_verbs_device.*"),
                err.text().lines().toList());
    }

    @Test
    void ifVerbsIsDemandedInitFails() {
        Map<String, String> parameters =
                Map.of("btl", "^vader", "btl_verbs_device", "unplugged", "btl_verbs_trial_timeout", "1");
        String message = assertThrows(ShmemException.class, () -> Shmem.run(3, parameters, Shmem::barrierAll))
                .getMessage();
        assertTrue(message.matches(".*init: verbs was asked for, but PE 0 on .* cannot reach PE 1 on .*"), message);
    }
}
