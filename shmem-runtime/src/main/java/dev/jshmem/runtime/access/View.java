package dev.jshmem.runtime.access;

import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.tool.Span;
import java.util.Objects;

/**
 * Which bytes of an allocation an array stands for, and on which context.
 *
 * @param offset in the allocation's region
 * @param bytes on this PE
 * @param width of an element, in bytes
 */
public record View(
        SymmetricAllocation allocation, RuntimeContext context, long offset, long bytes, int width, Kind kind) {
    public enum Kind {
        /** What the allocator returned: the only one that may free. */
        OWNER,
        /** All of the allocation, which for exposed memory is as long as each PE made it. */
        WHOLE,
        SLICE
    }

    public static View owning(SymmetricAllocation allocation, RuntimeContext context, int width) {
        return new View(allocation, context, allocation.offset, allocation.bytes, width, Kind.OWNER);
    }

    /** The same bytes, on another context or as elements of another width. */
    public View alias(RuntimeContext otherContext, int otherWidth) {
        return new View(
                allocation, otherContext, offset, bytes, otherWidth, kind == Kind.SLICE ? Kind.SLICE : Kind.WHOLE);
    }

    public View slice(long index, long length) {
        return new View(allocation, context, offsetOf(index), length * width, width, Kind.SLICE);
    }

    public Region region() {
        return allocation.region;
    }

    /** An element's offset in the region. */
    public long offsetOf(long index) {
        return offset + index * width;
    }

    public boolean isAligned(int worldPe) {
        return allocation.region.isAligned(worldPe, offset, width);
    }

    /** For tools: {@code count} consecutive elements. */
    public Span span(long index, long count) {
        return span(index, count, count, 1);
    }

    /** For tools: {@code runs} runs of {@code run} elements, whose starts are {@code stride} elements apart. */
    public Span span(long index, long run, long stride, long runs) {
        return new Span(
                Objects.requireNonNull(allocation.block),
                offsetOf(index) - allocation.offset,
                run * width,
                stride * width,
                runs,
                width);
    }
}
