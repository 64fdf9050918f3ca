package dev.jshmem.btl.ofi.fabric;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Machine;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;

/**
 * Chooses the keys of registrations, for a provider that leaves that to its user. A key is all that keeps a stranger from
 * the memory, so a wide one is random. Narrow ones are used in turn, so that a stale key finds no new region for long.
 */
final class KeyChooser {
    private final long mask;
    private final Set<Long> taken = new HashSet<>();
    private long last = random();

    /** @param keyBytes 0 if the provider does not say */
    KeyChooser(int keyBytes) {
        // The top bit of a whole word stays clear, since a key with all bits set means that there is none.
        mask = keyBytes >= Long.BYTES ? Long.MAX_VALUE : (1L << (Byte.SIZE * (keyBytes == 0 ? 2 : keyBytes))) - 1;
    }

    long take() {
        if (taken.size() > mask) {
            throw new ErrnoException("fi_mr_reg", Errno.ENOSPC);
        }
        do {
            last = (mask == Long.MAX_VALUE ? random() : last + 1) & mask;
        } while (!taken.add(last));
        return last;
    }

    void release(long key) {
        taken.remove(key);
    }

    private static long random() {
        return ByteBuffer.wrap(Machine.randomBytes(Long.BYTES)).getLong();
    }
}
