package dev.jshmem.btl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class TrialPartnersTest {
    static final int PORTS = 4;

    /** A place is a host times {@link #PORTS}, plus a port. */
    @Property(tries = 200)
    void pairsAreMutualCrossHostsAndLinkAllPorts(
            @ForAll @Size(min = 2, max = 40) List<@IntRange(max = 5 * PORTS - 1) Integer> places) {
        SortedMap<Integer, Integer> ports = new TreeMap<>();
        places.forEach(place -> ports.put(ports.size(), place % PORTS));
        boolean oneHost = places.stream().map(place -> place / PORTS).distinct().count() == 1;
        Set<Integer> linked = new HashSet<>(Set.of(0));
        for (Queue<Integer> next = new ArrayDeque<>(linked); !next.isEmpty(); ) {
            int me = next.remove();
            for (int partner : TrialPartners.of(me, ports, pe -> places.get(pe) / PORTS)) {
                assertTrue(TrialPartners.of(partner, ports, pe -> places.get(pe) / PORTS)
                        .contains(me));
                if (!oneHost) {
                    assertNotEquals(places.get(me) / PORTS, places.get(partner) / PORTS);
                }
                if (linked.add(partner)) {
                    next.add(partner);
                }
            }
        }
        assertEquals(Set.copyOf(places), linked.stream().map(places::get).collect(Collectors.toSet()));
        assertEquals(oneHost ? places.size() : Set.copyOf(places).size(), linked.size());
    }

    @Test
    void aPeOfALargeJobHasAtMostFourPartners() {
        SortedMap<Integer, Integer> ports = new TreeMap<>();
        for (int pe = 0; pe < 16_384; pe++) {
            ports.put(pe, pe % 8);
        }
        assertEquals(Set.of(3, 4, 258, 259), TrialPartners.of(128 + 3, ports, pe -> pe / 128));
        assertEquals(Set.of(), TrialPartners.of(128 + 8, ports, pe -> pe / 128));
    }
}
