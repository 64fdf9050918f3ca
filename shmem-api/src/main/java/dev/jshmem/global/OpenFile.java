package dev.jshmem.global;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * A file whose reads and writes are whole, and keep the thread's interrupt flag. An interrupt would close a
 * {@code FileChannel}, but leaves an asynchronous channel alone.
 */
final class OpenFile implements AutoCloseable {
    private final AsynchronousFileChannel channel;

    OpenFile(Path path, Set<OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        channel = AsynchronousFileChannel.open(path, options, null, attributes);
    }

    long size() throws IOException {
        return channel.size();
    }

    void read(ByteBuffer destination, long position) throws IOException {
        for (long at = position; destination.hasRemaining(); ) {
            int read = await(channel.read(destination, at));
            if (read < 0) {
                throw new EOFException("it was cut short at byte " + at + " while it was read. Load it again");
            }
            at += read;
        }
    }

    void write(ByteBuffer source, long position) throws IOException {
        for (long at = position; source.hasRemaining(); ) {
            at += await(channel.write(source, at));
        }
    }

    void force() throws IOException {
        channel.force(true);
    }

    /** Holds a lock until {@link #close()}. False if another holds it, or the file system has no locks. */
    boolean tryLock() {
        try {
            // A byte past any data, since on some file systems a lock keeps other members from writing what it covers.
            return channel.tryLock(Long.MAX_VALUE - 1, 1, false) != null;
        } catch (IOException | OverlappingFileLockException _) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static int await(Future<Integer> transfer) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return transfer.get();
                } catch (InterruptedException _) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
