package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.element.ElementType;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The three words that describe the collective in progress, and that the members compare at every meeting.
 *
 * <pre>
 * what   the kind of call, the element type, the operator and the root
 * count  the number of elements, or the size of a split
 * where  a hash of the other arguments that must be the same on all members
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // all PEs run one release
public final class Signature {
    private static final int FIELD_BITS = 12;
    private static final long FIELD = (1 << FIELD_BITS) - 1;

    long what;
    long count;
    long where;
    private long digest = hash(hash(0, 0), 0);

    /** The first word of a call without elements. A barrier is a quiet and a sync, so those two match each other. */
    public static long what(Call call) {
        return (call == Call.SYNC ? Call.BARRIER : call).ordinal();
    }

    public static long what(Call call, ElementType type, @Nullable Reduction op, int root) {
        return call.ordinal()
                | (type.ordinal() + 1L) << 8
                | (op == null ? 0 : op.ordinal() + 1L) << 16
                | (long) root << 32;
    }

    /**
     * The third word of a call with two numbers to compare besides a place. The low bits hold a short hash of each number,
     * from which a refusal can tell which differs.
     */
    public static long where(long place, long first, long second) {
        return hash(hash(place, first), second) << (2 * FIELD_BITS)
                | (hash(first, 0) & FIELD) << FIELD_BITS
                | (hash(second, 0) & FIELD);
    }

    /** The first word of a call on values. It has a root for the tools' sake, and no element type. */
    public static long whatOfValues(Call call, int root) {
        return what(call) | (long) root << 32;
    }

    public static int root(long what) {
        return (int) (what >> 32);
    }

    public static long hash(long a, long b) {
        long mixed = (a * 0x9E3779B97F4A7C15L + b + 1) * 0xBF58476D1CE4E5B9L;
        return mixed ^ mixed >>> 29;
    }

    Call call() {
        return Call.values()[(int) what & 0xff];
    }

    /** Names the first argument that differs in another member's signature, unless that is of another kind of call. */
    Optional<String> differingArgument(Signature other) {
        if (call() != other.call()) {
            return Optional.empty();
        }
        if (typeField() != other.typeField()) {
            return Optional.of("the element type");
        }
        if (operatorField() != other.operatorField()) {
            return Optional.of("the operator");
        }
        if (root(what) != root(other.what)) {
            return Optional.of("the root");
        }
        return Optional.of(count != other.count ? countArgument() : whereArgument(other.where));
    }

    private String countArgument() {
        return switch (call()) {
            case ALLOCATE, REALLOCATE -> "the length";
            case SPLIT_STRIDED -> "the size";
            case SPLIT_2D -> "xRange";
            case CREATE_MAILBOX -> "the kind of mailbox: one is for words, and the other has a codec";
            case ALLTOALL_STRIDED -> "the count";
            default -> "the source's length";
        };
    }

    private String whereArgument(long otherWhere) {
        boolean first = ((where ^ otherWhere) >> FIELD_BITS & FIELD) != 0;
        boolean second = ((where ^ otherWhere) & FIELD) != 0;
        String destination =
                "the destination, which must start at the same index of the same symmetric array on every member";
        return switch (call()) {
            case ALLOCATE -> "the alignment";
            case CREATE_MAILBOX -> "the shape of the codec, which is its types and their order";
            case REALLOCATE -> "the array";
            case FREE -> "the array or lock";
            case SPLIT_STRIDED -> first ? "the start" : "the stride";
            case ALLTOALL_STRIDED -> first ? "the destination's stride" : second ? "the source's stride" : destination;
            default -> destination;
        };
    }

    /** The element type's ordinal plus one, or 0 for none. */
    private int typeField() {
        return (int) what >> 8 & 0xff;
    }

    /** The same for the operator. */
    private int operatorField() {
        return (int) what >> 16 & 0xff;
    }

    void set(long newWhat, long newCount, long newWhere) {
        digest = hash(hash(newWhat, newCount), newWhere);
        what = newWhat;
        count = newCount;
        where = newWhere;
    }

    boolean differs(long otherWhat, long otherCount, long otherWhere) {
        return what != otherWhat || count != otherCount || where != otherWhere;
    }

    /** All three words as one. */
    long digest() {
        return digest;
    }

    /** Reads the three words from memory. */
    static Signature at(long address) {
        Signature signature = new Signature();
        signature.set(
                Memory.getLongAcquire(address),
                Memory.getLongAcquire(address + Long.BYTES),
                Memory.getLongAcquire(address + 2 * Long.BYTES));
        return signature;
    }

    void writeTo(long address) {
        Memory.setLong(address, what);
        Memory.setLong(address + Long.BYTES, count);
        Memory.setLong(address + 2 * Long.BYTES, where);
    }

    boolean differsFrom(long address) {
        return differs(
                Memory.getLong(address),
                Memory.getLong(address + Long.BYTES),
                Memory.getLong(address + 2 * Long.BYTES));
    }

    /** Such as "reduce(SUM) of 3 longs". */
    @Override
    public String toString() {
        Call call = call();
        int type = typeField();
        int op = operatorField();
        StringBuilder text = new StringBuilder(call == Call.BARRIER ? "barrier or sync" : call.method());
        if (op != 0) {
            text.append('(').append(Reduction.values()[op - 1]).append(')');
        }
        if (call == Call.COLLECT || call == Call.ALLTOALLV) {
            text.append(" of ")
                    .append(ElementType.values()[type - 1].name().toLowerCase(Locale.ROOT))
                    .append('s');
        } else if (call.isOnValues()) {
            text.append(" of values");
        } else if (type != 0) {
            text.append(" of ").append(ElementType.values()[type - 1].count(count));
        } else if (call == Call.SPLIT_STRIDED || call == Call.SPLIT_2D) {
            text.append(" with size ").append(count);
        }
        return call == Call.BROADCAST ? text + " from root " + root(what) : text.toString();
    }
}
