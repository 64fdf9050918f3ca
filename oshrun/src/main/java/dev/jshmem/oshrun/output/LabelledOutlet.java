package dev.jshmem.oshrun.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes one stream of one PE to the launcher's, to a file or to both, with a label before each line as Open MPI does. */
final class LabelledOutlet implements Outlet {
    /** Short lines grow many times over with their labels, so they go out in batches. */
    private static final int BATCH_BYTES = 64 << 10;

    private final String label;
    private final @Nullable DateTimeFormatter clock;
    private final @Nullable LineSink sink;
    private final @Nullable OutputStream file;
    private boolean atLineStart = true;

    LabelledOutlet(String label, boolean stamped, @Nullable LineSink sink, @Nullable OutputStream file) {
        this.label = label;
        this.sink = sink;
        this.file = file;
        clock = stamped ? DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.ROOT) : null;
    }

    @Override
    public void write(byte[] bytes, int length) throws IOException {
        if (label.isEmpty()) {
            emit(bytes, length);
            return;
        }
        String time = clock == null ? "" : clock.format(LocalDateTime.now(ZoneId.systemDefault()));
        byte[] prefix = (time + label).getBytes(UTF_8);
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        for (int start = 0, end; start < length; start = end) {
            end = start;
            do {
                end++;
            } while (end < length && bytes[end - 1] != '\n');
            if (atLineStart) {
                batch.writeBytes(prefix);
            }
            batch.write(bytes, start, end - start);
            atLineStart = bytes[end - 1] == '\n';
            if (end == length || batch.size() >= BATCH_BYTES) {
                emit(batch.toByteArray(), batch.size());
                batch.reset();
            }
        }
    }

    private void emit(byte[] bytes, int length) throws IOException {
        if (file != null) {
            file.write(bytes, 0, length);
        }
        if (sink != null) {
            sink.write(this, bytes, length);
        }
    }
}
