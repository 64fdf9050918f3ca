package dev.jshmem.oshrun.hosts;

import dev.jshmem.mca.TextFile;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The entries of some lists or files of hosts, in their order and with their repeats. */
public final class HostEntries {
    /** A scheduler's file may have a line for each PE. */
    private static final int MAX_ENTRIES = 1 << 20;

    private final List<Host> hosts = new ArrayList<>();
    private final List<Host> excluded = new ArrayList<>();
    private final Set<String> ignoredKeys = new TreeSet<>();
    private String source = "";
    private boolean fromFile;

    public List<Host> hosts() {
        return Collections.unmodifiableList(hosts);
    }

    /** The entries that start with {@code ^}. */
    public List<Host> excluded() {
        return Collections.unmodifiableList(excluded);
    }

    public boolean isEmpty() {
        return hosts.isEmpty() && excluded.isEmpty();
    }

    /** For messages: the option, file or variable that the entries come from. */
    public String source() {
        return source;
    }

    public boolean isFromFile() {
        return fromFile;
    }

    /** Adds a list such as {@code a,b:4}. After Open MPI's {@code !^}, all its hosts are left out. */
    public void addList(String list, String from) throws LaunchException {
        source = from;
        boolean negated = list.startsWith("!^");
        try {
            for (String entry : HostRanges.split(list.substring(negated ? 2 : 0))) {
                add((negated ? "^" : "") + TextFile.tidy(entry));
            }
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(from + " " + TextFile.quoted(list) + ": " + e.getMessage() + ".");
        }
    }

    /** Adds a hostfile, which must name a host. */
    public void addFile(String path) throws LaunchException {
        int before = hosts.size() + excluded.size();
        addFileIfAny(path, path);
        if (hosts.size() + excluded.size() == before) {
            throw LaunchException.usage(path + " names no host. Write one on each line, as in: node1 slots=4.");
        }
    }

    void addFileIfAny(String path, String from) throws LaunchException {
        source = from;
        fromFile = true;
        try {
            Comments.forEachEntry(path, "hostfile", (entry, _) -> add(entry));
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage((from.equals(path) ? "" : from + ": ") + e.getMessage());
        }
    }

    private void add(String entry) {
        boolean excludes = entry.startsWith("^");
        List<Host> named = HostSyntax.parse(entry.substring(excludes ? 1 : 0), ignoredKeys);
        if (hosts.size() + excluded.size() + named.size() > MAX_ENTRIES) {
            throw new IllegalArgumentException("that makes more than " + MAX_ENTRIES + " entries, which is the limit");
        }
        (excludes ? excluded : hosts).addAll(named);
    }

    /** Tells the user of keys that mean nothing to oshrun, once. */
    public void noteIgnoredKeys() {
        if (!ignoredKeys.isEmpty()) {
            Notes.print("ignoring " + String.join(", ", ignoredKeys) + " in " + source + ". Choose the network with"
                    + " --mca btl_tcp_if_include, and CPUs with --bind-to or a rankfile.");
            ignoredKeys.clear();
        }
    }
}
