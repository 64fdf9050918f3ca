package dev.jshmem.oshrun.hosts;

import dev.jshmem.mca.TextFile;

/** Takes the comments out of one hostfile's or rankfile's lines. Open MPI has those of the shell and both of C's. */
final class Comments {
    private boolean open;

    String strip(String line) {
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
    void requireClosed(String path) {
        if (open) {
            throw new IllegalArgumentException(path + " ends inside a comment. Close that with */.");
        }
    }
}
