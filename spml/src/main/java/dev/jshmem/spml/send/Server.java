package dev.jshmem.spml.send;

import dev.jshmem.Protection;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.Receiver;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.ReadAhead;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.memory.RegionTable;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Links;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The target's half of the send protocol. It runs on whichever thread drives a transport, and checks every message
 * against this PE's own regions, whatever the origin has checked.
 *
 * <p>It cannot see the origin's fences, so it keeps every write behind the earlier ones. That costs nothing on x86.
 */
public final class Server implements Receiver {
    private static final AtomicOp[] OPS = AtomicOp.values();

    private final int me;
    private final RegionTable regions;
    private final Links links;
    private final Requests requests;
    private final Flusher flusher;
    private final Notices notices;
    private final Health health;

    public Server(
            int me,
            RegionTable regions,
            Links links,
            Requests requests,
            Flusher flusher,
            Notices notices,
            Health health) {
        this.me = me;
        this.regions = regions;
        this.links = links;
        this.requests = requests;
        this.flusher = flusher;
        this.notices = notices;
        this.health = health;
    }

    @Override
    public void onMessage(int source, long message, int bytes) {
        long head = bytes >= Frames.MIN_BYTES ? Memory.getLong(message) : -1;
        if (health.hasFailed()) { // waiters have left, and their buffers may be gone
            return;
        }
        boolean valid = switch (Frames.kind(head)) {
            case Frames.NOTHING -> true;
            case Frames.FLUSH -> commitReply(source, claimReply(source, message, 0, 0), Frames.FLUSH);
            case Frames.REPLY -> bytes >= Frames.REPLY_PAYLOAD && takeReply(source, head, message, bytes);
            case Frames.NOTICE -> notices.receive(source, head, message, bytes - Frames.PAYLOAD);
            default -> access(source, head, message, bytes);
        };
        if (!valid) {
            health.fail(
                    source,
                    "PE " + source + " sent PE " + me + " a message that cannot be served (head "
                            + Long.toHexString(head) + ", " + bytes
                            + " bytes). Complete all operations on an array before its free().");
        }
    }

    @Override
    public boolean resolve(int source, int id, long offset, long bytes, Protection access, LocalBuffer memory) {
        Region region = health.hasFailed() ? null : regions.find(id);
        if (region == null || !region.allows(me, offset, bytes, access)) {
            return false;
        }
        if (!region.localBuffer().scope().isAlive()) {
            failForMemory(source, id, null);
            return false;
        }
        VarHandle.releaseFence();
        memory.set(region.localBuffer(), region.localBufferOffset(offset));
        return true;
    }

    @Override
    public void onMemoryFailure(int source, int region, long offset, LocalBuffer memory) {
        failForMemory(source, region, memory.failure());
    }

    /** Serves a message that names a region. */
    private boolean access(int source, long head, long message, int bytes) {
        Region region = regions.find(Frames.region(head));
        if (region == null) {
            return false;
        }
        if (!region.enter()) {
            failForMemory(source, region.id(), null);
            return true;
        }
        try {
            try {
                return switch (Frames.kind(head)) {
                    case Frames.PUT -> put(region, message, bytes - Frames.PAYLOAD);
                    case Frames.GET -> bytes == Frames.GET_BYTES && get(source, region, message);
                    case Frames.UPDATE ->
                        bytes == Frames.UPDATE_BYTES && update(region, head, message + Frames.OFFSET, 1);
                    case Frames.SCATTER ->
                        bytes % Frames.PAIR_BYTES == 0
                                && update(region, head, message + Frames.PAYLOAD, bytes / Frames.PAIR_BYTES - 1);
                    case Frames.FETCH -> bytes == Frames.FETCH_BYTES && fetch(source, region, head, message);
                    case Frames.GATHER -> gather(source, region, head, message, bytes - Frames.GATHER_OFFSETS);
                    default -> false;
                };
            } finally {
                region.exit();
            }
        } catch (InternalError fault) {
            failForMemory(source, region.id(), fault);
            return true;
        }
    }

    private boolean put(Region region, long message, int bytes) {
        long offset = Memory.getLong(message + Frames.OFFSET);
        if (!region.allows(me, offset, bytes, Protection.WRITE)) {
            return false;
        }
        VarHandle.releaseFence();
        Memory.copy(message + Frames.PAYLOAD, region.localAddress(offset), bytes);
        return true;
    }

    private boolean get(int source, Region region, long message) {
        long offset = Memory.getLong(message + Frames.REQUEST_OFFSET);
        long bytes = Memory.getLong(message + Frames.LENGTH);
        if (!region.allows(me, offset, bytes, Protection.READ) || bytes > links.to(source).maxPayloadBytes) {
            return false;
        }
        long reply = claimReply(source, message, Memory.getLong(message + Frames.POSITION), (int) bytes);
        if (reply == 0) {
            return false;
        }
        int answered = Frames.NOTHING;
        try {
            Memory.copy(region.localAddress(offset), reply + Frames.REPLY_PAYLOAD, bytes);
            region.throwPendingFault();
            answered = Frames.GET;
        } finally { // a claim left open would block the lane
            commitReply(source, reply, answered);
        }
        return true;
    }

