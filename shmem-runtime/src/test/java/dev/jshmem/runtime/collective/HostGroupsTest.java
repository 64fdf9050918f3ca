package dev.jshmem.runtime.collective;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class HostGroupsTest {
    @Test
    void groupsInterleavedMembersUnderTheirFirst() {
        HostGroups groups = new HostGroups(new int[] {7, 6, 5, 4, 3}, 3, pe -> pe % 3);
        assertArrayEquals(new int[] {0, 1, 2}, groups.leaders);
        assertArrayEquals(new int[] {0, 1, 2, 0, 1}, groups.groupOf);
        assertArrayEquals(new int[] {0, 3}, groups.local);
        assertEquals(2, groups.largest);
        assertTrue(groups.hasTwoLevels());
    }

    @Test
    void oneHostOrOneMemberOnEachIsOneLevel() {
        HostGroups together = new HostGroups(new int[] {0, 1, 2}, 1, _ -> 9);
        HostGroups apart = new HostGroups(new int[] {0, 1, 2}, 1, pe -> pe);
        assertTrue(together.isSingle());
        assertFalse(apart.isSingle());
        assertFalse(together.hasTwoLevels());
        assertFalse(apart.hasTwoLevels());
    }
}
