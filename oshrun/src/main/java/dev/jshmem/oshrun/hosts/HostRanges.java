package dev.jshmem.oshrun.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's notation for many hosts, such as {@code gpu7,node[01-04,9]}. */
final class HostRanges {
    static final int MAX_HOSTS = 1 << 16;

    private static final int MAX_PATTERN_CHARS = 1 << 16;
    private static final Pattern BRACKETS = Pattern.compile("\\[([^\\[\\]]*)]");
    private static final Pattern RANGE = Pattern.compile("([0-9]{1,9})(?:-([0-9]{1,9}))?");
    private static final int MAX_NAME_CHARS = 253;

    private HostRanges() {}

    /** Cuts a list at the commas that are outside brackets. */
    static List<String> split(String list) {
        List<String> entries = new ArrayList<>();
        int start = 0;
        boolean inside = false;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            inside = c == '[' || (inside && c != ']');
            if (c == ',' && !inside) {
                entries.add(list.substring(start, i));
                start = i + 1;
            }
        }
        entries.add(list.substring(start));
        return entries;
    }

    /**
     * The names that one entry stands for. Of several brackets the last counts fastest.
     *
     * @throws IllegalArgumentException if a range is malformed, or there are too many
     */
    static List<String> expand(String pattern) {
        if (pattern.length() > MAX_PATTERN_CHARS) {
            throw tooLong();
        }
        List<String> names = List.of("");
        Matcher brackets = BRACKETS.matcher(pattern);
        int end = 0;
        for (; brackets.find(); end = brackets.end()) {
            names = append(
                    append(names, List.of(pattern.substring(end, brackets.start()))), numbers(brackets.group(1)));
        }
        return append(names, List.of(pattern.substring(end)));
    }

    private static IllegalArgumentException tooMany() {
        return new IllegalArgumentException("that makes more than " + MAX_HOSTS + " hosts, which is the limit");
    }

    private static List<String> append(List<String> starts, List<String> ends) {
        if ((long) starts.size() * ends.size() > MAX_HOSTS) {
            throw tooMany();
        }
        List<String> names = new ArrayList<>();
        for (String start : starts) {
            for (String end : ends) {
                if (start.length() + end.length() > MAX_NAME_CHARS) {
                    throw tooLong();
                }
                names.add(start.concat(end));
            }
        }
        return names;
    }

    /** Each is as wide as the first of its range, so that leading zeros stay. */
    private static List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(text.strip());
            int first = range.matches() ? Integer.parseInt(range.group(1)) : 1;
            int last = !range.matches() ? 0 : range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) {
                throw new IllegalArgumentException("a range needs rising numbers, as in node[01-04,09]");
            } else if (numbers.size() + (last - first) >= MAX_HOSTS) {
                throw tooMany();
            }
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    private static IllegalArgumentException tooLong() {
        return new IllegalArgumentException("a host's name has at most " + MAX_NAME_CHARS + " characters");
    }
}
