package dev.jshmem.tools.check.analysis;

import dev.jshmem.ShmemException;
import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.log.Traits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Words what the checker finds, prints each finding once as it is found, and keeps the names that that takes. */
public final class Reports {
    private static final int MAX_DISTINCT = 50;
    private static final int MAX_UNFREED_LISTED = 10;
    private static final int MAX_NOTES = 20;

    private static final class Allocation {
        final String description;
        final String site;
        /** What each PE has named it, in the order of their first naming. */
        final Map<Integer, String> names = new LinkedHashMap<>();
        /** The PEs that have allocated it and not yet freed it. All allocate it before any frees it. */
        int copies;

        Allocation(String description, String site) {
            this.description = description;
            this.site = site;
        }

        /** With the name that {@code pe} has given it, or else another PE's. */
        String describe(int pe) {
            return names.isEmpty()
                    ? description
                    : Reports.named(
                            names.getOrDefault(pe, names.values().iterator().next()), description);
        }
    }

    private final Map<Long, String> texts = new HashMap<>();
    private final Map<Integer, Allocation> allocations = new LinkedHashMap<>();

    /** By the places involved, so that the same lines count as one finding whatever the PEs and elements. */
    private final Map<List<String>, String> findings = new LinkedHashMap<>();

    private final Set<String> notes = new HashSet<>();
    private long count;

    public static String elements(long start, long end, int width) {
        long first = start / width;
        long last = (end - 1) / width;
        return first >= last ? "element " + first : "elements " + first + "-" + last;
    }

    public static String named(String name, String description) {
        return quoted(name) + " (" + description + ")";
    }

    /** A name must not break a report's lines, or send control codes to the terminal. */
    public static String quoted(String name) {
        return '"' + name.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?") + '"';
    }

    /** With no stack trace, which would be the checker's own and bury the report. */
    public static ShmemException failure(String report) {
        ShmemException failure = new ShmemException(report);
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }

    long count() {
        return count;
    }

    void append(int pe, int site, String piece) {
        texts.merge(Event.pair(pe, site), piece, String::concat);
    }

    String takeScratch(int pe) {
        String text = texts.remove(Event.pair(pe, Event.SCRATCH_TEXT));
        return text == null ? "" : text;
    }

    void allocated(int block, int pe, int site) {
        String description = takeScratch(pe);
        allocations.computeIfAbsent(block, _ -> new Allocation(description, text(pe, site))).copies++;
    }

    /** The name is the scratch text. */
    void named(int block, int pe) {
        String name = takeScratch(pe);
        Allocation allocation = allocations.get(block);
        if (allocation != null) { // an empty array has no record
            allocation.names.put(pe, name);
        }
    }

    void freed(int block) {
        Allocation allocation = allocations.get(block);
        if (allocation != null && --allocation.copies == 0) {
            allocations.remove(block);
        }
    }

    void race(Place place, Insertion.Race race, RecordedAccess later) {
        RecordedAccess earlier = race.earlier();
        String first = text(earlier.origin.pe, earlier.site);
        String second = text(later.origin.pe, later.site);
        List<String> key = first.compareTo(second) < 0 ? List.of(first, second) : List.of(second, first);
        if (isNew(key)) {
            add(
                    key,
                    "race on " + describe(place, race, later) + "\n" + describe(earlier, first, race)
                            + describe(later, second, race) + "  To mend it: " + Advice.of(earlier, later));
        }
    }

    void mismatch(int firstPe, int firstSite, int pe, int site) {
        List<String> key = List.of("mismatch", text(firstPe, firstSite), text(pe, site));
        if (isNew(key)) {
            add(
                    key,
                    "mismatched collective\n    PE " + firstPe + ": " + key.get(1) + "\n    PE " + pe + ": "
                            + key.get(2)
                            + "\n  To mend it: call the same collective on every member, with the same arrays, sizes, operator and root.");
        }
    }

    /** Says once what the checker cannot see. */
    void note(String text) {
        if (notes.size() < MAX_NOTES && notes.add(text)) {
            System.err.println("check: note: " + text);
        }
    }

    void noteUnfreed() {
        Map<String, Long> sites = allocations.values().stream()
                .collect(Collectors.groupingBy(
                        allocation -> allocation.site, LinkedHashMap::new, Collectors.counting()));
        sites.entrySet().stream()
                .limit(MAX_UNFREED_LISTED)
                .forEach(site -> System.err.println(
                        "check: note: " + site.getValue() + (site.getValue() == 1 ? " block " : " blocks ")
                                + site.getKey() + (site.getValue() == 1 ? " was" : " were") + " never freed"));
    }

    /** With the reports again if they go to a test, which may not show the standard error. */
    Optional<String> verdict(boolean withReports) {
        if (count == 0) {
            return Optional.empty();
        }
        List<String> lines = new ArrayList<>();
        lines.add("check: " + findings.size() + (findings.size() == 1 ? " finding" : " findings") + ", which occurred "
                + count + (count == 1 ? " time" : " times"));
        if (withReports) {
            lines.addAll(findings.values());
        }
        return Optional.of(String.join("\n", lines));
    }

    private boolean isNew(List<String> key) {
        count++;
        return findings.size() < MAX_DISTINCT && !findings.containsKey(key);
    }

    private void add(List<String> key, String report) {
        findings.put(key, report);
        System.err.println("check: " + report);
    }

    private String describe(Place place, Insertion.Race race, RecordedAccess later) {
        RecordedAccess earlier = race.earlier();
        int width =
                Math.max(earlier.is(Traits.UNTYPED) ? 0 : earlier.width, later.is(Traits.UNTYPED) ? 0 : later.width);
        String part = width == 0 ? bytes(race.from(), race.to()) : elements(race.from(), race.to(), width);
        if (place.isBuffer()) {
            return (width == 0 ? "a segment" : part + " of a Java array") + " that is the buffer of a call on PE "
                    + place.owner();
        }
        Allocation allocation = allocations.getOrDefault(place.id(), new Allocation("an array", "allocated earlier"));
        return part + " of PE " + place.owner() + "'s copy of " + allocation.describe(place.owner()) + ", "
                + allocation.site;
    }

    private static String describe(RecordedAccess access, String site, Insertion.Race race) {
        long start = access.is(Traits.OF_BURST) ? race.from() : access.start;
        long end = access.is(Traits.OF_BURST) ? race.to() : access.end;
        String part;
        if (access.is(Traits.INFERRED) || (access.is(Traits.UNTYPED) && access.is(Traits.BUFFER))) {
            part = "it";
        } else if (site.startsWith("free ")) {
            part = "all of it";
        } else {
            part = access.is(Traits.UNTYPED) ? bytes(start, end) : elements(start, end, access.width);
        }
        return "    PE " + access.origin.pe + (access.thread.isEmpty() ? "" : ", " + access.thread) + ": " + site
                + (access.is(Traits.WRITE) ? " writes " : " reads ") + part + "\n";
    }

    private static String bytes(long start, long end) {
        return end - start == 1 ? "byte " + start : "bytes " + start + "-" + (end - 1);
    }

    private String text(int pe, int site) {
        return texts.getOrDefault(Event.pair(pe, site), "an unknown call");
    }
}
