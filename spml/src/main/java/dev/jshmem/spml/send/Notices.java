package dev.jshmem.spml.send;

import dev.jshmem.bootstrap.JobEnd;
import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.Transport;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Links;
import dev.jshmem.spml.progress.Progress;
import dev.jshmem.spml.progress.Task;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * News that every PE must hear, whatever it is doing: the job has failed or is ending, or a PE waits in its finalize.
 *
 * <p>A notice is passed along a binary tree of PEs, so that nobody needs a connection to everybody. Each PE queues one
 * failure, one ending, one notice per finalizing PE and one about a stall at most for each neighbour, which bounds the queue. A
 * neighbour that has no room, perhaps because it is dead, holds up only the notices for itself.
 */
public final class Notices extends Task implements Runnable, JobEnd.Messenger {
    private static final int FAILED = 0;
    private static final int FINALIZING = 1;
    static final int STALLED = 2;
    static final int REPORT = 3;

    // Their text is the status, as 32 bits.
    private static final int ABORTING = 4;
    private static final int SIGNALLED = 5;

    private static final int MAX_TEXT_BYTES = 1024;
    private static final byte[] NO_TEXT = {};

    @SuppressWarnings("ArrayRecordComponent")
    private record Outgoing(int to, int type, int subject, byte[] text) {}

    private final int me;
    private final int size;
    private final Links links;
    private final Health health;
    private final Progress progress;
    private final Queue<Outgoing> outgoing = new ConcurrentLinkedQueue<>();
    private final BitSet finalizing = new BitSet();
    private final Stalls stalls;
    private final AtomicBoolean ending = new AtomicBoolean();

    /** Held by the one thread that sends. It guards the next field. */
    private final AtomicBoolean sending = new AtomicBoolean();

    private boolean failureQueued;
    private volatile int finalizingCount;

    public Notices(int me, int size, Links links, Health health, Progress progress) {
        this.me = me;
        this.size = size;
        this.links = links;
        this.health = health;
        this.progress = progress;
        stalls = new Stalls(me, size, this);
    }

    public void announceFinalizing() {
        acceptFinalizing(me, me);
    }

    @Override
    public void spread(JobEnd news) {
        passOn(me, news);
    }

    /** Grows whenever another PE is known to be finalizing. */
    public int finalizingCount() {
        return finalizingCount;
    }

    public synchronized boolean isFinalizing(int pe) {
        return finalizing.get(pe);
    }

    public Stalls stalls() {
        return stalls;
    }

    /** Has whatever is new sent, such as a failure in {@link Health}. It allocates nothing. */
    @Override
    public void run() {
        if (links.all().length > 0) {
            progress.schedule(this, links.all()[0]);
        }
    }

    @Override
    protected boolean runTask() {
        if (!sending.compareAndSet(false, true)) {
            return true;
        }
        try {
            if (health.hasFailed() && !failureQueued) {
                queueFailure();
                failureQueued = true;
            }
            for (var notices = outgoing.iterator(); notices.hasNext(); ) {
                if (trySend(notices.next())) {
                    notices.remove();
                }
            }
            return !outgoing.isEmpty();
        } finally {
            sending.set(false);
        }
    }

    boolean receive(int source, long head, long message, int textBytes) {
        long subject = Memory.getLong(message + Frames.SUBJECT);
        if (subject < 0 || subject >= size || Frames.detail(head) > SIGNALLED) {
            return false;
        }
        switch (Frames.detail(head)) {
            case STALLED -> stalls.heardFrom(source);
            case REPORT -> stalls.callToReport();
            case FINALIZING -> acceptFinalizing(source, (int) subject);
            case ABORTING, SIGNALLED -> {
                if (textBytes < Integer.BYTES) {
                    return false;
                }
                JobEnd news = new JobEnd(Memory.getInt(message + Frames.PAYLOAD), Frames.detail(head) == SIGNALLED);
                passOn(source, news);
                health.endAsTold(news);
            }
            default -> {
                byte[] text = new byte[textBytes];
                Buffers.write(message + Frames.PAYLOAD, text, 0, textBytes);
                health.failAsTold(source, (int) subject, new String(text, StandardCharsets.UTF_8));
            }
        }
        return true;
    }

    /** For the notices of {@link Stalls}, which are repeated. One that still waits to be sent says the same. */
    void sendUnlessQueued(int to, int type) {
        for (Outgoing queued : outgoing) {
            if (queued.to == to && queued.type == type) {
                return;
            }
        }
        outgoing.add(new Outgoing(to, type, me, NO_TEXT));
        run();
    }

    static int parent(int pe) {
        return Math.floorDiv(pe - 1, 2);
    }

    private void acceptFinalizing(int source, int pe) {
        if (markFinalizing(pe)) {
            queueForNeighbours(me, source, FINALIZING, pe, NO_TEXT);
            run();
        }
    }

    /** The first news stands. Neighbours that this one does not tell have had some already. */
    private void passOn(int source, JobEnd news) {
        if (ending.compareAndSet(false, true)) {
            byte[] status = ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.nativeOrder())
                    .putInt(news.status())
                    .array();
            queueForNeighbours(me, source, news.bySignal() ? SIGNALLED : ABORTING, me, status);
            run();
        }
    }

    private void queueFailure() {
        int source = health.source();
        int subject = health.failedPe();
        if (source == Health.LAUNCHER) {
            return;
        }
        byte[] text = health.reason().getBytes(StandardCharsets.UTF_8);
        text = Arrays.copyOf(text, Math.min(text.length, MAX_TEXT_BYTES));
        if (subject != me && (source == me || parent(me) == subject || parent(subject) == me)) {
            queueForNeighbours(subject, me, FAILED, subject, text); // it may be dead, and pass nothing on
        }
        queueForNeighbours(me, source, FAILED, subject, text);
    }

    private void queueForNeighbours(int of, int except, int type, int subject, byte[] text) {
        for (int neighbour : new int[] {parent(of), 2 * of + 1, 2 * of + 2}) {
            if (neighbour >= 0 && neighbour < size && neighbour != except) {
                outgoing.add(new Outgoing(neighbour, type, subject, text));
            }
        }
    }

    private boolean trySend(Outgoing notice) {
        Transport transport = links.to(notice.to).transport;
        long message = transport.claim(notice.to, Lane.REQUEST, Frames.PAYLOAD + notice.text.length);
        if (message == 0) {
            return false;
        }
        Memory.setLong(message, Frames.head(Frames.NOTICE, notice.type, 0, 0));
        Memory.setLong(message + Frames.SUBJECT, notice.subject);
        Buffers.read(notice.text, 0, message + Frames.PAYLOAD, notice.text.length);
        transport.commit(notice.to, Lane.REQUEST, message);
        transport.push();
        return true;
    }

    private synchronized boolean markFinalizing(int pe) {
        boolean news = !finalizing.get(pe);
        finalizing.set(pe);
        finalizingCount = finalizing.cardinality();
        return news;
    }
}
