package dev.jshmem.spml;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.btl.OneSided;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.Link;
import dev.jshmem.spml.peers.Links;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How each peer is reached: for collectives that take shortcuts, for tools, and for {@code spml_verbose}. */
public final class Routes {
    /** The name of the protocol that always works: messages, which the target serves. */
    public static final String SEND = "send";

    private final Links links;
    private final boolean lazy;

    Routes(Links links, boolean lazy) {
        this.links = links;
        this.lazy = lazy;
    }

    /** The address at which the caller may load and store {@code pe}'s memory in place of using a channel, or 0. */
    public long shortcut(Region region, long offset, int pe) {
        return lazy ? 0 : region.directAddress(pe, offset);
    }

    /** Names the set of PEs that have shortcuts to each other, by its lowest. All PEs agree on who is in which. */
    public int shortcutGroup(int pe) {
        return links.sendsEverything() || lazy ? pe : links.mappingGroup(pe);
    }

    /** Where {@code pe}'s heap is mapped here, whether or not operations use that, or 0. */
    public long mappedHeap(int pe) {
        return links.mappedAddress(pe);
    }

    /** Whether {@code pe}'s version of a region is loaded and stored from here. */
    public boolean isDirect(Region region, int pe) {
        return pe == links.me() || region.directAddress(pe, 0) != 0;
    }

    /** The name of the transport that carries messages to {@code pe}. */
    public String transport(int pe) {
        return links.to(pe).name;
    }

    /** The name of the protocol that a bulk transfer takes if it is not direct, as in {@link Spml#counters()}. */
    public String protocol(boolean put, Region region, Object buffer, long bytes, int pe) {
        Link link = links.to(pe);
        return link.oneSided != null && region.suitsOneSided(link, pe, put, buffer, bytes)
                ? link.oneSided.name()
                : SEND;
    }

    /** The name of the one-sided copy that is open to {@code pe}, or {@link #SEND}. */
    public String bulkCopy(int pe) {
        OneSided oneSided = links.to(pe).oneSided;
        return oneSided == null ? SEND : oneSided.name();
    }

    /** The transports that the parameters allow, best first. */
    public List<String> allowedTransports() {
        return links.allowedNames();
    }

    /** What {@code spml_verbose} prints: for each peer, which protocols were chosen and why. */
    String report() {
        Map<String, BitSet> peersByRoute = new LinkedHashMap<>();
        for (int pe = 0; pe < links.size(); pe++) {
            String route = pe == links.me() ? "self: direct loads and stores" : describe(pe);
            peersByRoute.computeIfAbsent(route, _ -> new BitSet()).set(pe);
        }
        StringBuilder text = new StringBuilder();
        peersByRoute.forEach((route, pes) -> text.append("PE " + links.me() + " to " + PeSets.name(pes) + ": " + route
                + (lazy ? "; held back by spml_lazy" : "") + "\n"));
        return text.toString();
    }

    /** The route to another PE, as {@code spml_verbose} words it. */
    public String describe(int pe) {
        Link link = links.to(pe);
        String transport = link.name + " (" + link.transport.describe(pe) + "): ";
        if (links.sendsEverything()) {
            return transport + "send for everything, since spml_put_via_send is set";
        }
        String bulk = "send, since there is no one-sided copy";
        if (link.oneSided != null) {
            OneSided.Thresholds from = link.thresholds;
            bulk = link.oneSided.name() + " for puts " + sizes(from.nativePutBytes(), from.arrayPutBytes())
                    + " and gets " + sizes(from.nativeGetBytes(), from.arrayGetBytes())
                    + ", else send, which is quicker there";
        }
        return transport + (links.mappedAddress(pe) != 0 ? "direct for the heap; for exposed memory " : "") + bulk;
    }

    private static String sizes(long nativeBytes, long arrayBytes) {
        return size(nativeBytes) + " (Java arrays " + size(arrayBytes) + ")";
    }

    private static String size(long bytes) {
        return bytes == OneSided.NEVER ? "never" : "from " + bytes + " bytes";
    }
}
