package dev.jshmem.tools.diagnosis;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Texts about hosts, each with all the hosts that it is true of. */
final class HostGrouping {
    private final JobLayout layout;
    private final Map<String, BitSet> hostsByText = new LinkedHashMap<>();

    HostGrouping(JobLayout layout) {
        this.layout = layout;
    }

    void add(int host, List<String> texts) {
        for (String text : texts) {
            hostsByText.computeIfAbsent(text, _ -> new BitSet()).set(host);
        }
    }

    List<String> lines() {
        return hostsByText.entrySet().stream()
                .map(entry -> layout.names(entry.getValue()) + ": " + entry.getKey())
                .toList();
    }
}
