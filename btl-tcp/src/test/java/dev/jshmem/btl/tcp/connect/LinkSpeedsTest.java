package dev.jshmem.btl.tcp.connect;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On files in the shape of {@code /sys/class/net}. */
class LinkSpeedsTest {
    private static final String DEVICES = """
            eno1    device/x= speed=1000
            ens1    device/x= speed=25000
            ens2    device/x= speed=25000
            ens3    device/x= speed=100000 carrier=0
            ten     device/x= speed=10000
            bond0   speed=50000 lower_ens1= lower_ens2= lower_ens3=
            bond0.7 lower_bond0=
            veth1   speed=10000
            br0     speed=10000 lower_eno1= lower_veth1=
            docker0 speed=10000 lower_veth1=
            macvlan speed=40000
            ib0     device/x= speed=100000
            ib1     dev_port=1 device/infiniband/mlx5_0/ports/2/rate=200_Gb/sec_(4X_HDR)
            virtio  device/x= speed=-1
            old     device/x= speed=4294967295
            wlan0   device/x= wireless=
            wg0     mtu=1420
            loop    lower_loop=
            """;

    @TempDir
    static Path sysfs;

    @BeforeAll
    static void writeDevices() throws IOException {
        for (String line : DEVICES.lines().toList()) {
            String[] words = (line + " ifindex=2").split(" +", -1);
            for (int word = 1; word < words.length; word++) {
                String[] entry = words[word].split("=", 2);
                Path file = sysfs.resolve(words[0]).resolve(entry[0]);
                Files.createDirectories(file.getParent());
                Files.writeString(file, entry[1].replace('_', ' ') + "\n");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "eno1, 1000",
        "ten, 10000",
        "bond0, 25000",
        "bond0.7, 25000",
        "br0, 1000",
        "docker0, 0",
        "macvlan, 40000",
        "ib0, 100000",
        "ib1, 200000",
        "virtio, 1100",
        "old, 1100",
        "wlan0, 0",
        "wg0, 0",
        "loop, 0",
        "missing, 0"
    })
    void eachKindOfInterfaceGetsTheSpeedOfOneConnection(String name, int megabits) {
        assertEquals(megabits, new LinkSpeeds(sysfs.toString()).megabits(name, 2));
    }

    @Test
    void anotherNamespacesInterfaceOfTheSameNameIsIgnored() {
        assertEquals(0, new LinkSpeeds(sysfs.toString()).megabits("ens1", 3));
    }
}
