package dev.jshmem.runtime.array;

import static dev.jshmem.linux.Memory.ADDRESS_BITS;

import dev.jshmem.ByteViews;
import dev.jshmem.Context;
import dev.jshmem.Protection;
import dev.jshmem.ProtectionException;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricFloats;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.SymmetricShorts;
import dev.jshmem.Team;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.access.Access;
import dev.jshmem.runtime.access.RuntimeContext;
import dev.jshmem.runtime.access.Targets;
import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.collective.Operand;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.runtime.memory.Allocations;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.progress.Condition;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Traffic;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a symmetric array is, whatever its element type: its shape, its lifetime, and the checks on every access. */
public abstract class AbstractArray<A extends SymmetricArray<A>>
        implements SymmetricArray<A>, ByteViews, Operand, Condition {
    final PeState owner;
    final ArrayFactory factory;
    public final View view;
    public final ElementType type;
    public final int width;
    final SymmetricAllocation allocation;
    final RuntimeContext context;
    final Targets targets;
    final Access access;

    /** Of this PE's copy in the region, in bytes. */
    final long offset;

    public final long length;
    public final long localAddress;

    /** The length if the elements are aligned and in the heap. Else 0, so that no access takes the direct path. */
    final long directLength;

    /** The program's segment if this is exposed memory, which must be accessed through it or after {@link #enter}. */
    final @Nullable MemorySegment exposed;

    /** Kept, so that a loop may ask for it at each turn. Threads that race make equal ones. */
    private @Nullable MemorySegment ownSegment;

    AbstractArray(ArrayFactory factory, View view, ElementType type) {
        this.factory = factory;
        this.view = view;
        this.type = type;
        width = type.width();
        allocation = view.allocation();
        context = view.context();
        targets = view.targets();
        access = context.access;
        owner = context.pe;
        offset = view.offset();
        length = view.bytes() / width;
        localAddress = allocation.region.localAddress(offset);
        directLength = allocation.region.isHeap() && offset % width == 0 ? length : 0;
        exposed = allocation.region.isHeap() ? null : allocation.region.localBuffer();
    }

    /** Checks that an array is this PE's and alive. */
    public static AbstractArray<?> usable(PeState pe, String operation, SymmetricArray<?> array) {
        if (!(Objects.requireNonNull(array, "array") instanceof AbstractArray<?> own) || !own.owner.equals(pe)) {
            throw pe.mistakes.foreign(operation, "array");
        }
        own.checkLive(operation);
        return own;
    }

    /** The same for an argument of a collective, which every member of {@code team} must have a copy of. */
    public static AbstractArray<?> operand(Members team, String operation, SymmetricArray<?> array) {
        AbstractArray<?> own = usable(team.pe, operation, array);
        Members holders = own.allocation.members;
        int outsider = holders.equals(team) ? -1 : holders.firstOutsider(team);
        if (outsider >= 0) {
            throw own.noCopy(operation, outsider, "Pass an array of a team that includes all members of " + team + ".");
        }
        return own;
    }

    abstract A create(View other);

    /**
     * The direct path: the address of an element that can be loaded and stored from here. It is negative if the element is
     * not mapped or a check fails, and the caller then takes the checked path. A tool that only counts is told here.
     */
    final long direct(Traffic kind, long index, int elementWidth, int pe) {
        long address = address(targets.bases, index, elementWidth, pe);
        return address >= 0 ? address : counted(kind, index, elementWidth, pe);
    }

    /** As {@link #direct}, but negative whenever a tool is on, and no tool is told. */
    final long unobserved(long index, int pe) {
        return address(targets.bases, index, width, pe);
    }

    private long counted(Traffic kind, long index, int elementWidth, int pe) {
        long address = address(targets.countedBases, index, elementWidth, pe);
        if (address >= 0) {
            allocation.counter.count(kind, targets.members.worldPes[pe], elementWidth, Listener.DIRECT);
        }
        return address;
    }

    /** Each instruction counts: the fewer an atomic takes, the more of their cache misses a CPU overlaps. */
    private long address(long[] bases, long index, int elementWidth, int pe) {
        if (pe >= 0 && pe < bases.length && Long.compareUnsigned(index, directLength & allocation.liveMask) < 0) {
            long base = bases[pe];
            return base == 0 ? -1 : (base + offset + index * elementWidth) & (ADDRESS_BITS & -elementWidth);
        }
        return -1;
    }

    /** Whether an element is alive, aligned, in the heap and on a member, and so needs no other check. */
    final boolean isPlainlyValid(long index, int pe) {
        return pe >= 0
                && pe < targets.bases.length
                && targets.allHaveCopies
                && Long.compareUnsigned(index, directLength & allocation.liveMask) < 0;
    }

    /** The address of an element of this PE's copy. The JIT lifts {@code checkIndex} out of a loop, but no comparison. */
    final long local(String operation, long index, int elementWidth) {
        try {
            long checked = Objects.checkIndex(index, length & allocation.liveMask & ADDRESS_BITS);
            return (localAddress & ADDRESS_BITS) + checked * elementWidth;
        } catch (IndexOutOfBoundsException outside) {
            throw refusal(operation, index);
        }
    }

    /** It never returns. A call that might would keep every check inside a loop, once any access has failed. */
    private AssertionError refusal(String operation, long index) {
        localRange(operation, index, 1);
        return new AssertionError();
    }

    /** Loads an element of this PE's copy, with acquire. The caller has checked the index and the alignment. */
    final long loadLocal(String operation, long index) {
        if (exposed == null) {
            return Memory.getAcquire(width, localAddress + index * width);
        }
        enter(operation);
        try {
            return Memory.getAcquire(width, localAddress + index * width);
        } finally {
            exit();
        }
    }

    /** Keeps exposed memory from being freed by a close of its arena, until {@link #exit()}. */
    final void enter(String operation) {
        allocation.region.enter(owner.number, operation);
    }

    final void exit() {
        allocation.region.exit();
    }

    /** The address of a range of this PE's copy. */
    final long localRange(String operation, long index, long count) {
        checkLive(operation);
        if (index < 0 || count < 0 || count > length - index) {
            throw owner.mistakes.outside(operation, allocation.called("the symmetric array"), index, count, length);
        }
        return localAddress + index * width;
    }

    /** As {@link #localRange}, for a range that is about to be read or written. */
    final long touchLocal(String operation, long index, long count, boolean write) {
        long address = localRange(operation, index, count);
        access.touchLocal(operation, view, index, count, write);
        return address;
    }

    /** Checks a one-sided access, and returns the target's number in the world. */
    final int target(String operation, long index, long count, int pe, Protection needed) {
        checkLive(operation);
        int target = targets.members.worldPe(operation, pe);
        checkAccess(operation, index, count, target, needed);
        return target;
    }

    final void checkAccess(String operation, long index, long count, int worldPe, Protection needed) {
        long available = lengthOn(withCopy(operation, worldPe));
        if (index < 0 || count < 0 || count > available - index) {
            throw owner.mistakes.outside(
                    operation, allocation.called("the array") + " on PE " + worldPe, index, count, available);
        }
        if (!allocation.region.protection(worldPe).allows(needed)) {
            throw forbidden(operation, worldPe, needed);
        }
    }

    public final void checkWritable(String operation, long count, int worldPe) {
        checkAccess(operation, 0, count, worldPe, Protection.WRITE);
    }

    /** A store to a read-only mapping would crash the JVM. */
    final void checkLocallyWritable(String operation) {
        if (allocation.readOnly) {
            checkLive(operation);
            throw new ProtectionException(owner.mistakes.message(
                    operation,
                    "this PE exposed " + allocation.region + " from a read-only segment. Expose a writable one."));
        }
    }

    final void checkAligned(String operation, int worldPe) {
        if (!view.isAligned(worldPe)) {
            throw owner.mistakes.argument(
                    operation,
                    (allocation.name == null ? "the elements" : allocation.called("the elements of")) + " on PE "
                            + worldPe + " are not aligned to " + width
                            + " bytes, so they cannot be accessed indivisibly. Start the memory or the slice at a multiple of "
                            + width + ".");
        }
    }

    final void checkLive(String operation) {
        if (!allocation.isLive() || !context.isOpen()) {
            context.checkOpen(operation);
            if (!allocation.isFreed()) {
                throw allocation.region.closedEarly(owner.number, operation);
            }
            throw owner.mistakes.state(
                    operation,
                    allocation.called("the array")
                            + " has been freed or reallocated. Its views and segments ended with it.");
        }
    }

    public final long bytes() {
        return length * width;
    }

    /** For messages: what this array holds, such as "3 longs", after its name if it has one. */
    public final String contents() {
        String name = allocation.name;
        return name == null ? type.count(length) : '"' + name + "\" (" + type.count(length) + ")";
    }

    @Override
    public final long place() {
        return Allocations.place(allocation, offset);
    }

    @Override
    public final long length() {
        return length;
    }

    @Override
    public final long length(int pe) {
        checkLive("length");
        return lengthOn(withCopy("length", targets.members.worldPe("length", pe)));
    }

    @Override
    public final A slice(long index, long sliceLength) {
        localRange("slice", index, sliceLength);
        return create(view.slice(index, sliceLength));
    }

    @Override
    public final A with(Context other) {
        checkLive("with");
        if (!(Objects.requireNonNull(other, "context") instanceof RuntimeContext own) || !own.pe.equals(owner)) {
            throw owner.mistakes.foreign("with", "context");
        }
        own.checkOpen("with");
        return create(view.alias(own.targets(allocation), type));
    }

    @Override
    @SuppressWarnings("unchecked") // A is the interface that the subclass implements
    public final A named(String name) {
        checkLive("named");
        factory.allocations.name(allocation, owner.mistakes.checkName("named", name));
        return (A) this;
    }

    @Override
    public final A reallocate(long newLength) {
        checkOwner("reallocate");
        if (!allocation.region.isHeap()) {
            throw owner.mistakes.state(
                    "reallocate",
                    allocation.called("exposed memory")
                            + " belongs to the program. Free it, and expose a larger segment.");
        }
        SymmetricAllocation resized = factory.allocations.reallocate(allocation, type, newLength);
        String name = allocation.name;
        if (name != null) {
            factory.allocations.name(resized, name);
        }
        return create(View.owning(resized, context, type));
    }

    @Override
    public final void free() {
        checkOwner("free");
        factory.allocations.free(allocation);
    }

    @Override
    public final MemorySegment segment() {
        checkLive("segment");
        MemorySegment segment = ownSegment;
        if (segment == null) {
            segment = allocation.segment(localAddress, bytes());
            segment = allocation.readOnly ? segment.asReadOnly() : segment;
            access.handOutSegment(view, owner.number, localAddress);
            ownSegment = segment;
        }
        return segment;
    }

    @Override
    public final Optional<MemorySegment> segment(int pe) {
        checkLive("segment");
        return segmentOn(targets.members.worldPe("segment", pe));
    }

    @Override
    public final Optional<MemorySegment> segment(Team team, int pe) {
        checkLive("segment");
        return segmentOn(Members.of(owner, "segment", team).worldPe("segment", pe));
    }

    private Optional<MemorySegment> segmentOn(int target) {
        if (withCopy("segment", target) == owner.number) {
            return Optional.of(segment());
        }
        long base = allocation.region.isHeap() ? owner.spml.routes().mappedHeap(target) : 0;
        if (base == 0) {
            return Optional.empty();
        }
        long address = base + view.offsetOn(target, 0);
        access.handOutSegment(view, target, address);
        return Optional.of(allocation.segment(address, bytes()));
    }

    @Override
    public final boolean isAccessible(int pe) {
        return allocation.isLive()
                && context.isOpen()
                && pe >= 0
                && pe < targets.members.size()
                && allocation.members.includes(targets.members.worldPes[pe]);
    }

    @Override
    public final SymmetricShorts asShorts() {
        return RuntimeShorts.of(factory, reinterpreted("asShorts", ElementType.SHORT));
    }

    @Override
    public final SymmetricInts asInts() {
        return RuntimeInts.of(factory, reinterpreted("asInts", ElementType.INT));
    }

    @Override
    public final SymmetricLongs asLongs() {
        return RuntimeLongs.of(factory, reinterpreted("asLongs", ElementType.LONG));
    }

    @Override
    public final SymmetricFloats asFloats() {
        return RuntimeFloats.of(factory, reinterpreted("asFloats", ElementType.FLOAT));
    }

    @Override
    public final SymmetricDoubles asDoubles() {
        return RuntimeDoubles.of(factory, reinterpreted("asDoubles", ElementType.DOUBLE));
    }

    @Override
    public final Object buffer() {
        return Memory.ALL;
    }

    @Override
    public final long bufferOffset() {
        return localAddress;
    }

    @Override
    public final boolean isMappable() {
        return allocation.region.isHeap();
    }

    @Override
    public final Region region() {
        return allocation.region;
    }

    @Override
    public final long offsetOn(int member, int worldPe) {
        return view.offsetOn(worldPe, 0);
    }

    @Override
    public final boolean isMet(long subject, long bits) {
        return Waits.isMet(this, subject, bits);
    }

    /** Reading exposed memory may throw. */
    @Override
    public final boolean isPassive() {
        return exposed == null;
    }

    @Override
    public final String describeWait(long subject, long bits) {
        return "element " + Waits.indexOf(subject) + " of " + this + " to be written";
    }

    @Override
    public final String toString() {
        return contents() + " at offset 0x" + Long.toHexString(offset) + " of " + allocation.region;
    }

    /** Returns {@code worldPe}, if that has a copy. */
    private int withCopy(String operation, int worldPe) {
        if (!allocation.members.includes(worldPe)) {
            throw noCopy(operation, worldPe, "Name a member of that team.");
        }
        return worldPe;
    }

    private IllegalArgumentException noCopy(String operation, int worldPe, String remedy) {
        return owner.mistakes.argument(
                operation,
                "PE " + worldPe + " has no copy of " + allocation.called("the array") + ", which belongs to "
                        + allocation.members + ". " + remedy);
    }

    private long lengthOn(int worldPe) {
        if (allocation.region.isHeap()) {
            return length;
        }
        long there = Math.max(0, allocation.region.length(worldPe) - offset) / width;
        return view.kind() == View.Kind.SLICE ? Math.min(length, there) : there;
    }

    private View reinterpreted(String operation, ElementType as) {
        checkLive(operation);
        return view.alias(targets, as);
    }

    private void checkOwner(String operation) {
        if (allocation.isFreed() || !context.isOpen()) { // exposed memory can be freed after its arena was closed
            checkLive(operation);
        }
        if (view.kind() != View.Kind.OWNER) {
            throw owner.mistakes.state(
                    operation,
                    allocation.called("this array") + " is a view. Call it on the array that was allocated.");
        }
    }

    private ProtectionException forbidden(String operation, int worldPe, Protection needed) {
        return new ProtectionException(owner.mistakes.message(
                operation,
                "PE " + worldPe + " has exposed " + allocation.region + " as " + allocation.region.protection(worldPe)
                        + ", and this needs " + needed + ". Expose it with a protection that allows that."));
    }
}
