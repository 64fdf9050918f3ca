package dev.jshmem.tools.diagnosis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairingTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 999, 1000})
    void partnersAgreeAndNeverMeetTwice(int hosts) {
        Pairing pairing = new Pairing(hosts);
        assertTrue(pairing.rounds() <= 7);
        for (int host = 0; host < hosts; host++) {
            Set<Integer> met = new HashSet<>();
            for (int round = 0; round < pairing.rounds(); round++) {
                int partner = pairing.partner(host, round);
                if (partner != Pairing.NO_PARTNER) {
                    assertNotEquals(host, partner);
                    assertTrue(partner < hosts && met.add(partner));
                    assertEquals(host, pairing.partner(partner, round));
                }
            }
            assertTrue(hosts <= 8 ? met.size() == hosts - 1 : met.size() >= 6, host + " met " + met);
        }
    }
}
