package dev.jshmem.btl.ofi.peer;

import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.ofi.fabric.FabricQueues;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send, a write or a read, from when it is made until it has completed. It keeps all that a repeated post needs. */
final class FabricRequest {
    enum Kind {
        MESSAGES("a send"),
        CONTROL("a check for a sign of life"),
        WRITE("a write"),
        READ("a read");

        final String description;

        Kind(String description) {
            this.description = description;
        }
    }

    /** The requests of all peers. Each user has a bound of its own, so there is always a free one. */
    static final class Pool {
        private final MemorySegment contexts;
        private final FabricRequest[] all;
        private @Nullable FabricRequest free;

        Pool(int count) {
            contexts = Arena.ofAuto().allocate((long) count * FabricQueues.CONTEXT_BYTES, FabricQueues.CONTEXT_BYTES);
            all = new FabricRequest[count];
            for (int index = count - 1; index >= 0; index--) {
                all[index] = new FabricRequest(contexts.address() + (long) index * FabricQueues.CONTEXT_BYTES);
                release(all[index]);
            }
        }

        FabricRequest take(OfiPeer peer, Kind kind, long address, int bytes, long localKey) {
            FabricRequest request = Objects.requireNonNull(free);
            free = request.next;
            request.next = null;
            request.peer = peer;
            request.kind = kind;
            request.address = address;
            request.bytes = bytes;
            request.localKey = localKey;
            request.succeeded = false;
            return request;
        }

        void release(FabricRequest request) {
            request.peer = null;
            request.packet = null;
            request.next = free;
            free = request;
        }

        /** Null if that is no context of this pool. */
        @Nullable
        FabricRequest withContext(long context) {
            long offset = context - contexts.address();
            return offset >= 0 && offset < contexts.byteSize()
                    ? all[(int) (offset / FabricQueues.CONTEXT_BYTES)]
                    : null;
        }
    }

    final long context;

    /** Null while it is free. */
    @Nullable
    OfiPeer peer;

    Kind kind = Kind.MESSAGES;
    long address;
    int bytes;
    long localKey;

    /** A transfer's own number. For a send, the number of the last transfer that it must follow. */
    long number;

    // For a transfer.
    long remote;
    long remoteKey;
    boolean succeeded;

    // For a send.
    @Nullable
    Buffer packet;

    /** Whether the transfers that it follows must have completed, and not only have been posted. */
    boolean awaitsCompletion;

    @Nullable
    FabricRequest next;

    private FabricRequest(long context) {
        this.context = context;
    }

    /** As {@link FabricQueues} says. */
    long post(FabricQueues queues, long to) {
        return switch (kind) {
            case MESSAGES, CONTROL -> queues.send(to, address, bytes, localKey, context);
            case WRITE -> queues.write(to, address, bytes, localKey, remote, remoteKey, context);
            case READ -> queues.read(to, address, bytes, localKey, remote, remoteKey, context);
        };
    }
}
