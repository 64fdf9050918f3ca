package dev.jshmem.oshrun.program;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * 64 bits from two CRCs with different polynomials. They tell a user's own files apart, which needs no defence against
 * forgery, and a cryptographic digest would add tens of milliseconds to each start.
 */
final class Checksum {
    private final CRC32 high = new CRC32();
    private final CRC32C low = new CRC32C();

    static long of(byte[] bytes, int count) {
        Checksum checksum = new Checksum();
        checksum.add(bytes, count);
        return checksum.value();
    }

    void add(byte[] bytes) {
        add(bytes, bytes.length);
    }

    void add(byte[] bytes, int count) {
        high.update(bytes, 0, count);
        low.update(bytes, 0, count);
    }

    long value() {
        return high.getValue() << Integer.SIZE | low.getValue();
    }
}
