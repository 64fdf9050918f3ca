package dev.jshmem.tools.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets of hosts in the report, such as {@code login,node[01-40]}. */
final class HostSets {
    private static final int MAX_RANGES = 6;

    /** The last number of the name's first label counts, as in {@code rack2-node07.dc1}. */
    private static final Pattern NUMBERED = Pattern.compile("([^.]*?)([0-9]{1,9})([^.0-9]*(?:\\..*)?)");

    /** @param digits empty if the name has no number */
    private record Name(String prefix, String digits, String suffix) {
        static Name of(String text) {
            Matcher parts = NUMBERED.matcher(text);
            return parts.matches() ? new Name(parts.group(1), parts.group(2), parts.group(3)) : new Name(text, "", "");
        }

        int number() {
            return digits.isEmpty() ? -1 : Integer.parseInt(digits);
        }

        /** So 10 follows 9 and 09, but 010 follows neither. */
        boolean follows(Name before) {
            String next = Integer.toString(before.number() + 1);
            return !before.digits.isEmpty()
                    && prefix.equals(before.prefix)
                    && suffix.equals(before.suffix)
                    && digits.equals("0".repeat(Math.max(0, before.digits.length() - next.length())) + next);
        }
    }

    private HostSets() {}

    /** Names the first few ranges, and counts the hosts that are left. */
    static String name(List<String> hosts) {
        List<Name> names = hosts.stream()
                .map(Name::of)
                .sorted(Comparator.comparing(Name::prefix)
                        .thenComparing(Name::suffix)
                        .thenComparingInt(Name::number))
                .toList();
        List<String> ranges = new ArrayList<>();
        int next = 0;
        while (next < names.size() && ranges.size() < MAX_RANGES) {
            Name first = names.get(next);
            Name last = first;
            for (next++; next < names.size() && names.get(next).follows(last); next++) {
                last = names.get(next);
            }
            String numbers = last.equals(first) ? first.digits() : "[" + first.digits() + "-" + last.digits() + "]";
            ranges.add(first.prefix() + numbers + first.suffix());
        }
        return String.join(",", ranges) + (next < names.size() ? " and " + (names.size() - next) + " more" : "");
    }
}
