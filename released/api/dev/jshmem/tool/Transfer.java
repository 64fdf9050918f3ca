package dev.jshmem.tool;

import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

public record Transfer(
        String operation,
        Kind kind,
        int context,
        int pe,
        Span remote,
        OptionalLong value,
        boolean nonblocking,
        Span localArray,
        MemorySegment localBuffer,
        boolean waits,
        Transfer signal) {
    public enum Kind {
        PUT,
        GET,
        ATOMIC_READ,
        ATOMIC_SET,
        ATOMIC_UPDATE,
        ATOMIC_FETCH_UPDATE;

        public Traffic traffic() {
            throw null;
        }
    }
}
