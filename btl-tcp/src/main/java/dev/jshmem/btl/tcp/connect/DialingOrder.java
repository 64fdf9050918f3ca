package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The order in which a peer's endpoints are tried. */
final class DialingOrder {
    /**
     * A subnet with an endpoint of each PE. Every key is the same from both ends, so whichever dials takes this link.
     *
     * @param megabits the speed of the slower end
     * @param places the sum of the endpoints' places in their PEs' lists
     */
    private record SharedLink(TcpEndpoint theirs, int megabits, int places) implements Comparable<SharedLink> {
        @Override
        public int compareTo(SharedLink other) {
            if (megabits != other.megabits) {
                return Integer.compare(other.megabits, megabits);
            }
            return places != other.places
                    ? Integer.compare(places, other.places)
                    : Arrays.compareUnsigned(
                            theirs.subnet().address(), other.theirs.subnet().address());
        }
    }

    private DialingOrder() {}

    /**
     * First those on a subnet of ours, then the others, and last those whose address this host has too, as with a
     * container bridge.
     *
     * @param fastestFirst false if the user has put the lists in order
     */
    static List<TcpEndpoint> of(List<TcpEndpoint> theirs, List<TcpEndpoint> ours, boolean fastestFirst) {
        List<SharedLink> near = new ArrayList<>();
        List<TcpEndpoint> far = new ArrayList<>();
        List<TcpEndpoint> ambiguous = new ArrayList<>();
        for (int place = 0; place < theirs.size(); place++) {
            TcpEndpoint endpoint = theirs.get(place);
            SharedLink link = null;
            boolean isOurs = false;
            for (int ownPlace = 0; ownPlace < ours.size(); ownPlace++) {
                TcpEndpoint own = ours.get(ownPlace);
                isOurs |= own.subnet().hasAddressOf(endpoint.subnet());
                if (link == null && own.subnet().contains(endpoint.subnet())) {
                    int megabits = fastestFirst ? Math.min(own.megabits(), endpoint.megabits()) : 0;
                    link = new SharedLink(endpoint, megabits, place + ownPlace);
                }
            }
            if (isOurs) {
                ambiguous.add(endpoint);
            } else if (link != null) {
                near.add(link);
            } else {
                far.add(endpoint);
            }
        }
        Collections.sort(near);
        List<TcpEndpoint> order = new ArrayList<>();
        for (SharedLink link : near) {
            order.add(link.theirs);
        }
        order.addAll(far);
        order.addAll(ambiguous);
        return order;
    }
}
