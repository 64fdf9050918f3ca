package dev.jshmem.bootstrap.watch;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/** Who waits for what. PEs that do the same thing at the same place share a line. */
public final class WaitReport {
    private final Map<String, BitSet> pesByLine = new LinkedHashMap<>();

    /** An empty report. */
    public WaitReport() {}

    /** Takes what {@link Activity#describe} gave. */
    public WaitReport add(int pe, String description) {
        description
                .lines()
                .forEach(line ->
                        pesByLine.computeIfAbsent(line, _ -> new BitSet()).set(pe));
        return this;
    }

    /** Indented lines, each with a newline before it, to follow a heading. */
    public String lines(String host) {
        StringBuilder text = new StringBuilder();
        pesByLine.forEach((line, pes) -> text.append("\n  " + PeSets.name(pes) + " on " + host + ": " + line));
        return text.toString();
    }
}
