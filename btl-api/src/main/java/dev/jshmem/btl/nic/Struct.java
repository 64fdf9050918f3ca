package dev.jshmem.btl.nic;

import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** A C struct in native memory, with members by name. For set-up; hot paths keep offsets in constants. */
public record Struct(StructLayout layout, long address) {
    /** Later releases append members, and the library fills in all that it knows. */
    private static final int SPARE_BYTES = 256;

    /** A zeroed struct. */
    public static Struct allocate(StructLayout layout, Arena arena) {
        MemorySegment memory = arena.allocate(layout.byteSize() + SPARE_BYTES, Long.BYTES);
        return new Struct(layout, memory.address());
    }

    public static long offset(StructLayout layout, String member) {
        return layout.byteOffset(PathElement.groupElement(member));
    }

    /** Members narrower than 64 bits are unsigned. */
    public long get(String member) {
        int width = width(member);
        return Memory.get(width, address + offset(layout, member)) & (-1L >>> (Long.SIZE - Byte.SIZE * width));
    }

    public int getInt(String member) {
        return (int) get(member);
    }

    /** The struct that a member points to. */
    public Struct follow(String member, StructLayout target) {
        return new Struct(target, get(member));
    }

    public Struct set(String member, long value) {
        Memory.set(width(member), address + offset(layout, member), value);
        return this;
    }

    private int width(String member) {
        return (int) layout.select(PathElement.groupElement(member)).byteSize();
    }

    /** Lays out the members in use. Each has the name that C's {@code offsetof} takes, and the rest is padding. */
    public static final class Builder {
        private final String name;
        private final List<MemoryLayout> members = new ArrayList<>();
        private long end;

        public Builder(String name) {
            this.name = name;
        }

        /** Skips to the offset of the next member. */
        public Builder at(long offset) {
            if (offset != end) {
                members.add(MemoryLayout.paddingLayout(offset - end));
                end = offset;
            }
            return this;
        }

        public Builder add(ValueLayout type, String... names) {
            for (String member : names) {
                at(Memory.alignUp(end, type.byteSize()));
                members.add(type.withName(member));
                end += type.byteSize();
            }
            return this;
        }

        /** For a struct of which only the start is used. */
        public StructLayout end() {
            return size(end);
        }

        public StructLayout size(long bytes) {
            at(bytes);
            return MemoryLayout.structLayout(members.toArray(new MemoryLayout[0]))
                    .withName(name);
        }
    }
}
