package dev.jshmem.tools.diagnosis;

import java.util.List;

/** A part of the report: a title, and a bounded number of lines. */
final class Section {
    static final int MAX_LINES = 24;

    private Section() {}

    /** Empty if there are no lines. A control character, which a host's name may have, is shown as {@code ?}. */
    static String of(String title, List<String> lines) {
        if (lines.isEmpty()) {
            return "";
        }
        StringBuilder text = new StringBuilder("\n" + title + "\n");
        for (String line : lines.subList(0, Math.min(lines.size(), MAX_LINES))) {
            text.append("  ").append(line.replaceAll("\\p{Cc}", "?")).append('\n');
        }
        if (lines.size() > MAX_LINES) {
            text.append("  and " + Amounts.count(lines.size() - MAX_LINES, "more line")
                    + ". Diagnose fewer hosts to see them.\n");
        }
        return text.toString();
    }
}
