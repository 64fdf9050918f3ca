package dev.jshmem.runtime.array;

import dev.jshmem.SymmetricLongs;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.element.Layouts;
import dev.jshmem.runtime.element.Typed;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An array of exposed memory, or one that a tool watches. Its local accesses take more steps. They are in a class of
 * their own, so that the JIT leaves those steps out of every loop that never meets such an array.
 */
final class GuardedLongs extends RuntimeLongs {
    /** Exposed memory must be accessed through the program's segment, whose arena may be closed. */
    private final MemorySegment memory;

    private final long start;

    // What a tool wants called for each getLocal and each setLocal, with the element's offset in its block.
    private final @Nullable LongConsumer readWatch;
    private final @Nullable LongConsumer writeWatch;
    private final long blockAddress;

    private GuardedLongs(
            ArrayFactory factory, View view, @Nullable LongConsumer readWatch, @Nullable LongConsumer writeWatch) {
        super(factory, view);
        memory = allocation.region.localBuffer();
        start = memory.address();
        this.readWatch = readWatch;
        this.writeWatch = writeWatch;
        blockAddress = allocation.region.localAddress(allocation.offset);
    }

    /** It returns the interface, or verifying the caller would load this class. */
    static SymmetricLongs of(
            ArrayFactory factory, View view, @Nullable LongConsumer readWatch, @Nullable LongConsumer writeWatch) {
        return new GuardedLongs(factory, view, readWatch, writeWatch);
    }

    @Override
    public @Typed long getLocal(long index) {
        long address = local("getLocal", index, WIDTH);
        if (readWatch != null) {
            readWatch.accept(address - blockAddress);
        }
        return exposed == null
                ? (@Typed long) PLAIN.get(Memory.ALL, address)
                : memory.get(Layouts.LONG, address - start);
    }

    @Override
    public void setLocal(long index, @Typed long value) {
        checkLocallyWritable("setLocal");
        long address = local("setLocal", index, WIDTH);
        if (writeWatch != null) {
            writeWatch.accept(address - blockAddress);
        }
        if (exposed == null) {
            PLAIN.set(Memory.ALL, address, value);
        } else {
            memory.set(Layouts.LONG, address - start, value);
        }
    }
}
