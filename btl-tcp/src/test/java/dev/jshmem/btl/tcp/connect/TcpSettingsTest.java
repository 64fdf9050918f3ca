package dev.jshmem.btl.tcp.connect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.tcp.socket.Subnet;
import dev.jshmem.mca.Parameters;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpSettingsTest {
    private static final List<Interfaces.Address> HOST = List.of(
            address("lo", "127.0.0.1"),
            address("eth0", "10.1.2.3"),
            address("docker0", "172.17.0.1"),
            address("eth0", "fd00::3"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | ''           | [10.1.2.3, 172.17.0.1, fd00:0:0:0:0:0:0:3]
            ''                  | docker0,::/0 | [10.1.2.3]
            'docker0, lo'       | ''           | [172.17.0.1, 127.0.0.1]
            10.1.2.2/31         | ''           | [10.1.2.3]
            10.1.2.2/32,fd00::/8| ''           | [fd00:0:0:0:0:0:0:3]
            eth0                | 10.0.0.0/8   | [fd00:0:0:0:0:0:0:3]
            """)
    void choosesInterfaces(String include, String exclude, String expected) {
        assertEquals(expected, choose(Map.of("btl_tcp_if_include", include, "btl_tcp_if_exclude", exclude)));
    }

    @ParameterizedTest
    @CsvSource({
        "btl_tcp_if_include, ib0",
        "btl_tcp_if_include, 10.0.0.0/33",
        "btl_tcp_if_exclude, eth0/8",
        "btl_tcp_port_range, 9-8",
        "btl_tcp_port_range, 1-65536",
        "btl_tcp_port_range, -5",
        "btl_tcp_timeout, 901",
        "btl_tcp_connect_timeout, 0"
    })
    void namesABadValue(String name, String value) {
        String message = assertThrows(IllegalArgumentException.class, () -> choose(Map.of(name, value)))
                .getMessage();
        assertTrue(message.contains(name) && message.contains(value), message);
    }

    @Test
    void keepsAnInterfaceThatIsStillComingUp() {
        var starting = new Interfaces.Address("eth0", HOST.get(1).subnet(), false, false, 0);
        assertEquals(
                "[127.0.0.1, 10.1.2.3]",
                subnets(Interfaces.choose(List.of(HOST.getFirst(), starting), List.of(), List.of())));
    }

    @ParameterizedTest
    @CsvSource({"10, 30, 60", "10, 3, 60", "10, 900, 900", "1, 30, 30", "1, 3, 6", "900, 30, 60"})
    void aSilentAddressIsTriedForAMinuteUnlessBothTimeoutsAreLowered(String connect, String timeout, int seconds) {
        Parameters parameters =
                Parameters.resolve(Map.of("btl_tcp_connect_timeout", connect, "btl_tcp_timeout", timeout));
        assertEquals(seconds, TcpSettings.of(parameters).redialSeconds());
    }

    private static String choose(Map<String, String> parameters) {
        TcpSettings settings = TcpSettings.of(Parameters.resolve(parameters));
        return subnets(Interfaces.choose(HOST, settings.include(), settings.exclude()));
    }

    private static String subnets(List<Interfaces.Address> addresses) {
        return addresses.stream().map(Interfaces.Address::subnet).toList().toString();
    }

    private static Interfaces.Address address(String name, String literal) {
        return new Interfaces.Address(
                name, new Subnet(InetAddress.ofLiteral(literal).getAddress(), 24), name.equals("lo"), true, 0);
    }
}
