package dev.jshmem.oshrun.hosts;

import dev.jshmem.mca.TextFile;
import java.util.function.BiConsumer;

/** Takes the comments out of one hostfile's or rankfile's lines. Open MPI has those of the shell and both of C's. */
final class Comments {
    private boolean open;

    private Comments() {}

    /**
     * Passes on what is left of each line, unless that is nothing.
     *
     * @param action throws an {@code IllegalArgumentException} to refuse its line
     * @throws IllegalArgumentException with the whole message for the user
     */
    static void forEachEntry(String path, String kind, BiConsumer<String, TextFile.Line> action) {
        Comments comments = new Comments();
        for (TextFile.Line line : TextFile.read(path, kind)) {
            String entry = comments.strip(line.text());
            try {
                if (!entry.isEmpty()) {
                    action.accept(entry, line);
                }
            } catch (IllegalArgumentException e) {
                throw line.refuse(e.getMessage() + ".");
            }
        }
        comments.requireClosed(path);
    }

    private String strip(String line) {
        StringBuilder kept = new StringBuilder();
        for (int at = 0; at < line.length(); at++) {
            if (line.startsWith(open ? "*/" : "/*", at)) {
                open = !open;
                kept.append(' ');
                at++;
            } else if (!open && (line.charAt(at) == '#' || line.startsWith("//", at))) {
                break;
            } else if (!open) {
                kept.append(line.charAt(at));
            }
        }
        return TextFile.tidy(kept.toString());
    }

    /** For the end of the file. Otherwise the rest of its lines would be lost without a word. */
    private void requireClosed(String path) {
        if (open) {
            throw new IllegalArgumentException(path + " ends inside a comment. Close that with */.");
        }
    }
}
