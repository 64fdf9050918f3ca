package dev.jshmem.runtime.team;

import dev.jshmem.Reduction;
import dev.jshmem.SymmetricArray;
import dev.jshmem.runtime.array.AbstractArray;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.element.ElementType;
import java.util.Objects;

/** The checks on the arguments of a team's collectives, which their blocking and nonblocking forms share. */
final class ArgumentChecks {
    private final Members members;
    private final PeState pe;
    private final int[] worldPes;
    private final int me;

    ArgumentChecks(Members members) {
        this.members = members;
        pe = members.pe;
        worldPes = members.worldPes;
        me = members.me;
    }

    /** Returns how many elements each member receives. */
    long fcollect(String operation, AbstractArray<?> to, AbstractArray<?> from) {
        long total = pe.mistakes.span(operation, Math.max(1, from.length), from.length, worldPes.length);
        checkRoom(operation, to, total, from, from.length);
        return total;
    }

    void alltoall(String operation, AbstractArray<?> to, AbstractArray<?> from) {
        if (from.length % worldPes.length != 0) {
            throw pe.mistakes.argument(
                    operation,
                    "the source's length is " + from.length + ". It holds one block per member, so pass a multiple of "
                            + worldPes.length + ".");
        }
        checkRoom(operation, to, from.length, from, from.length);
    }

    /** For a reduction, a scan or a broadcast, which may be in place. */
    void combine(String operation, AbstractArray<?> to, AbstractArray<?> from) {
        checkRoom(operation, to, from.length, from, to.localAddress == from.localAddress ? 0 : from.length);
    }

    /** Checks the root or the operator, and returns the first word of the signature. */
    long what(String operation, Call call, Reduction op, ElementType type, long count, int root) {
        if (call == Call.BROADCAST) {
            if (root < 0 || root >= worldPes.length) {
                throw pe.mistakes.noSuchPe(operation, root, worldPes.length);
            }
            return Signature.what(call, type, null, root);
        }
        boolean complex = Objects.requireNonNull(op, "op") == Reduction.COMPLEX_SUM || op == Reduction.COMPLEX_PROD;
        if (!type.supports(op) || (complex && count % 2 != 0)) {
            throw pe.mistakes.argument(
                    operation,
                    op + " does not apply to " + type.count(count) + ". "
                            + (complex ? "Pass an even number of floats or doubles." : "Use it on an integer type."));
        }
        return Signature.what(call, type, op, 0);
    }

    AbstractArray<?> source(String operation, SymmetricArray<?> array) {
        members.checkOpen(operation);
        return AbstractArray.operand(members, operation, array);
    }

    AbstractArray<?> destination(String operation, SymmetricArray<?> array, AbstractArray<?> source) {
        AbstractArray<?> destination = source(operation, array);
        if (destination.type != source.type) {
            throw pe.mistakes.argument(
                    operation,
                    "the destination holds " + destination.contents() + " and the source " + source.contents()
                            + ". Pass arrays of one type.");
        }

        return destination;
    }

    /** Checks that every member's destination takes {@code count} elements, apart from the source's that are used. */
    void checkRoom(
            String operation, AbstractArray<?> destination, long count, AbstractArray<?> source, long sourceCount) {
        checkRoomOn(operation, destination, count, me);
        if (!destination.isMappable()) { // only exposed memory differs between members
            for (int member = 0; member < worldPes.length; member++) {
                checkRoomOn(operation, destination, count, member);
            }
        }
        checkApart(operation, destination, count, source, sourceCount);
    }

    void checkRoomOn(String operation, AbstractArray<?> destination, long count, int member) {
        destination.checkWritable(operation, count, worldPes[member]);
    }

    void checkApart(
            String operation, AbstractArray<?> destination, long count, AbstractArray<?> source, long sourceCount) {
        long start = Math.max(destination.localAddress, source.localAddress);
        if (start
                < Math.min(
                        destination.localAddress + count * source.width,
                        source.localAddress + sourceCount * source.width)) {
            throw pe.mistakes.argument(
                    operation,
                    "the destination overlaps the source. Use separate arrays; a"
                            + " reduction, scan or broadcast may also be given the very same one twice.");
        }
    }
}