    /** Applies the head's operation to each of some pairs of offset and operand. */
    private boolean update(Region region, long head, long pairs, int count) {
        AtomicOp op = operation(head);
        int width = Frames.width(head);
        if (op == null || !region.allows(me, 0, width, op.access())) {
            return false;
        }
        long base = region.localAddress(0);
        long highest = region.length(me) - width;
        boolean readsAhead = count > 1 && region.isHeap() && op != AtomicOp.STORE;
        for (int i = 0; i < count; i++) {
            long pair = pairs + (long) i * Frames.PAIR_BYTES;
            if (readsAhead && i % ReadAhead.ELEMENTS == 0) {
                readAhead(base, highest, pair, Math.min(ReadAhead.ELEMENTS, count - i));
            }
            long offset = Memory.getLong(pair);
            if (Long.compareUnsigned(offset, highest) > 0 || (base + offset & (width - 1)) != 0) {
                return false;
            }
            region.applyLocally(op, width, offset, Memory.getLong(pair + Long.BYTES), 0);
        }
        return true;
    }

    private static void readAhead(long base, long highest, long pairs, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            long offset = Memory.getLong(pairs + (long) i * Frames.PAIR_BYTES);
            if (Long.compareUnsigned(offset, highest) <= 0) {
                sum += Memory.get(Byte.BYTES, base + offset);
            }
        }
        ReadAhead.keep(sum);
    }

    private boolean fetch(int source, Region region, long head, long message) {
        AtomicOp op = operation(head);
        int width = Frames.width(head);
        long offset = Memory.getLong(message + Frames.REQUEST_OFFSET);
        if (op == null || !allowsElement(region, offset, width, op)) {
            return false;
        }
        long old = region.applyLocally(
                op,
                width,
                offset,
                Memory.getLong(message + Frames.REQUEST_OPERAND),
                Memory.getLong(message + Frames.EXPECTED));
        region.throwPendingFault();
        long reply = claimReply(source, message, 0, width);
        if (reply != 0) {
            Memory.set(width, reply + Frames.REPLY_PAYLOAD, old);
        }
        return commitReply(source, reply, Frames.FETCH);
    }

    private boolean gather(int source, Region region, long head, long message, int bytes) {
        if (operation(head) != AtomicOp.LOAD
                || bytes < 0
                || bytes % Long.BYTES != 0
                || bytes > links.to(source).maxPayloadBytes) {
            return false;
        }
        // The offsets become the values in place, so that a bad one leaves no reply half written.
        int width = Frames.width(head);
        long words = message + Frames.GATHER_OFFSETS;
        for (int word = 0; word < bytes; word += Long.BYTES) {
            long offset = Memory.getLong(words + word);
            if (!allowsElement(region, offset, width, AtomicOp.LOAD)) {
                return false;
            }
            Memory.setLong(words + word, Memory.get(width, region.localAddress(offset)));
        }
        region.throwPendingFault();
        long reply = claimReply(source, message, Memory.getLong(message + Frames.POSITION), bytes);
        if (reply != 0) {
            Memory.copy(words, reply + Frames.REPLY_PAYLOAD, bytes);
        }
        return commitReply(source, reply, Frames.GATHER);
    }

    /** Returns null unless the head names an operation, and a width that it has. */
    private static @Nullable AtomicOp operation(long head) {
        int width = Frames.width(head);
        AtomicOp op = Frames.detail(head) < OPS.length ? OPS[Frames.detail(head)] : null;
        int narrowest = op == AtomicOp.LOAD || op == AtomicOp.STORE ? Byte.BYTES : Integer.BYTES;
        return Integer.bitCount(width) == 1 && width >= narrowest && width <= Long.BYTES ? op : null;
    }

    private boolean allowsElement(Region region, long offset, int width, AtomicOp op) {
        return region.allows(me, offset, width, op.access()) && (region.localAddress(offset) & (width - 1)) == 0;
    }

    private boolean takeReply(int source, long head, long message, int bytes) {
        long id = Memory.getLong(message + Frames.ID);
        int payloadBytes = bytes - Frames.REPLY_PAYLOAD;
        links.to(source).replyWindow.release(source, payloadBytes);
        return Frames.detail(head) == Frames.FLUSH
                ? flusher.confirm(source, id)
                : requests.receive(
                        source,
                        id,
                        Memory.getLong(message + Frames.POSITION),
                        message + Frames.REPLY_PAYLOAD,
                        payloadBytes);
    }

    /** Returns 0 only if the peer has overrun its window. */
    private long claimReply(int source, long request, long position, int payloadBytes) {
        long reply = links.to(source).transport.claim(source, Lane.REPLY, Frames.REPLY_PAYLOAD + payloadBytes);
        if (reply != 0) {
            Memory.setLong(reply + Frames.ID, Memory.getLong(request + Frames.ID));
            Memory.setLong(reply + Frames.POSITION, position);
        }
        return reply;
    }

    private boolean commitReply(int source, long reply, int answered) {
        if (reply != 0) {
            Memory.setLong(
                    reply, answered == Frames.NOTHING ? Frames.NOTHING : Frames.head(Frames.REPLY, answered, 0, 0));
            links.to(source).transport.commit(source, Lane.REPLY, reply);
        }
        return reply != 0;
    }

    private void failForMemory(int source, int region, @Nullable Throwable cause) {
        health.fail(
                me,
                "PE " + me + " could not serve PE " + source + "'s access to the memory that it exposed as region "
                        + region + ": "
                        + (cause instanceof InternalError
                                ? "it is a mapped file with no storage behind that page. Do not shorten the file"
                                        + " before free(), and leave room for it on its file system."
                                : "its arena has been closed. Keep exposed memory open until free()."));
    }
}
