package dev.jshmem.tool;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A nonblocking collective, and the arguments that belong to it until the program learns that it is complete.
 *
 * @param quiets whether it completes what the default context had started before it
 * @param read the symmetric memory that it only reads
 * @param written the symmetric memory that it writes
 * @param buffer its Java array
 * @param writesBuffer whether it writes that array, and not only reads it
 */
public record Nonblocking(
        Blocking.Collective call,
        boolean quiets,
        @Nullable Span read,
        @Nullable Span written,
        @Nullable MemorySegment buffer,
        boolean writesBuffer) {}
