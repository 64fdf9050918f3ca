package dev.jshmem.btl.tcp.connect;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.btl.tcp.socket.Subnet;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DialingOrderTest {
    @Test
    void ownSubnetsComeFirstAndOwnAddressesLast() {
        assertEquals(
                "[10.1.2.4:50000, [fd00:0:0:0:0:0:0:4]:50000 at 1600 Gb/s, 172.17.0.1:50000 at 2500 Mb/s]",
                order(
                        List.of(at("172.17.0.1", 2500), at("fd00::4", 1_600_000), at("10.1.2.4", 0)),
                        List.of(at("10.1.2.3", 0), at("172.17.0.1", 2500)),
                        true));
    }

    @Test
    void aLinkIsAsFastAsItsSlowerEnd() {
        List<TcpEndpoint> theirs = List.of(at("10.0.1.2", 100_000), at("10.0.2.2", 25_000));
        List<TcpEndpoint> ours = List.of(at("10.0.1.1", 1000), at("10.0.2.1", 25_000));
        assertEquals("[10.0.2.2:50000 at 25 Gb/s, 10.0.1.2:50000 at 100 Gb/s]", order(theirs, ours, true));
        assertEquals("[10.0.1.2:50000 at 100 Gb/s, 10.0.2.2:50000 at 25 Gb/s]", order(theirs, ours, false));
    }

    @Test
    void bothEndsChooseTheSameSubnet() {
        Random random = new Random(1);
        for (int trial = 0; trial < 2000; trial++) {
            List<TcpEndpoint> one = host(1, random);
            List<TcpEndpoint> two = host(2, random);
            assertEquals(
                    DialingOrder.of(one, two, true).getFirst().subnet().address()[2],
                    DialingOrder.of(two, one, true).getFirst().subnet().address()[2],
                    one + " and " + two);
        }
    }

    private static List<TcpEndpoint> host(int number, Random random) {
        List<TcpEndpoint> endpoints = new ArrayList<>();
        for (int subnet = 0; subnet < 4; subnet++) {
            endpoints.add(at("10.0." + subnet + "." + number, 1000 * random.nextInt(3)));
        }
        Collections.shuffle(endpoints, random);
        return endpoints;
    }

    private static String order(List<TcpEndpoint> theirs, List<TcpEndpoint> ours, boolean fastestFirst) {
        return DialingOrder.of(TcpEndpoint.decode(TcpEndpoint.encode(theirs)), ours, fastestFirst)
                .toString();
    }

    private static TcpEndpoint at(String literal, int megabits) {
        return new TcpEndpoint(new Subnet(InetAddress.ofLiteral(literal).getAddress(), 24), 50000, megabits);
    }
}
