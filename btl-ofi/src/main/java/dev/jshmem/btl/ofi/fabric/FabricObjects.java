package dev.jshmem.btl.ofi.fabric;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Makes the library's objects, and closes them newest first. It has the calls that all objects share. */
final class FabricObjects {
    final Libfabric library;

    /** Where a call leaves the object that it has made. */
    final MemorySegment result = Arena.ofAuto().allocate(Long.BYTES, Long.BYTES);

    private final Deque<Long> open = new ArrayDeque<>();

    FabricObjects(Libfabric library) {
        this.library = library;
    }

    /** A function in one of an object's tables. */
    static MemorySegment function(Struct object, String table, StructLayout layout, String name) {
        return MemorySegment.ofAddress(object.follow(table, layout).get(name));
    }

    /** Calls a function that takes these arguments, then a place for its result, then a context. */
    Struct create(String call, StructLayout layout, MemorySegment function, long... arguments) {
        Struct object = createUnlisted(call, layout, function, arguments);
        open.push(object.address());
        return object;
    }

    /** As {@link #create}, for an object that the caller closes. */
    Struct createUnlisted(String call, StructLayout layout, MemorySegment function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = result.address();
        library.check(call, library.callWith(function, all));
        return new Struct(layout, Memory.getLong(result.address()));
    }

    int bind(Struct object, Struct other, long flags) {
        return common("bind", object.address(), other.address(), flags);
    }

    int control(Struct object, int command, long argument) {
        return common("control", object.address(), command, argument);
    }

    int close(long object) {
        return common("close", object, 0, 0);
    }

    void closeIfNewest(Struct object) {
        if (!open.isEmpty() && open.element() == object.address()) {
            closeNewest();
        }
    }

    void closeAll() {
        while (!open.isEmpty()) {
            closeNewest();
        }
    }

    private void closeNewest() {
        close(open.element());
        open.pop();
    }

    private int common(String name, long object, long first, long second) {
        MemorySegment function = function(new Struct(FabricAbi.FID, object), "ops", FabricAbi.OPS, name);
        return (int) library.callWith(function, object, first, second);
    }
}
