package dev.jshmem.oshrun.options;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.oshrun.base.LaunchException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.text.ParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads hosts as Open MPI and MPICH write them, from {@code --host} and from files. */
final class HostSyntax {
    static final int MAX_FILE_BYTES = 4 << 20;

    private static final int MAX_QUOTED_CHARS = 80;
    private static final int UNSET = -1;

    /** A launcher hands the name to ssh and a shell, so it must not look like an option or hold shell syntax. */
    private static final Pattern NAME = Pattern.compile("(\\w[\\w.-]*@)?\\w[\\w.-]*");

    /** No-break spaces come with text from web pages, and byte order marks in mid-file from cat. */
    private static final Pattern BLANKS = Pattern.compile("[\\s\\h\\uFEFF\\u200B]+");

    private HostSyntax() {}

    /** Adds a list such as {@code a,b:4}. */
    static void addList(String list, List<Host> hosts) throws LaunchException {
        for (String entry : list.split(",", -1)) {
            try {
                hosts.add(host(tidy(entry)));
            } catch (ParseException e) {
                throw LaunchException.usage("--host " + quoted(list) + ": " + e.getMessage() + ".");
            }
        }
    }

    static void addFile(String file, List<Host> hosts) throws LaunchException {
        byte[] bytes;
        try (InputStream in = new FileInputStream(file)) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        } catch (IOException e) {
            throw LaunchException.usage("cannot read the hostfile " + e.getMessage() + ".");
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw LaunchException.usage(file + " is too large for a hostfile: the limit is 4 MiB.");
        }
        // Windows PowerShell writes UTF-16, with a byte order mark.
        boolean wide = bytes.length >= 2 && (bytes[0] & 0xFF) + (bytes[1] & 0xFF) == 0xFE + 0xFF;
        List<String> lines = new String(bytes, wide ? UTF_16 : UTF_8).lines().toList();
        boolean any = false;
        for (int i = 0; i < lines.size(); i++) {
            String entry = tidy(lines.get(i).split("#", 2)[0]);
            try {
                if (!entry.isEmpty()) {
                    hosts.add(host(entry));
                    any = true;
                }
            } catch (ParseException e) {
                throw LaunchException.usage(file + ", line " + (i + 1) + ": " + e.getMessage() + ".");
            }
        }
        if (!any) {
            throw LaunchException.usage(file + " names no host. Write one on each line, as in: node1 slots=4.");
        }
    }

    private static String tidy(String entry) {
        return BLANKS.matcher(entry).replaceAll(" ").strip().replaceAll(" ?([=:]) ?", "$1");
    }

    private static Host host(String entry) throws ParseException {
        String[] words = entry.split(" ", -1);
        String[] head = words[0].split(":", -1);
        if (head.length > 2 || !NAME.matcher(head[0]).matches()) {
            throw problem(quoted(words[0]) + " is not a host. Write NAME or NAME:SLOTS, one host at a time, with a"
                    + " host name or an IPv4 address");
        }
        int slots = head.length == 2 ? count(head[1]) : UNSET;
        int maxSlots = UNSET;
        for (int i = 1; i < words.length; i++) {
            String[] pair = words[i].split("=", 2);
            switch (pair.length == 2 ? pair[0].toLowerCase(Locale.ROOT) : "") {
                case "slots", "slot", "cpu", "count" -> slots = once(slots, pair);
                case "max_slots", "max-slots", "slots_max", "slots-max" -> maxSlots = once(maxSlots, pair);
                default ->
                    throw problem(
                            quoted(words[i]) + " is not understood. After the host, write slots=N or max_slots=N");
            }
        }
        if (maxSlots == UNSET) {
            return new Host(head[0], slots == UNSET ? 1 : slots, Host.UNLIMITED);
        }
        if (slots > maxSlots) {
            throw problem("slots=" + slots + " is more than max_slots=" + maxSlots);
        }
        return new Host(head[0], slots == UNSET ? maxSlots : slots, maxSlots);
    }

    private static int once(int earlier, String[] pair) throws ParseException {
        if (earlier != UNSET) {
            throw problem(pair[0] + " is given twice. Keep one");
        }
        return count(pair[1]);
    }

    private static int count(String text) throws ParseException {
        if (!text.matches("[0-9]{1,6}")) {
            throw problem(quoted(text) + " is not a number of slots. Write a whole number below a million");
        }
        return Integer.parseInt(text);
    }

    private static String quoted(String text) {
        String shown = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return "'" + shown.replaceAll("\\p{Cc}", "?") + "'";
    }

    private static ParseException problem(String message) {
        return new ParseException(message, 0);
    }
}
