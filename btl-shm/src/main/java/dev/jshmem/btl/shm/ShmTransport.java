package dev.jshmem.btl.shm;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Syscall;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Reaches the PEs of this host: their symmetric memory by mapping, and everything else through their inboxes. */
final class ShmTransport implements Transport {
    private static final int MAX_PAYLOAD_BYTES = 8 << 10;

    /** Besides the awaited replies, the ring may hold padding at its end and one reply that is being handled. */
    private static final int REPLY_WINDOW_BYTES = Ring.CAPACITY - 2 * Transport.replyCost(MAX_PAYLOAD_BYTES);

    private static final long WATCH_INTERVAL_NANOS = 500_000_000;

    private final TransportContext context;
    private final HostMemory memory;
    private final @Nullable KernelCopy copy;
    private final Optional<OneSided> oneSided;
    private final String rejectedCopies;
    private final Receiver receiver;
    private final int me;
    private final Inbox[] inboxes;
    private final Inbox own;
    private final AtomicBoolean draining = new AtomicBoolean();
    private final AtomicBoolean wakeRequested = new AtomicBoolean();

    /** The other PEs of this host whose processes can be seen from here. */
    private final BitSet visible = new BitSet();

    /** The next PE of this host, whose life this one watches. */
    private final int next;

    private boolean prepared;
    private long blockedAtLastWatch = -1;
    private long nextWatchNanos = System.nanoTime();

    ShmTransport(TransportContext context, HostMemory memory, @Nullable KernelCopy copy, String rejectedCopies) {
        this.context = context;
        this.memory = memory;
        this.copy = copy;
        oneSided = Optional.ofNullable(copy);
        this.rejectedCopies = rejectedCopies;
        receiver = context.receiver();
        me = context.pe();
        long salt = ByteBuffer.wrap(context.secret()).getLong();
        inboxes = new Inbox[context.size()];
        for (int pe = 0; pe < inboxes.length; pe++) {
            if (memory.isLocal(pe)) {
                inboxes[pe] = new Inbox(memory.inboxAddress(pe), salt);
                visible.set(pe, !context.inThisProcess(pe) && processExists(pe));
            }
        }
        own = inboxes[me];
        next = HostMemory.nextOnHost(context);
    }

    @Override
    public boolean reaches(int pe) {
        return memory.isLocal(pe);
    }

    @Override
    public long attach(int pe) {
        return memory.symmetricAddress(pe);
    }

    @Override
    public Optional<OneSided> oneSided() {
        return oneSided;
    }

    @Override
    public String describe(int pe) {
        return "its heap is mapped, and exposed memory goes in bulk by "
                + (copy == null ? "messages" : copy.describe(pe)) + rejectedCopies;
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        if (copy != null) {
            copy.addCounters(counters);
        }
    }

    @Override
    public int maxPayloadBytes() {
        return MAX_PAYLOAD_BYTES;
    }

    @Override
    public int replyWindowBytes() {
        return REPLY_WINDOW_BYTES;
    }

    @Override
    public boolean sharesReplyWindow() {
        return true;
    }

    @Override
    public long claim(int pe, Lane lane, int bytes) {
        return inboxes[pe].ring(lane).claim(me, bytes);
    }

    @Override
    public void commit(int pe, Lane lane, long address) {
        Ring.commit(address);
        inboxes[pe].ringDoorbell();
    }

    @Override
    public int progress() {
        if (!own.hasMessage() || draining.get() || !draining.compareAndSet(false, true)) {
            return 0;
        }
        try {
            return own.ring(Lane.REPLY).drain(receiver) + own.ring(Lane.REQUEST).drain(receiver);
        } finally {
            draining.set(false);
        }
    }

    @Override
    public void beginPolling() {
        own.addPollers(1);
    }

    @Override
    public void endPolling() {
        own.addPollers(-1);
        if (own.hasMessage()) { // its sender saw this thread polling, and woke nobody
            own.ringDoorbell();
        }
    }

    @Override
    public void sleep(long timeoutNanos) {
        if (!prepared) { // on this thread, so that it does not delay the program's start
            Syscall.prepareCallsWithoutErrno();
            prepared = true;
        }
        own.prepareToSleep();
        if (wakeRequested.getAndSet(false) || (own.hasMessage() && !own.isPolled())) {
            own.wake();
            return;
        }
        own.sleep(Math.min(timeoutNanos, WATCH_INTERVAL_NANOS));
        if (System.nanoTime() - nextWatchNanos >= 0) {
            nextWatchNanos = System.nanoTime() + WATCH_INTERVAL_NANOS;
            watchPeers();
            if (copy != null) {
                copy.tidy();
            }
        }
    }

    @Override
    public void wake() {
        wakeRequested.set(true);
        own.wake();
    }

    @Override
    public void expectDepartures() {
        own.markDeparted();
    }

    @Override
    public void close() {
        if (copy != null) {
            copy.close();
        }
        memory.release();
    }

    /**
     * Not every launcher ends a job when a PE vanishes, and shared memory gives no sign of it. Each PE watches the next,
     * whose notice reaches the others. But a PE that died while it wrote to this inbox keeps every later message from
     * being read, so then this PE looks at all of them.
     */
    private void watchPeers() {
        long blocked = own.ring(Lane.REQUEST).blockedAt();
        boolean stuck = blocked >= 0 && blocked == blockedAtLastWatch;
        blockedAtLastWatch = blocked;
        for (int pe = visible.nextSetBit(0); pe >= 0; pe = visible.nextSetBit(pe + 1)) {
            if ((pe == next || stuck) && !processExists(pe) && !inboxes[pe].hasDeparted()) {
                context.peerFailed(pe, "ended without finalizing");
                return;
            }
        }
    }

    private boolean processExists(int pe) {
        long pid = context.processId(pe); // signal 0 only asks, and only the second form allocates
        return Syscall.KILL.callWithoutErrno(pid, 0, 0, 0, 0) == 0 || Syscall.KILL.call(pid, 0, 0) != -Errno.ESRCH;
    }
}
