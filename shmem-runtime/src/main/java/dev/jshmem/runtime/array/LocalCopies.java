package dev.jshmem.runtime.array;

import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;

/** Fills and copies ranges of this PE's own copy of an array. */
final class LocalCopies {
    private LocalCopies() {}

    /** Writes the first element, then doubles what is filled, up to a size that stays in the cache. */
    static void fill(AbstractArray<?> array, long bits) {
        array.checkLocallyWritable("fill");
        long address = array.touchLocal("fill", 0, array.length, true);
        long bytes = array.bytes();
        array.enter("fill");
        try {
            if (bytes > 0) {
                Memory.set(array.width, address, bits);
            }
            for (long done = array.width, piece; done < bytes; done += piece) {
                piece = Math.min(Math.min(done, 16 << 10), bytes - done);
                Memory.copy(address, address + done, piece);
            }
        } finally {
            array.exit();
        }
    }

    static int javaLength(AbstractArray<?> array) {
        array.checkLive("toArray");
        if (array.length > Integer.MAX_VALUE - 8) {
            throw array.owner.mistakes.state(
                    "toArray", array.contents() + " do not fit in a Java array. Use slice() or copyTo().");
        }
        return (int) array.length;
    }

    static void copyIn(TransferringArray<?> array, long index, Object source, int sourceLength, int start, int count) {
        array.checkLocallyWritable("copyFrom");
        long from = array.arrayOffset("copyFrom", sourceLength, start, count);
        long to = array.touchLocal("copyFrom", index, count, true);
        array.enter("copyFrom");
        try {
            Buffers.read(source, from, to, (long) count * array.width);
        } finally {
            array.exit();
        }
    }

    static void copyOut(
            TransferringArray<?> array, long index, Object destination, int destinationLength, int start, int count) {
        long to = array.arrayOffset("copyTo", destinationLength, start, count);
        long from = array.touchLocal("copyTo", index, count, false);
        array.enter("copyTo");
        try {
            Buffers.write(from, destination, to, (long) count * array.width);
        } finally {
            array.exit();
        }
    }
}
