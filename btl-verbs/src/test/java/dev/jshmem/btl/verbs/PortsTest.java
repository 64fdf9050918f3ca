package dev.jshmem.btl.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.nic.NicLocality;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.ModelPort.Gid;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.SharedReceives;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.btl.verbs.ibverbs.PortChoice;
import dev.jshmem.btl.verbs.ibverbs.PortSearch;
import dev.jshmem.mca.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which port, GID and partition key a PE takes, on the model and a stand-in for sysfs. */
class PortsTest {
    private final Fabric fabric = new Fabric();
    private final List<ModelAdapter> adapters = new ArrayList<>();

    @TempDir
    Path sysfs;

    @Test
    void theBestAddressWinsWhereverItStandsInTheTable() throws Exception {
        List<Gid> table = List.of(
                Gid.of("00000000000000000000ffffc0000201", false),
                Gid.of("fe800000000000000000000000000001", true),
                Gid.of("00000000000000000000ffffa9fe0001", true),
                Gid.of("20010db8000000000000000000000001", true),
                Gid.of("00000000000000000000ffffc0000201", true));
        List<String> winners =
                List.of("v1, GID index 0", "v2, GID index 1", "v2, GID index 1", "v2, GID index 3", "v2, GID index 4");
        ModelPort port = add("roce", ModelPort.roce(fabric, "one"));
        for (int last = 0; last < table.size(); last++) {
            port.gids = table.subList(0, last + 1);
            assertEquals("roce:1 (RoCE " + winners.get(last) + ")", chosen(Map.of()));
        }
        port.gids = table.reversed();
        assertEquals("roce:1 (RoCE v2, GID index 0)", chosen(Map.of()));
        add("ib", ModelPort.infiniband(fabric, "two"));
        assertEquals("ib:1 (InfiniBand, LID 2, key 0xffff)", chosen(Map.of()));
    }

