package dev.jshmem.oshrun.verdict;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The orders of events that whole jobs produce only now and then. */
@Timeout(30)
class RefereeTest {
    private final Referee referee = new Referee(2, "here", 10);

    @BeforeEach
    void join() {
        for (int pe = 0; pe < 2; pe++) {
            referee.connected(pe);
            referee.joined(pe);
        }
    }

    @Test
    void anExitWaitsForThePesLastWords() throws InterruptedException {
        referee.exited(1, 1, "");
        assertFalse(referee.hasDecided());
        referee.failed(1, "boom\n", OshrunProtocol.NO_PE);
        assertEquals(new Verdict(1, "PE 1 on here failed: boom"), referee.await());
    }

    @Test
    void anAbortKeepsItsStatusWhenTheExitIsSeenFirst() throws InterruptedException {
        referee.exited(1, 7, "");
        referee.aborted(1, 7);
        assertEquals(new Verdict(7, "PE 1 on here ended the job with status 7."), referee.await());
    }

    @Test
    void aFinalizeThatIsReadAfterTheExitStillCounts() throws InterruptedException {
        for (int pe = 0; pe < 2; pe++) {
            referee.exited(pe, 0, "");
            referee.left(pe);
            referee.disconnected(pe);
        }
        assertEquals(Verdict.SUCCESS, referee.await());
    }

    @Test
    void aKilledPeIsTheCauseThoughItsVictimExitsFirst() throws InterruptedException {
        referee.failed(0, "lost PE 1", 1);
        referee.disconnected(0);
        referee.exited(0, 1, "");
        referee.disconnected(1);
        referee.exited(1, 137, "");
        assertEquals(137, referee.await().status());
        assertTrue(referee.await().message().startsWith("PE 1 on here exited with status 137 (SIGKILL)"));
    }

    @Test
    void aConsequenceIsShownIfNoCauseAppears() throws InterruptedException {
        referee.failed(0, "PE 1 has finalized", 1);
        assertEquals(new Verdict(1, "PE 0 on here failed: PE 1 has finalized"), referee.await());
    }

    @Test
    void aNonzeroExitAfterFinalizeCounts() throws InterruptedException {
        referee.left(1);
        referee.disconnected(1);
        referee.exited(1, 4, "");
        assertEquals(new Verdict(4, "PE 1 on here exited with status 4."), referee.await());
    }

    @Test
    void aPeThatDiesInsideALivingWrapperEndsTheJob() throws InterruptedException {
        referee.disconnected(1);
        assertEquals(1, referee.await().status());
    }

    @Test
    void status256IsNoSuccess() throws InterruptedException {
        referee.aborted(0, 256);
        assertEquals(1, referee.await().status());
    }

    @Test
    void equalFailuresAreMergedAndOthersAreLeftOut() throws InterruptedException {
        Referee many = new Referee(10, "here", 10);
        many.failed(8, "Lost: PE 0", 0);
        for (int pe : new int[] {0, 1, 2, 3, 4, 5, 6, 9}) {
            many.failed(pe, "Boom: PE " + pe + ": put\n\tat A.a(A.java:1)", OshrunProtocol.NO_PE);
        }
        many.failed(7, "Boom: PE 7: put\n\tat A.a(A.java:2)", OshrunProtocol.NO_PE);
        assertEquals(new Verdict(1, "PEs 0-6,9 on here failed: Boom: PE 0: put\n\tat A.a(A.java:1)"), many.await());
    }

    @Test
    void aMergedMessageSaysWhoseItIsIfTheOthersDiffer() throws InterruptedException {
        referee.failed(1, "Boom: 17\n\tat A.a(A.java:1)", OshrunProtocol.NO_PE);
        referee.failed(0, "Boom: 18\n\tat A.a(A.java:1)", OshrunProtocol.NO_PE);
        assertEquals(
                "PEs 0-1 on here failed: Boom: 17\n\tat A.a(A.java:1)\n(The message is PE 1's. The others' differ.)",
                referee.await().message());
    }

    @Test
    void aLaterGlobalExitDoesNotHideAFailure() throws InterruptedException {
        referee.failed(1, "boom", OshrunProtocol.NO_PE);
        referee.aborted(0, 0);
        assertEquals(1, referee.await().status());
    }

    @Test
    void pesThatDieOfTheLaunchersOwnSignalAreNotBlamed() throws InterruptedException {
        referee.disconnected(1);
        referee.exited(1, 130, "");
        referee.interrupted();
        assertEquals("", referee.await().message());
    }
}
