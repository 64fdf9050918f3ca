package dev.jshmem.btl.ofi.fabric;

import static dev.jshmem.btl.ofi.model.ModelProvider.CXI;
import static dev.jshmem.btl.ofi.model.ModelProvider.EFA;
import static dev.jshmem.btl.ofi.model.ModelProvider.TCP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.nic.NicLocality;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.ofi.fabric.FabricSearch.Wish;
import dev.jshmem.btl.ofi.model.ModelLibfabric;
import dev.jshmem.btl.ofi.model.ModelProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The choice of a provider and an adapter, on the model and on stand-in files for sysfs. */
class FabricSearchTest {
    private static final int RELEASE = 2 << 16 | 6;
    private static final Wish UNASKED = new Wish("", List.of(), false, false);
    private static final Wish ASKED = new Wish("", List.of(), true, false);

    @TempDir
    Path sysfs;

    @ParameterizedTest
    @EnumSource(names = "TCP", mode = EnumSource.Mode.EXCLUDE)
    void eachNetworkOfItsOwnIsTakenUnaskedAndBeforeOthers(ModelProvider provider) throws Exception {
        ModelLibfabric library = new ModelLibfabric(RELEASE, List.of(TCP, provider), List.of("nic"));
        String expected = provider.name().toLowerCase(Locale.ROOT) + " on nic";
        assertEquals(expected, chosen(library, UNASKED, null));
        assertEquals(expected, chosen(library, ASKED, null));
    }

    @Test
    void anotherProviderIsTakenOnlyIfAsked() throws Exception {
        ModelLibfabric library = new ModelLibfabric(RELEASE, List.of(TCP), List.of("eth0"));
        assertEquals("tcp;ofi_rxm on eth0", chosen(library, ASKED, null));
        assertRefused(
                library, UNASKED, "libfabric 2.6 has no provider among [efa, cxi, opx, psm2]", "tcp;ofi_rxm on eth0");
    }

    @Test
    void aNamedProviderAndAdapterAreObeyedOrRefused() throws Exception {
        ModelLibfabric library = new ModelLibfabric(RELEASE, List.of(TCP, EFA), List.of("a", "b"));
        assertEquals("tcp;ofi_rxm on b", chosen(library, new Wish("tcp", List.of("b"), true, false), null));
        assertEquals("tcp;ofi_rxm on a", chosen(library, new Wish("tcp;ofi_rxm", List.of(), true, false), null));
        assertRefused(library, new Wish("cxi", List.of(), true, false), "no provider 'cxi'", "efa on a, efa on b");
        assertRefused(library, new Wish("", List.of("c"), true, false), "no provider on c ", "efa on a, efa on b");
    }

    @Test
    void loopbackServesOneHostAndNoMore() throws Exception {
        assertEquals(
                "tcp;ofi_rxm on eth0",
                chosen(new ModelLibfabric(RELEASE, List.of(TCP), List.of("lo", "eth0")), ASKED, null));
        Wish oneHost = new Wish("", List.of(), true, true);
        assertEquals(
                "tcp;ofi_rxm on lo",
                chosen(new ModelLibfabric(RELEASE, List.of(TCP), List.of("eth0", "lo")), oneHost, null));
    }

    @Test
    void anOlderLibraryIsAskedForItsOwnInterfaceAndAVeryOldOneIsRefused() throws Exception {
        assertEquals("efa on a", chosen(new ModelLibfabric(1 << 16 | 11, List.of(EFA), List.of("a")), ASKED, null));
        assertRefused(new ModelLibfabric(1 << 16 | 4, List.of(EFA), List.of("a")), ASKED, "libfabric 1.4 is too old");
    }

    @Test
    void aPeTakesTheNearestAdaptersInTurn() throws Exception {
        for (int node = 0; node < 2; node++) {
            write("devices/system/node/node" + node + "/distance", node == 0 ? "10 21\n" : "21 10\n");
            write("devices/system/node/node" + node + "/cpumap", node == 0 ? "03\n" : "0c\n");
        }
        for (int adapter = 0; adapter < 4; adapter++) {
            write("bus/pci/devices/0000:0" + adapter + ":00.0/numa_node", adapter / 2 + "\n");
        }
        ModelLibfabric library = new ModelLibfabric(RELEASE, List.of(CXI), List.of("cxi0", "cxi1", "cxi2", "cxi3"));
        List<String> taken = new ArrayList<>();
        for (int rank = 0; rank < 4; rank++) {
            BitSet cpus = BitSet.valueOf(new long[] {1L << rank});
            taken.add(chosen(library, UNASKED, new NicLocality(sysfs.toString(), cpus, rank)));
        }
        assertEquals(List.of("cxi on cxi0", "cxi on cxi1", "cxi on cxi3", "cxi on cxi2"), taken);
    }

    @Test
    void anAdapterThatCannotBeOpenedGivesWayToTheFirst() throws Exception {
        NicLocality second = new NicLocality(sysfs.toString(), new BitSet(), 1);
        assertEquals(
                "cxi on a", chosen(new ModelLibfabric(RELEASE, List.of(CXI), List.of("a", "broken")), ASKED, second));
        assertRefused(
                new ModelLibfabric(RELEASE, List.of(CXI), List.of("broken", "a")),
                ASKED,
                "cxi on broken cannot be set up: fi_domain",
                "cxi on broken, cxi on a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "class/cxi/cxi0/dev",
                "class/infiniband/rdmap0s6/device/uevent:efa",
                "class/infiniband/opap3s0/device/uevent:hfi1"
            })
    void theHardwareIsFoundWhateverItsName(String file) throws IOException {
        write("class/infiniband/mlx5_0/device/uevent", "DRIVER=mlx5_core\nPCI_CLASS=20700\n");
        assertFalse(FabricHardware.isPresent(sysfs.toString()));
        String[] parts = file.split(":", -1);
        write(parts[0], "DRIVER=" + parts[parts.length - 1] + "\nPCI_CLASS=20000\n");
        assertTrue(FabricHardware.isPresent(sysfs.toString()));
    }

    private static String chosen(ModelLibfabric library, Wish wish, NicLocality locality)
            throws UnusableDeviceException {
        FabricEndpoint endpoint =
                FabricSearch.open(library, wish, locality, 2, 64).endpoint();
        endpoint.close();
        assertEquals(List.of(), library.leftOpen());
        return endpoint.port.toString();
    }

    private static void assertRefused(ModelLibfabric library, Wish wish, String... parts) {
        String message = assertThrows(UnusableDeviceException.class, () -> chosen(library, wish, null))
                .getMessage();
        for (String part : parts) {
            assertTrue(message.contains(part), message);
        }
        assertEquals(List.of(), library.leftOpen());
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(sysfs.resolve(file).getParent());
        Files.writeString(sysfs.resolve(file), text);
    }
}
