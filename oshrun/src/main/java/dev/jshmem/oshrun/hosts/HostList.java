package dev.jshmem.oshrun.hosts;

import dev.jshmem.oshrun.base.LaunchException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Distinct hosts in the order of their first mention. A repeated name, in any letter case, adds slots. */
public final class HostList {
    private final List<Host> hosts = new ArrayList<>();
    private final Map<String, Integer> byName = new HashMap<>();

    /** The names with a domain, without it. -1 stands for several. */
    private final Map<String, Integer> byShortName = new HashMap<>();

    private int here = -1;

    public HostList(Collection<Host> entries) throws LaunchException {
        for (Host entry : entries) {
            add(entry);
        }
    }

    /** Returns the host's index. All names of this host count as one. */
    public int add(Host entry) throws LaunchException {
        String name = entry.name();
        Integer known = byName.get(name);
        boolean isHere = known == null && ThisHost.isNamed(name);
        int index = known != null ? known : isHere && here >= 0 ? here : hosts.size();
        if (index < hosts.size()) {
            hosts.set(index, hosts.get(index).plus(entry));
        } else if (index < HostRanges.MAX_HOSTS) {
            hosts.add(entry);
        } else {
            throw LaunchException.usage("a job has at most " + HostRanges.MAX_HOSTS + " hosts. Name fewer.");
        }
        if (isHere) {
            here = index;
        }
        if (known == null) {
            byName.put(name, index);
            String shortName = ThisHost.withoutDomain(name);
            if (!shortName.equals(name)) {
                byShortName.put(shortName, byShortName.containsKey(shortName) ? -1 : index);
            }
        }
        return index;
    }

    public List<Host> hosts() {
        return List.copyOf(hosts);
    }

    public Host get(int index) {
        return hosts.get(index);
    }

    public int size() {
        return hosts.size();
    }

    /** The index of the host that oshrun runs on, or -1. */
    public int thisHost() {
        return here;
    }

    /** The index of the host that an entry means, or -1. A scheduler may write a domain that the user leaves out. */
    public int indexOf(Host entry) {
        if (entry.relativeIndex() >= 0) {
            return entry.relativeIndex() < hosts.size() ? entry.relativeIndex() : -1;
        }
        String name = entry.name();
        Integer index = byName.getOrDefault(name, byShortName.get(name));
        if (index == null) {
            index = ThisHost.isNamed(name) ? Integer.valueOf(here) : byName.get(ThisHost.withoutDomain(name));
        }
        return index == null ? -1 : index;
    }
}
