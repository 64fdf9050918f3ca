package dev.jshmem.global;

import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One member's handle on a .npy file that is being loaded. */
final class NpySource implements AutoCloseable {
    private static final int READ_BYTES = 16 << 20;
    private static final int MAX_OPENS = 5;

    private final Path path;
    private final ValueLayout element;
    private @Nullable OpenFile file;
    private long fingerprint;

    NpySource(Path path, ValueLayout element) {
        this.path = path;
        this.element = element;
    }

    NpyHeader open() throws IOException {
        OpenFile opened = openAndIdentify();
        long size = opened.size();
        byte[] start = new byte[(int) Math.min(size, NpyHeader.MAX_BYTES)];
        opened.read(ByteBuffer.wrap(start), 0);
        return NpyHeader.decode(start, size, element);
    }

    /** After {@link #open()}, it is the same on members that have the same version of the same file. */
    long fingerprint() {
        return fingerprint;
    }

    /** Fills a part with the elements from {@code start} on. */
    void read(NpyHeader header, long start, MemorySegment part) throws IOException {
        long position = header.bytes() + start * element.byteSize();
        for (long done = 0; done < part.byteSize(); done += READ_BYTES) {
            MemorySegment piece = part.asSlice(done, Math.min(READ_BYTES, part.byteSize() - done));
            Objects.requireNonNull(file).read(piece.asByteBuffer(), position + done);
            if (header.order() != element.order()) {
                long count = piece.byteSize() / element.byteSize();
                MemorySegment.copy(piece, element.withOrder(header.order()), 0, piece, element, 0, count);
            }
        }
    }

    /** It throws nothing, since the members have agreed on the outcome by now. */
    @Override
    public void close() {
        try (OpenFile _ = file) {
            file = null;
        } catch (IOException _) {
            // Nothing was written, so nothing is lost.
        }
    }

    /** Java gives attributes only by path. They are the open file's if they were the same before it was opened. */
    private OpenFile openAndIdentify() throws IOException {
        for (int attempt = 0; attempt < MAX_OPENS; attempt++) {
            fingerprint = identify();
            OpenFile opened = new OpenFile(path, Set.of(READ));
            file = opened;
            if (identify() == fingerprint) {
                return opened;
            }
            close();
        }
        throw new IOException("it keeps changing. Load it once it is written");
    }

    private long identify() throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        FileSteps.checkRegular(attributes); // opening a pipe would wait for its writer
        return Fingerprints.of(path.toRealPath() + " " + attributes.size() + " " + attributes.lastModifiedTime());
    }
}
