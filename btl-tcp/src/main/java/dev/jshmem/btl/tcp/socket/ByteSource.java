package dev.jshmem.btl.tcp.socket;

import dev.jshmem.btl.LocalBuffer;

/** The receiving half of a non-blocking stream. */
public interface ByteSource {
    /** Returns the count of bytes read, 0 at the end of the stream, or the negated errno. */
    long read(long address, long bytes);

    /** As the other form. If the buffer fails, it keeps the cause, and nothing is taken from the stream. */
    long read(LocalBuffer into, long position, long bytes);
}