    @Test
    void parametersNarrowTheChoice() throws Exception {
        add("ib", ModelPort.infiniband(fabric, "one"));
        adapters.add(new ModelAdapter("roce", ModelPort.roce(fabric, "two"), ModelPort.roce(fabric, "two")));
        assertEquals("roce:1 (RoCE v2, GID index 3)", chosen(Map.of("btl_verbs_device", "roce")));
        assertEquals("roce:2 (RoCE v2, GID index 3)", chosen(Map.of("btl_verbs_device", "other, ib:2,roce:2,")));
        assertEquals("roce:2 (RoCE v2, GID index 3)", chosen(Map.of("btl_verbs_port", "2")));
        assertEquals("roce:1 (RoCE v1, GID index 2)", chosen(Map.of("btl_verbs_gid_index", "2")));
        UnusableDeviceException none = refusal(Map.of("btl_verbs_device", "ib", "btl_verbs_port", "2"));
        assertFalse(none.absent);
        assertTrue(none.getMessage().contains("none matches btl_verbs_device"), none.getMessage());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a:", ":1", "a:0", "a:256", "a:99999999999", "a:x", "a:1:2", "a b"})
    void aBadListOfDevicesIsRefused(String list) {
        String message = assertThrows(ShmemException.class, () -> chosen(Map.of("btl_verbs_device", list)))
                .getMessage();
        assertTrue(message.startsWith("PE 3: init: btl_verbs_device is '" + list + "', and '"), message);
    }

    @Test
    void aValueOutOfRangeIsRefusedWithTheRange() {
        assertEquals(
                "PE 3: init: btl_verbs_service_level is 16 (from the map of Shmem.run). Choose from 0 to 15.",
                assertThrows(ShmemException.class, () -> chosen(Map.of("btl_verbs_service_level", "16")))
                        .getMessage());
    }

    @ParameterizedTest
    @CsvSource({"7fff 0 8000 8012 ffff,, 8012", "0 12 7fff,, 12", "7fff 8012, 0, 7fff", "ffff 8012, 1, 8012"})
    void theFirstKeyOfAFullMemberIsTakenUnlessAnIndexIsSet(String table, String index, String key) throws Exception {
        add("ib", ModelPort.infiniband(fabric, "one")).keys = Arrays.stream(table.split(" ", -1))
                .map(hex -> Integer.valueOf(hex, 16))
                .toList();
        assertEquals(
                "ib:1 (InfiniBand, LID 1, key 0x" + key + ")",
                chosen(index == null ? Map.of() : Map.of("btl_verbs_pkey_index", index)));
    }

    @Test
    void aPortWithoutTheKeyIsRefused() {
        add("ib", ModelPort.infiniband(fabric, "one")).keys = List.of(0, 0x8000);
        assertTrue(refusal(Map.of()).getMessage().startsWith("ib:1 is in no partition"));
        for (String index : List.of("1", "2")) {
            String message = refusal(Map.of("btl_verbs_pkey_index", index)).getMessage();
            assertTrue(message.startsWith("ib:1 has no partition key at btl_verbs_pkey_index " + index), message);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "4, 0, has no reliable connections", // EFA
        "1, 0, has no shared receive queues", // erdma
        "0, 0, has no shared receive queues", // ionic and mana
        "1, 9, is an iWARP device and has no datagrams"
    })
    void aDeviceThatLacksSomethingSaysWhatUnlessItIsDownOrAnotherWorks(int transport, int queues, String lack)
            throws Exception {
        ModelPort port = add("odd", ModelPort.roce(fabric, "one"));
        adapters.getFirst().transport = transport;
        adapters.getFirst().maxSharedQueues = queues;
        assertEquals("odd " + lack + ", which JShmem needs", refusal(Map.of()).getMessage());
        assertFalse(refusal(Map.of()).absent);
        port.active = false;
        assertTrue(refusal(Map.of()).absent);
        port.active = true;
        add("good", ModelPort.roce(fabric, "one"));
        assertEquals("good:1 (RoCE v2, GID index 3)", chosen(Map.of()));
    }

    @Test
    void aDriverThatCannotMakeTheSharedQueuesThatItsKernelCountsSaysTheSame() {
        add("odd", ModelPort.roce(fabric, "one"));
        adapters.getFirst().driverHasSharedQueues = false;
        assertEquals(
                "odd has no shared receive queues, which JShmem needs",
                refusal(Map.of()).getMessage());
    }

    @Test
    void pesTakeTurnsAmongTheNearestPorts() throws Exception {
        // Nodes 0 and 2 are on one socket. Only 0 and 10 have adapters.
        node(0, "00000000,0000000f", "10 12 32");
        node(2, "00000000,000000f0", "12 10 32");
        node(10, "0000000f,00000000", "32 32 10");
        for (String name : List.of("a", "b", "c", "d")) {
            add(name, ModelPort.infiniband(fabric, "one"));
            write("class/infiniband/" + name + "/device/numa_node", name.compareTo("c") < 0 ? "0" : "10");
        }
        assertEquals("abba", spread(cpus(1), 0, 1, 2, 3));
        assertEquals("abba", spread(cpus(5), 0, 2, 4, 6));
        assertEquals("dccd", spread(cpus(33), 1, 3, 5, 7));
        assertEquals("abcdbcda", spread(cpus(1, 33), 0, 1, 2, 3, 4, 5, 6, 7));
    }

    @Test
    void pesAreNotSpreadOntoSlowerPortsOrOtherNetworks() throws Exception {
        List<ModelPort> ports = new ArrayList<>();
        for (String name : List.of("a", "b", "c", "d", "e", "f", "g")) {
            ports.add(add(name, ModelPort.infiniband(fabric, "one")));
            write(
                    "class/infiniband/" + name + "/ports/1/rate",
                    name.equals("a") ? "2.5 Gb/sec (1X SDR)" : "200 Gb/sec (4X HDR)");
            write("class/infiniband/" + name + "/device/numa_node", "-1");
        }
        ports.get(2).managerLid = 9;
        ports.get(3).keys = List.of(0x8001);
        ports.get(4).gids = List.of(Gid.of("fe800000000000010000000000000002", false));
        ports.get(5).active = false;
        assertEquals("bggb", spread(cpus(0), 0, 1, 2, 3));
    }

    @ParameterizedTest
    @CsvSource({
        "2, 1000000, 1000000, 256",
        "64, 1000000, 1000000, 1024",
        "16384, 1000000, 1000000, 4095",
        "16384, 64, 1000000, 1008",
        "16384, 1000000, 64, 1008",
        "16384, 8, 1000000, 128",
        "2, 0, 1000000, 128"
    })
    void receivesGrowWithTheJobWithinTheLimits(int pes, long lockMebibytes, long heapMebibytes, int count) {
        assertEquals(count, SharedReceives.count(pes, 8320, lockMebibytes << 20, heapMebibytes << 20));
    }

    private ModelPort add(String name, ModelPort port) {
        adapters.add(new ModelAdapter(name, port));
        return port;
    }

    private String chosen(Map<String, String> parameters) throws UnusableDeviceException {
        return chosen(parameters, PortChoice.FIRST);
    }

    private String chosen(Map<String, String> parameters, PortChoice choice) throws UnusableDeviceException {
        ModelLibrary library = new ModelLibrary(fabric, adapters);
        try {
            Device device = PortSearch.open(
                    library, new VerbsSettings(3, Parameters.resolve(parameters)), choice, SharedReceives.LEAST);
            device.close();
            return device.name();
        } finally {
            assertEquals(0, library.openDevices());
        }
    }

    private UnusableDeviceException refusal(Map<String, String> parameters) {
        return assertThrows(UnusableDeviceException.class, () -> chosen(parameters));
    }

    /** The first letter of each PE's adapter. */
    private String spread(BitSet cpus, int... localRanks) throws UnusableDeviceException {
        StringBuilder letters = new StringBuilder();
        for (int rank : localRanks) {
            letters.append(chosen(Map.of(), PortChoice.nearest(new NicLocality(sysfs.toString(), cpus, rank)))
                    .charAt(0));
        }
        return letters.toString();
    }

    private static BitSet cpus(int... numbers) {
        BitSet cpus = new BitSet();
        Arrays.stream(numbers).forEach(cpus::set);
        return cpus;
    }

    private void node(int number, String cpuMap, String distances) throws IOException {
        write("devices/system/node/node" + number + "/cpumap", cpuMap);
        write("devices/system/node/node" + number + "/distance", distances);
    }

    private void write(String file, String line) throws IOException {
        Files.createDirectories(sysfs.resolve(file).getParent());
        Files.writeString(sysfs.resolve(file), line + "\n");
    }
}
