package dev.jshmem.suite.jobs;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** A mapped temporary file that can lose its pages. Cutting it short has the same effect as a full disk. */
final class MappedFile implements AutoCloseable {
    final MemorySegment memory;
    private final FileChannel channel;

    MappedFile(long bytes) throws IOException {
        channel = FileChannel.open(Files.createTempFile("jshmem-suite", ".bin"), READ, WRITE, DELETE_ON_CLOSE);
        memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, Arena.ofAuto());
    }

    void cutTo(long bytes) throws IOException {
        channel.truncate(bytes);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
