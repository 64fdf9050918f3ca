package dev.jshmem.tools.check.watch;

import java.util.concurrent.atomic.AtomicInteger;

/** The loads, or the stores, of one width to one memory. */
public final class Watch {
    private static final AtomicInteger SERIALS = new AtomicInteger();

    public final WatchedMemory memory;
    public final boolean write;
    public final String operation;
    final int shift;
    final int serial = SERIALS.incrementAndGet();

    Watch(WatchedMemory memory, int shift, boolean write, String operation) {
        this.memory = memory;
        this.shift = shift;
        this.write = write;
        this.operation = operation;
    }

    public int width() {
        return 1 << shift;
    }

    void log(ProgramThread thread, int location, long offset, long bytes) {
        AccessLog log = memory.employer.log();
        if (log != null) {
            log.accessed(thread, this, location, offset, bytes);
        }
    }
}
