package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.element.ElementType;
import java.util.Locale;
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
    long what;
    long count;
    long where;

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

    void set(long newWhat, long newCount, long newWhere) {
        what = newWhat;
        count = newCount;
        where = newWhere;
    }

    boolean differs(long otherWhat, long otherCount, long otherWhere) {
        return what != otherWhat || count != otherCount || where != otherWhere;
    }

    /** All three words as one. */
    long digest() {
        return hash(hash(what, count), where);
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
        int type = (int) what >> 8 & 0xff;
        int op = (int) what >> 16 & 0xff;
        StringBuilder text = new StringBuilder(call == Call.BARRIER ? "barrier or sync" : call.method());
        if (op != 0) {
            text.append('(').append(Reduction.values()[op - 1]).append(')');
        }
        if (call == Call.COLLECT || call == Call.ALLTOALLV) {
            text.append(" of ")
                    .append(ElementType.values()[type - 1].name().toLowerCase(Locale.ROOT))
                    .append('s');
        } else if (type != 0) {
            text.append(" of ").append(ElementType.values()[type - 1].count(count));
        } else if (call == Call.SPLIT_STRIDED || call == Call.SPLIT_2D) {
            text.append(" with size ").append(count);
        }
        return call == Call.BROADCAST ? text + " from root " + root(what) : text.toString();
    }
}
