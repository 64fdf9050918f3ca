package dev.jshmem.tools.profile.data;

import java.util.Map;
import java.util.TreeMap;

/** The time, the waits and the traffic of one phase, or of the arrays of one name. */
public final class Usage {
    /** The most phases, or arrays, that are told apart. */
    public static final int MAX_NAMES = 200;

    // What those past the limit are lumped together as.
    public static final String FURTHER_PHASES = "further phases";
    public static final String FURTHER_ARRAYS = "further arrays";

    /** In the phase, or in the collectives on the array. */
    public final Tally time = new Tally();

    /** In the phase; or for the array's elements, and for transfers to and from it. */
    public final Tally waits = new Tally();

    public final TrafficSums traffic = new TrafficSums();

    /** The part of a phase's time that threads other than the main one spent. */
    public long otherThreadNanos;

    /** The usage of a name, which is added to the map if it is new. */
    public static Usage of(Map<String, Usage> usages, String name, String further) {
        String key = usages.size() < MAX_NAMES || usages.containsKey(name) ? name : further;
        Usage usage = usages.get(key);
        if (usage == null) {
            usage = new Usage();
            usages.put(key, usage);
        }
        return usage;
    }

    public static void addAll(Map<String, Usage> to, Map<String, Usage> from, String further) {
        for (Map.Entry<String, Usage> entry : from.entrySet()) {
            of(to, entry.getKey(), further).add(entry.getValue());
        }
    }

    public void add(Usage other) {
        time.add(other.time);
        waits.add(other.waits);
        traffic.add(other.traffic);
        otherThreadNanos += other.otherThreadNanos;
    }

    /** The time in a phase that was not spent waiting. */
    public long workNanos() {
        return time.sum - waits.sum;
    }

    static void write(ProfileWriter out, Map<String, Usage> usages) {
        out.number(usages.size());
        for (Map.Entry<String, Usage> entry : usages.entrySet()) {
            Usage usage = entry.getValue();
            out.text(entry.getKey()).number(usage.otherThreadNanos);
            out.tally(usage.time);
            out.tally(usage.waits);
            usage.traffic.write(out);
        }
    }

    static Map<String, Usage> read(ProfileReader in) {
        Map<String, Usage> usages = new TreeMap<>();
        for (int left = in.length(); left > 0; left--) {
            Usage usage = new Usage();
            usages.put(in.text(), usage);
            usage.otherThreadNanos = in.number();
            usage.time.add(in.tally());
            usage.waits.add(in.tally());
            usage.traffic.add(TrafficSums.read(in));
        }
        return usages;
    }
}
