package dev.jshmem.runtime.access;

import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.tool.Span;
import java.util.Objects;

/**
 * Which bytes of an allocation an array stands for, and on which context and with whose PE numbers.
 *
 * @param offset of this PE's copy, in the allocation's region
 * @param bytes on this PE
 */
public record View(
        SymmetricAllocation allocation, Targets targets, long offset, long bytes, ElementType type, Kind kind) {
    public enum Kind {
        /** What the allocator returned: the only one that may free. */
        OWNER,
        /** All of the allocation, which for exposed memory is as long as each PE made it. */
        WHOLE,
        SLICE
    }

    /** {@code context} is the default one. */
    public static View owning(SymmetricAllocation allocation, RuntimeContext context, ElementType type) {
        return new View(
                allocation, context.ownerTargets(allocation), allocation.offset, allocation.bytes, type, Kind.OWNER);
    }

    /** The same bytes, on another context or as elements of another type. */
    public View alias(Targets otherTargets, ElementType otherType) {
        return new View(
                allocation, otherTargets, offset, bytes, otherType, kind == Kind.SLICE ? Kind.SLICE : Kind.WHOLE);
    }

    public View slice(long index, long length) {
        return new View(allocation, targets, offset + index * width(), length * width(), type, Kind.SLICE);
    }

    /** Of an element, in bytes. */
    public int width() {
        return type.width();
    }

    public Region region() {
        return allocation.region;
    }

    public RuntimeContext context() {
        return targets.context;
    }

    /** An element's offset in the region of a PE that has a copy. Every offset that leaves this PE comes from here. */
    public long offsetOn(int worldPe, long index) {
        return allocation.offsetOn(worldPe) + offsetInBlock(index);
    }

    /** Blocks of the heap start on cache lines, so this PE's offset answers for the others' too. */
    public boolean isAligned(int worldPe) {
        return allocation.region.isAligned(worldPe, offset, width());
    }

    /** For tools: {@code count} consecutive elements. */
    public Span span(long index, long count) {
        return span(index, count, count, 1);
    }

    /** For tools: {@code runs} runs of {@code run} elements, whose starts are {@code stride} elements apart. */
    public Span span(long index, long run, long stride, long runs) {
        return new Span(
                Objects.requireNonNull(allocation.block),
                offsetInBlock(index),
                run * width(),
                stride * width(),
                runs,
                width());
    }

    private long offsetInBlock(long index) {
        return offset - allocation.offset + index * width();
    }
}
