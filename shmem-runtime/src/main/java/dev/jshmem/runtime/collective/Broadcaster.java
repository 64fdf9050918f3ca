package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;

/**
 * Broadcasts to a mappable destination. A small one is an OR in the meeting, of the root's data and the others' zeros. A large
 * one is read from the root by its group, and reaches the other groups' leaders in pieces down a binary tree.
 */
final class Broadcaster {
    private static final int PIECE_BYTES = 256 << 10;

    private final TeamChannel team;
    private final HostGroups groups;
    private final BlockLayout layout;
    private final CheckedBarrier barrier;
    private final Accumulator words;

    /** Not the start of the scratch space, where the meeting builds its messages. */
    private final long padded;

    Broadcaster(TeamChannel team, CheckedBarrier barrier, Accumulator words) {
        this.team = team;
        this.barrier = barrier;
        this.words = words;
        groups = team.groups;
        layout = team.layout;
        padded = team.own + layout.scratch() + layout.slotBytes;
    }

    /** The source matters on the root alone, and may be any native memory. */
    void broadcast(Operand destination, Operand source, long bytes, int root) {
        if (bytes <= layout.eagerBytes()) {
            int wholeWords = (int) Memory.alignUp(bytes, Long.BYTES);
            Memory.zero(padded, wholeWords);
            if (team.me == root) {
                Memory.copy(source.bufferOffset(), padded, bytes);
            }
            share(wholeWords);
            Memory.copy(padded, destination.bufferOffset(), bytes);
        } else if (groups.isSingle()) {
            readFromRoot(destination, source, bytes, root);
        } else {
            barrier.meet();
            int head = head(groups.groupOf[team.me], root);
            if (team.me == head) {
                relay(destination, (head == root ? source : destination).bufferOffset(), bytes, root);
            }
            if (team.me == root) { // while the data travels
                copyOwn(destination, source, bytes);
            }
            team.spread(head, destination, bytes);
        }
    }

    /** The root tells the others where its source is, so that they can read it while it fills its own destination. */
    private void readFromRoot(Operand destination, Operand source, long bytes, int root) {
        boolean isRoot = team.me == root;
        boolean readable = source.isMappable();
        if (isRoot && !readable) {
            copyOwn(destination, source, bytes);
        }
        Memory.setLong(padded, isRoot && readable ? source.bufferOffset() - destination.bufferOffset() : 0);
        share(Long.BYTES);
        if (!isRoot) {
            Memory.copy(team.shortcut(root, destination, Memory.getLong(padded)), destination.bufferOffset(), bytes);
            team.signal(root, TeamChannel.DONE);
            return;
        }
        if (readable) {
            copyOwn(destination, source, bytes);
        }
        team.await(TeamChannel.DONE, team.size - 1);
    }

    private void relay(Operand data, long from, long bytes, int root) {
        int count = groups.leaders.length;
        int rootGroup = groups.groupOf[root];
        int position = Math.floorMod(groups.groupOf[team.me] - rootGroup, count);
        for (long at = 0; at < bytes; at += PIECE_BYTES) {
            if (position > 0) {
                team.await(TeamChannel.ARRIVED, 1);
            }
            for (int child = 2 * position + 1; child <= 2 * position + 2 && child < count; child++) {
                int member = head((child + rootGroup) % count, root);
                team.putSignal(member, data, at, from + at, Math.min(PIECE_BYTES, bytes - at), TeamChannel.ARRIVED);
            }
            team.channel.fence(); // n arrivals must mean that the first n pieces are there
        }
    }

    /** The member that receives for a group. */
    private int head(int group, int root) {
        return group == groups.groupOf[root] ? root : groups.leaders[group];
    }

    private void share(int bytes) {
        words.load(padded, bytes);
        barrier.meet(words, Reduction.OR);
        words.store(padded);
    }

    private static void copyOwn(Operand destination, Operand source, long bytes) {
        if (source.bufferOffset() != destination.bufferOffset()) {
            Memory.copy(source.bufferOffset(), destination.bufferOffset(), bytes);
        }
    }
}
