package dev.jshmem.runtime.team;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.collective.BlockLayout;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.HostGroups;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.spml.memory.ControlZone;
import java.util.Arrays;

/**
 * The control memory that this PE has for a team, and the algorithms that run in it.
 *
 * @param offset in the control zone
 */
public record TeamBlock(Members members, Collectives collectives, long offset, long bytes) {
    /** The block of the world team. It must be the first that a PE takes. */
    public static TeamBlock world(PeState pe) {
        int[] all = new int[pe.jobSize];
        for (int other = 0; other < all.length; other++) {
            all[other] = other;
        }
        return predefined(pe, all, "the world team");
    }

    /** The block of the shared team, which must be the second. */
    static TeamBlock shared(PeState pe) {
        int[] mapped = new int[pe.jobSize];
        int count = 0;
        for (int other = 0; other < mapped.length; other++) {
            if (pe.spml.routes().mappedHeap(other) != 0) {
                mapped[count++] = other;
            }
        }
        return predefined(pe, Arrays.copyOf(mapped, count), "the shared team");
    }

    static HostGroups groupsOf(PeState pe, int[] worldPes, int me) {
        return new HostGroups(worldPes, me, pe.spml.routes()::shortcutGroup);
    }

    /** Every member takes these blocks first, and with the same size. So their offsets agree without an exchange. */
    private static TeamBlock predefined(PeState pe, int[] worldPes, String name) {
        HostGroups groups = groupsOf(pe, worldPes, Arrays.binarySearch(worldPes, pe.number));
        long bytes = new BlockLayout(groups).blockBytes();
        long offset = pe.spml.memory().controlZone().allocate(bytes);
        if (offset == ControlZone.NO_ROOM) {
            throw new HeapExhaustedException(
                    pe.mistakes.message("init", "there is no address space for " + name + ". Raise ulimit -v."));
        }
        long[] offsets = new long[worldPes.length];
        Arrays.fill(offsets, offset);
        Members members = new Members(pe, worldPes, name, Signature.hash(offset, worldPes[0]), false);
        return new TeamBlock(members, new Collectives(members, groups, offsets), offset, bytes);
    }
}
