package dev.jshmem.runtime.base;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class MembersTest {
    private static final PeState PE_4 = new PeState(4, 8, null, null, false);

    @Test
    void numbersMembersByTheirPlaceInTheList() {
        Members members = new Members(PE_4, new int[] {6, 4, 2, 0}, "the evens", 1, true);
        assertEquals(1, members.me);
        assertEquals(6, members.worldPe("put", 0));
        assertEquals(OptionalInt.of(2), members.memberOf(2));
        assertEquals(OptionalInt.of(3), members.memberOf(0));
        assertEquals(OptionalInt.empty(), members.memberOf(1));
        assertEquals(OptionalInt.empty(), members.memberOf(7));
    }

    @Test
    void refusesANumberOutsideTheTeam() {
        Members members = new Members(PE_4, new int[] {4, 5}, "a pair", 1, true);
        assertEquals(
                "PE 4: put: there is no PE 2 in a team of 2. Use 0 to 1.",
                assertThrows(IllegalArgumentException.class, () -> members.worldPe("put", 2))
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> members.worldPe("put", -1));
    }

    @Test
    void tellsAClosedTeamFromAFinalizedJob() {
        PeState pe = new PeState(0, 1, null, null, false);
        Members members = new Members(pe, new int[] {0}, "a team", 1, true);
        members.checkOpen("sync");
        members.end();
        assertTrue(refusal(members).contains("the team has been closed"));
        pe.end();
        assertTrue(refusal(members).contains("the job has been finalized"));
    }

    private static String refusal(Members members) {
        return assertThrows(IllegalStateException.class, () -> members.checkOpen("sync"))
                .getMessage();
    }
}
