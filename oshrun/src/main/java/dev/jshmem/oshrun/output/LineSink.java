package dev.jshmem.oshrun.output;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** One of the launcher's standard streams, which many PEs write to. */
final class LineSink {
    private final OutputStream out;
    private final Object lock;
    private @Nullable Object unfinishedLineOwner;

    /** Standard output and error share a lock if they lead to one file, so that their lines do not mix. */
    LineSink(OutputStream out, Object lock) {
        this.out = out;
        this.lock = lock;
    }

    /** Writes at least one byte. If another writer's line is unfinished, it is ended first and not continued. */
    void write(Object writer, byte[] bytes, int length) throws IOException {
        synchronized (lock) {
            if (unfinishedLineOwner != null && !unfinishedLineOwner.equals(writer)) {
                out.write('\n');
            }
            out.write(bytes, 0, length);
            unfinishedLineOwner = bytes[length - 1] == '\n' ? null : writer;
        }
    }
}
