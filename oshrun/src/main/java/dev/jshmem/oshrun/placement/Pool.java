package dev.jshmem.oshrun.placement;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.hosts.Host;
import java.util.List;
import java.util.PriorityQueue;

/** The hosts that a program may run on, with the PEs that each has been given so far. It counts PEs out to them. */
final class Pool {
    private final List<Host> hosts;
    private final int[] used;
    private final boolean keepsWithinSlots;

    /** What the current call has given each host, and what it still has to give. */
    private int[] counts = new int[0];

    private int left;

    /** @param used the PEs of earlier programs on each host */
    Pool(List<Host> hosts, int[] used, boolean keepsWithinSlots) {
        this.hosts = hosts;
        this.used = used;
        this.keepsWithinSlots = keepsWithinSlots;
    }

    /** Fills one host's slots after another's. */
    int[] fill(int pes) throws LaunchException {
        start(pes);
        for (int host = 0; host < counts.length; host++) {
            give(host, freeSlots(host));
        }
        return finish(pes);
    }

    /**
     * Divides the PEs evenly, the remainder going to the first hosts, and then in the same way those for which a host had
     * no slot. As in Open MPI 4, a round divides by the number of hosts that took part in the round before.
     */
    int[] spread(int pes) throws LaunchException {
        start(pes);
        for (int sharers = withFreeSlots(); left > 0 && sharers > 0; ) {
            int each = Math.max(1, left / sharers);
            int remainder = left < sharers ? 0 : left % sharers;
            sharers = 0;
            for (int host = 0; host < counts.length; host++) {
                if (freeSlots(host) > 0) {
                    give(host, Math.min(freeSlots(host), sharers++ < remainder ? each + 1 : each));
                }
            }
        }
        return finish(pes);
    }

    /** Gives one host after another that many, whatever its slots. Returns fewer than asked for if the hosts run out. */
    int[] fixed(int pes, int each) throws LaunchException {
        start(pes);
        for (int host = 0; host < counts.length && left > 0; host++) {
            if (hosts.get(host).slots() > 0) {
                give(host, each);
                if (load(host) > limit(host)) {
                    throw tooMany(hosts.get(host).spelling() + " takes", limit(host), load(host));
                }
            }
        }
        return commit();
    }

    int slots() {
        int total = 0;
        for (Host host : hosts) {
            total = Host.sum(total, host.slots());
        }
        return total;
    }

    int hostsWithSlots() {
        int count = 0;
        for (Host host : hosts) {
            count += host.slots() > 0 ? 1 : 0;
        }
        return count;
    }

    private void start(int pes) {
        counts = new int[hosts.size()];
        left = pes;
    }

    private void give(int host, int most) {
        int count = Math.min(left, most);
        counts[host] += count;
        left -= count;
    }

    /** Deals the PEs beyond the slots out in proportion to the slots. */
    private int[] finish(int pes) throws LaunchException {
        PriorityQueue<Load> lightest = new PriorityQueue<>();
        for (int host = 0; left > 0 && host < counts.length; host++) {
            offer(lightest, host);
        }
        while (left > 0) {
            Load next = lightest.poll();
            if (next == null) {
                throw tooMany("the hosts take", pes - left, pes);
            }
            give(next.host, 1);
            offer(lightest, next.host);
        }
        return commit();
    }

    private void offer(PriorityQueue<Load> queue, int host) {
        if (hosts.get(host).slots() > 0 && load(host) < limit(host)) {
            queue.add(new Load(host, load(host), hosts.get(host).slots()));
        }
    }

    private int[] commit() {
        for (int host = 0; host < counts.length; host++) {
            used[host] += counts[host];
        }
        return counts;
    }

    private int withFreeSlots() {
        int count = 0;
        for (int host = 0; host < counts.length; host++) {
            count += freeSlots(host) > 0 ? 1 : 0;
        }
        return count;
    }

    private int load(int host) {
        return used[host] + counts[host];
    }

    private int freeSlots(int host) {
        return Math.max(0, hosts.get(host).slots() - load(host));
    }

    private int limit(int host) {
        return keepsWithinSlots ? hosts.get(host).slots() : hosts.get(host).maxSlots();
    }

    private LaunchException tooMany(String who, int room, int pes) {
        return LaunchException.usage(who + " at most " + room + " PEs, not " + pes + ". Ask for fewer, or "
                + (keepsWithinSlots ? "leave out --nooversubscribe." : "raise max_slots."));
    }

    private record Load(int host, long pes, long slots) implements Comparable<Load> {
        @Override
        public int compareTo(Load other) {
            int order = Long.compare(pes * other.slots, other.pes * slots);
            return order != 0 ? order : Integer.compare(host, other.host);
        }
    }
}
