package dev.jshmem.tools.check.analysis;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Cell} for each byte of one PE's copy of a block. It is a radix tree in which any slot can hold the cell of
 * all bytes below it. So one element takes a few steps, and so does a long range that has been used as a whole.
 */
@SuppressWarnings("ReferenceEquality") // slots are compared by the thousand
final class Shadow {
    interface Change {
        /** The cell that replaces {@code old} on a range of bytes. */
        Cell apply(Cell old, long from, long to);
    }

    // A slot of the lowest level is a byte of a word. Every level above has 64 slots.
    private static final int WORD_SHIFT = 3;
    private static final int LEVEL_BITS = 6;

    /** A slot is null for {@link Cell#EMPTY}, a cell, or the slots of the next level. */
    private @Nullable Object[] root = new Object[1 << LEVEL_BITS];

    /** A slot of the root covers two to this power of bytes. */
    private int rootShift = WORD_SHIFT;

    private long addedBytes;

    Cell get(long offset) {
        if (offset >>> rootShift >= root.length) {
            return Cell.EMPTY;
        }
        Object slot = root;
        for (int shift = rootShift; slot instanceof Object[] slots; shift = below(shift)) {
            slot = slots[(int) (offset >>> shift) & (slots.length - 1)];
        }
        return cell(slot);
    }

    /** Visits the range in ascending order. Returns by how many bytes the tree has grown. */
    long change(long from, long to, Change change) {
        addedBytes = 0;
        while ((to - 1) >>> rootShift >= root.length) {
            Object lower = root;
            rootShift += LEVEL_BITS;
            root = split(null, rootShift);
            root[0] = lower;
        }
        change(root, rootShift, 0, from, to, change);
        return addedBytes;
    }

    /** Replaces each cell, or drops it for null. Returns the bytes of the tree that is left, or 0 if it is empty. */
    long replaceAll(Function<Cell, @Nullable Cell> replacement) {
        return replaceAll(root, replacement);
    }

    private void change(@Nullable Object[] slots, int shift, long base, long from, long to, Change change) {
        long size = 1L << shift;
        for (int i = (int) ((from - base) >>> shift), last = (int) ((to - 1 - base) >>> shift); i <= last; i++) {
            long start = base + i * size;
            boolean whole = from <= start && start + size <= to;
            Object slot = slots[i];
            if (whole && !(slot instanceof Object[])) {
                int next = i + 1;
                while (next <= last && slots[next] == slot && base + (next + 1) * size <= to) {
                    next++;
                }
                Arrays.fill(slots, i, next, change.apply(cell(slot), start, base + next * size));
                i = next - 1;
                continue;
            }
            @Nullable Object[] lower;
            if (slot instanceof Object[] present) {
                lower = present;
            } else {
                lower = split(slot, below(shift));
                slots[i] = lower;
            }
            change(lower, below(shift), start, Math.max(from, start), Math.min(to, start + size), change);
            if (whole && isUniform(lower)) {
                slots[i] = lower[0];
            }
        }
    }

    private @Nullable Object[] split(@Nullable Object cell, int shift) {
        @Nullable Object[] slots = new Object[1 << (shift == 0 ? WORD_SHIFT : LEVEL_BITS)];
        if (cell != null) {
            Arrays.fill(slots, cell);
        }
        addedBytes += Footprint.of(slots);
        return slots;
    }

    private static long replaceAll(@Nullable Object[] slots, Function<Cell, @Nullable Cell> replacement) {
        long bytes = 0;
        boolean used = false;
        for (int i = 0; i < slots.length; i++) {
            if (slots[i] instanceof Object[] lower) {
                long below = replaceAll(lower, replacement);
                bytes += below;
                slots[i] = below == 0 ? null : lower;
            } else if (slots[i] instanceof Cell cell) {
                slots[i] = replacement.apply(cell);
            }
            used |= slots[i] != null;
        }
        return used ? bytes + Footprint.of(slots) : 0;
    }

    private static boolean isUniform(@Nullable Object[] slots) {
        for (Object slot : slots) {
            if (slot != slots[0]) {
                return false;
            }
        }
        return slots[0] instanceof Cell;
    }

    private static int below(int shift) {
        return Math.max(0, shift - LEVEL_BITS);
    }

    private static Cell cell(@Nullable Object slot) {
        return slot == null ? Cell.EMPTY : (Cell) slot;
    }
}
