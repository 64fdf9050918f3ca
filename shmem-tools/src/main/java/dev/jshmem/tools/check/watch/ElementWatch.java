package dev.jshmem.tools.check.watch;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Is told of each {@code getLocal}, or each {@code setLocal}, on one block, with the element's offset. */
public final class ElementWatch implements LongConsumer {
    private final Watch watch;
    private final int shift;

    /** The thread that initialized the PE, if it has marks for the whole array. */
    private final @Nullable ProgramThread first;

    private final @Nullable ArrayMarks array;

    /** Without the agent, other threads take its marks all the time, which suits only pages. */
    public ElementWatch(Watch watch, long blockBytes, ProgramThread initializer) {
        this.watch = watch;
        shift = watch.shift;
        array = ThreadRegistry.seesOrder() ? initializer.marks.addArray(watch, blockBytes >>> shift) : null;
        first = array == null ? null : initializer;
    }

    @Override
    @SuppressWarnings({"NullAway", "ReferenceEquality"}) // where first is set, so is the array
    public void accept(long offset) {
        ProgramThread thread = ThreadRegistry.current();
        int location = thread.location;
        if (thread == first && location != Locations.UNKNOWN && (offset & ((1 << shift) - 1)) == 0) {
            array.mark((int) (offset >>> shift), location);
        } else {
            markInPages(thread, offset, location);
        }
    }

    /** When its block has been freed. */
    public void end() {
        if (first != null && array != null) {
            first.marks.removeArray(array);
        }
    }

    private void markInPages(ProgramThread thread, long offset, int announced) {
        int location = announced;
        if (location == Locations.UNKNOWN) {
            location = thread.guessed(watch);
        }
        thread.marks.add(watch, offset, 1L << shift, location);
    }
}
