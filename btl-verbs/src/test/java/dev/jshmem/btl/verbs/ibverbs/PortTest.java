package dev.jshmem.btl.verbs.ibverbs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.mca.Parameters;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PortTest {
    private static final Port V1 = port("roce", 1, 0, true, false, "00000000000000000000ffffc0000201");
    private static final Port LINK_LOCAL = port("roce", 1, 1, true, true, "fe800000000000000000000000000001");
    private static final Port IPV4_LINK_LOCAL = port("roce", 1, 2, true, true, "00000000000000000000ffffa9fe0001");
    private static final Port IPV6 = port("roce", 1, 3, true, true, "20010db8000000000000000000000001");
    private static final Port IPV4 = port("roce", 2, 4, true, true, "00000000000000000000ffffc0000201");
    private static final Port INFINIBAND = port("ib", 1, 0, false, false, "fe800000000000000000000000000002");
    private static final List<Port> ALL = List.of(V1, LINK_LOCAL, IPV4_LINK_LOCAL, IPV6, IPV4, INFINIBAND);

    @Test
    void theBestWinsWhereverItStandsInTheTable() {
        List<Port> winners = List.of(V1, LINK_LOCAL, LINK_LOCAL, IPV6, IPV4, INFINIBAND);
        for (int last = 0; last < ALL.size(); last++) {
            assertEquals(winners.get(last), Port.choose(ALL.subList(0, last + 1), settings(Map.of())));
        }
        assertEquals(IPV4, Port.choose(ALL.subList(0, 5).reversed(), settings(Map.of())));
    }

    @Test
    void parametersNarrowTheChoice() {
        assertEquals(IPV4, Port.choose(ALL, settings(Map.of("btl_verbs_device", "roce"))));
        assertEquals(IPV6, Port.choose(ALL, settings(Map.of("btl_verbs_device", "roce", "btl_verbs_port", "1"))));
        assertEquals(LINK_LOCAL, Port.choose(ALL, settings(Map.of("btl_verbs_gid_index", "1"))));
        assertNull(Port.choose(ALL, settings(Map.of("btl_verbs_device", "ib", "btl_verbs_port", "2"))));
    }

    @Test
    void onlyPortsOfOneFabricReachEachOther() {
        assertTrue(IPV4.address().sharesFabricWith(IPV4_LINK_LOCAL.address()));
        assertFalse(IPV4.address().sharesFabricWith(IPV6.address()));
        assertFalse(INFINIBAND.address().sharesFabricWith(LINK_LOCAL.address()));
        assertFalse(INFINIBAND
                .address()
                .sharesFabricWith(port("ib", 1, 0, false, false, "fe800000000000010000000000000002")
                        .address()));
    }

    @Test
    void aValueOutOfRangeIsRefusedWithTheRange() {
        assertEquals(
                "PE 3: init: btl_verbs_service_level is 16. Choose from 0 to 15.",
                assertThrows(ShmemException.class, () -> settings(Map.of("btl_verbs_service_level", "16")))
                        .getMessage());
    }

    private static VerbsSettings settings(Map<String, String> parameters) {
        return new VerbsSettings(3, Parameters.resolve(parameters));
    }

    private static Port port(String device, int number, int index, boolean ethernet, boolean v2, String gid) {
        ByteBuffer words = ByteBuffer.wrap(HexFormat.of().parseHex(gid)).order(ByteOrder.nativeOrder());
        return new Port(
                device,
                number,
                index,
                v2,
                new PortAddress(ethernet, 1, words.getLong(), words.getLong(), 5, 16, 1 << 30));
    }
}
