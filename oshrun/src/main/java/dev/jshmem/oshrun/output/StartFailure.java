package dev.jshmem.oshrun.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps back what a JVM prints when it fails before init, and so before the library can tell of it: an uncaught
 * exception, a missing class, a compile error. Every PE would print the same, and the job's last message says it once.
 * If the PE lives on, or the message is about something else, the text goes out after all.
 */
public final class StartFailure implements Outlet {
    /** Such a complaint is looked for in this much of the stream, and kept up to this length. */
    private static final int LIMIT_BYTES = 64 << 10;

    private static final long PATIENCE_NANOS = 10_000_000_000L;

    /** Apart, so that a job without errors loads no regular expression. */
    private static final class Known {
        static final Pattern COMPLAINT = Pattern.compile(
                "^(Exception in thread \"main\" |Unrecognized (VM )?option|.*\\.java:\\d+: error: "
                        + "|Error: (Could not (find|create)|Main method|Unable to (access|initialize)|LinkageError))",
                Pattern.MULTILINE | Pattern.UNIX_LINES);
    }

    private final Outlet next;

    /** Guards what is kept, and is never held during a write, which a slow reader may block. */
    private final Object lock = new Object();

    private final ByteArrayOutputStream kept = new ByteArrayOutputStream(0);
    private long keptSinceNanos;
    private boolean claimed;
    private long seenBytes;

    /** @param active false to pass everything on at once */
    StartFailure(Outlet next, boolean active) {
        this.next = next;
        seenBytes = active ? 0 : LIMIT_BYTES;
    }

    @Override
    public synchronized void write(byte[] bytes, int length) throws IOException {
        int start = keep(bytes, length);
        seenBytes += length;
        if (start > 0) {
            next.write(bytes, start);
        } else if (kept.size() > LIMIT_BYTES) {
            release();
        }
    }

    /** Returns what is kept, for the job's last message. */
    public String claim() {
        synchronized (lock) {
            claimed = true;
            return text();
        }
    }

    public synchronized void releaseIfStale() throws IOException {
        synchronized (lock) {
            if (claimed || System.nanoTime() - keptSinceNanos < PATIENCE_NANOS) {
                return;
            }
        }
        release();
    }

    /** A PE that was ended in the middle of the same complaint has nothing to add either. */
    public synchronized void releaseUnlessIn(String message) throws IOException {
        if (!message.contains(text())) {
            release();
        }
    }

    /** Keeps what belongs to a complaint, and returns how many bytes come before that. */
    private int keep(byte[] bytes, int length) {
        synchronized (lock) {
            int start = 0;
            if (kept.size() == 0) {
                int searched = Math.clamp(LIMIT_BYTES - seenBytes, 0, length);
                Matcher complaint = Known.COMPLAINT.matcher(new String(bytes, 0, searched, ISO_8859_1));
                start = complaint.find() ? complaint.start() : length;
                keptSinceNanos = System.nanoTime();
            }
            kept.write(bytes, start, length - start);
            return start;
        }
    }

    private String text() {
        return kept.toString(UTF_8).stripTrailing();
    }

    private void release() throws IOException {
        byte[] bytes;
        synchronized (lock) {
            bytes = kept.toByteArray();
            kept.reset();
        }
        if (bytes.length > 0) {
            next.write(bytes, bytes.length);
        }
    }
}
