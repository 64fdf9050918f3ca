package dev.jshmem.oshrun.hosts;

import static dev.jshmem.mca.TextFile.quoted;

import java.net.Inet6Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one entry for a host, as Open MPI, MPICH and Grid Engine write it. A bad one throws IllegalArgumentException. */
final class HostSyntax {
    private static final int MAX_PORT = 65535;
    private static final int UNSET = -1;

    /** A launcher hands a name to ssh and a shell, so it must not look like an option or hold shell syntax. */
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    private static final Pattern RELATIVE = Pattern.compile("\\+n[0-9]{1,6}");
    private static final Pattern BRACKETED_ADDRESS = Pattern.compile("\\[([^\\]]*:[^\\]]*)](?::(.*))?");
    private static final Pattern SPACED_SIGN = Pattern.compile(" ?([=:]) ?");

    private int slots = UNSET;
    private int maxSlots = UNSET;
    private int port = UNSET;
    private String user = "";
    private final Set<String> ignoredKeys;

    private HostSyntax(Set<String> ignoredKeys) {
        this.ignoredKeys = ignoredKeys;
    }

    /**
     * The hosts of an entry such as {@code pat@node[1-4]:2 max_slots=8}.
     *
     * @param entry with single spaces between its words
     * @param ignoredKeys gets the keys that mean nothing to oshrun
     */
    static List<Host> parse(String entry, Set<String> ignoredKeys) {
        // An IPv6 address may end in colons, so the blank after it stays.
        String tidy = entry.contains("::")
                ? entry.replaceAll(" ?= ?", "=")
                : SPACED_SIGN.matcher(entry).replaceAll("$1");
        return new HostSyntax(ignoredKeys).read(tidy.split(" ", -1));
    }

    private List<Host> read(String[] words) {
        List<String> names = takeHead(words[0]);
        // Grid Engine's PE_HOSTFILE: host, slots, queue and processors.
        if (words.length >= 3 && words.length <= 4 && !String.join(" ", words).contains("=")) {
            slots = once(slots, "slots", words[1]);
        } else {
            for (int i = 1; i < words.length; i++) {
                takeKey(words[i]);
            }
        }
        if (maxSlots != UNSET && slots > maxSlots) {
            throw new IllegalArgumentException("slots=" + slots + " is more than max_slots=" + maxSlots);
        }
        List<Host> hosts = new ArrayList<>();
        for (String name : names) {
            hosts.add(new Host(
                    name,
                    slots != UNSET ? slots : maxSlots != UNSET ? maxSlots : 1,
                    maxSlots == UNSET ? Host.UNLIMITED : maxSlots,
                    slots != UNSET || maxSlots != UNSET,
                    user,
                    Math.max(0, port)));
        }
        return hosts;
    }

    /** Takes the user and the slots out of {@code user@name:slots}, and returns the names. */
    private List<String> takeHead(String word) {
        int at = word.indexOf('@');
        if (at >= 0) {
            setUser(word.substring(0, at));
        }
        String head = word.substring(at + 1);
        Matcher bracketed = BRACKETED_ADDRESS.matcher(head);
        if (bracketed.matches()) {
            slots = bracketed.group(2) == null ? UNSET : count(bracketed.group(2));
            return List.of(ipv6(bracketed.group(1), word));
        }
        String[] sides = head.split(":", -1);
        if (sides.length > 2) {
            return List.of(ipv6(head, word));
        }
        List<String> names = HostRanges.expand(sides[0]);
        if (!NAME.matcher(names.getFirst()).matches()
                && !RELATIVE.matcher(sides[0]).matches()) {
            throw notAHost(word);
        }
        slots = sides.length == 2 ? count(sides[1]) : UNSET;
        return names;
    }

    private void takeKey(String word) {
        String[] pair = word.split("=", 2);
        String key = pair.length == 2 ? pair[0].toLowerCase(Locale.ROOT).replace('-', '_') : "";
        switch (key) {
            case "slots", "slot", "cpu", "count" -> slots = once(slots, pair[0], pair[1]);
            case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" ->
                maxSlots = once(maxSlots, pair[0], pair[1]);
            case "user", "username", "user_name" -> setUser(pair[1]);
            case "port" -> setPort(pair[1]);
            case "ifhn", "iface", "binding", "boards", "sockets", "sockets_per_board", "cores", "cores_per_socket" ->
                ignoredKeys.add(key + "=");
            default ->
                throw new IllegalArgumentException(quoted(word)
                        + " is not understood. After the host, write slots=N, max_slots=N, user=NAME or port=N");
        }
    }

    private void setUser(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(quoted(name) + " is not a user's name");
        } else if (!user.isEmpty() && !user.equals(name)) {
            throw new IllegalArgumentException("the user is given twice. Keep one");
        }
        user = name;
    }

    private void setPort(String text) {
        if (!text.matches("[1-9][0-9]{0,4}") || Integer.parseInt(text) > MAX_PORT) {
            throw new IllegalArgumentException(quoted(text) + " is not a port. Write a number from 1 to " + MAX_PORT);
        }
        port = once(port, "port", text);
    }

    private static String ipv6(String text, String word) {
        if (!text.matches("[\\p{XDigit}:.]+")) {
            throw notAHost(word);
        }
        try {
            Inet6Address.ofLiteral(text);
            return text;
        } catch (IllegalArgumentException e) {
            throw notAHost(word);
        }
    }

    private static int once(int earlier, String key, String value) {
        if (earlier != UNSET) {
            throw new IllegalArgumentException(key + " is given twice. Keep one");
        }
        return count(value);
    }

    private static int count(String text) {
        if (!text.matches("[0-9]{1,6}")) {
            throw new IllegalArgumentException(
                    quoted(text) + " is not a number of slots. Write a whole number below a million");
        }
        return Integer.parseInt(text);
    }

    private static IllegalArgumentException notAHost(String word) {
        return new IllegalArgumentException(quoted(word) + " is not a host. Write NAME or NAME:SLOTS, with a name, a"
                + " range such as node[01-04], or an address; with slots, an IPv6 address goes in brackets");
    }
}
