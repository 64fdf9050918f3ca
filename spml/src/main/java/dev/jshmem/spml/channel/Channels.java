package dev.jshmem.spml.channel;

import dev.jshmem.btl.SpinLock;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Links;
import dev.jshmem.spml.progress.Progress;
import dev.jshmem.spml.progress.Waiter;
import dev.jshmem.spml.send.Flusher;
import dev.jshmem.spml.send.MessageProtocol;
import dev.jshmem.spml.send.Requests;
import dev.jshmem.spml.send.Sender;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A PE's open channels, and what they share: the protocols, and the pool of operations. */
public final class Channels implements Runnable {
    final int me;
    final int size;
    final Links links;
    final Health health;
    final Progress progress;
    final Waiter waiter;
    final Sender sender;
    final Flusher flusher;
    final Requests requests;
    final QueueLimits limits;

    /** What an operation in the pool refers to, so that it keeps no exposed memory alive. */
    final Region heap;

    /** Whether a nonblocking bulk call may return before its data has moved. */
    final boolean overlap;

    /** A bit for each peer whose memory is mapped here. */
    final long[] mappedPeers;

    /** Made in advance, since the error that it reports may be a full Java heap. */
    final String operationCutShort;

    private final Set<ImmediateChannel> open = new LinkedHashSet<>();

    /** A copy of {@link #open}, or null after a change. Every free goes through it, and should take no lock. */
    private volatile ImmediateChannel @Nullable [] openCopy;

    /** Without overlap, every context uses this one, so that any quiet or barrier completes them all. */
    private final @Nullable ImmediateChannel common;

    /** The pool is as large as the most operations that were ever under way at once. */
    private @Nullable Operation spare;

    private final SpinLock spareLock = new SpinLock();

    /** The links are open. */
    public Channels(
            Links links,
            Health health,
            Progress progress,
            Waiter waiter,
            MessageProtocol messages,
            Region heap,
            boolean overlap) {
        this.links = links;
        this.health = health;
        this.progress = progress;
        this.waiter = waiter;
        this.heap = heap;
        this.overlap = overlap;
        me = links.me();
        size = links.size();
        sender = messages.sender();
        flusher = messages.flusher();
        requests = messages.requests();
        limits = new QueueLimits(size, Runtime.getRuntime().maxMemory());
        operationCutShort = "PE " + me + " could not finish an operation that it had begun";
        mappedPeers = new long[Math.ceilDiv(size, Long.SIZE)];
        for (int pe = 0; pe < size; pe++) {
            mappedPeers[pe / Long.SIZE] |= links.mappedAddress(pe) != 0 ? 1L << pe : 0;
        }
        common = overlap ? null : add(new ImmediateChannel(this));
    }

    /** A channel whose fence and quiet need not cover any other's operations. */
    public ImmediateChannel open() {
        return common != null ? common : add(new ImmediateChannel(this));
    }

    /** Completes every channel, as must happen before memory goes away. */
    public void completeAll() {
        for (ImmediateChannel channel : snapshot()) {
            channel.complete();
        }
    }

    /** Reports a nonblocking call of any channel that failed after it had returned, if there is one. */
    public void throwDeferredFailure() {
        for (ImmediateChannel channel : snapshot()) {
            channel.throwDeferredFailure();
        }
    }

    /** Gives up every outstanding operation, because the job has failed. */
    @Override
    public void run() {
        for (ImmediateChannel channel : snapshot()) {
            channel.abandon();
        }
    }

    /** One that still has work stays, so that {@link #completeAll()} finds it. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void close(ImmediateChannel channel) {
        if (channel != common && !channel.hasOutstanding()) {
            open.remove(channel);
            openCopy = null;
        }
    }

    /** An operation on a region of the queue's peer. The caller recycles it, or enters it in the queue. */
    Operation take(PeerQueue queue, Region region) {
        spareLock.lock();
        Operation operation = spare;
        spare = operation == null ? null : operation.next;
        spareLock.unlock();
        operation = operation != null ? operation : new Operation(this, queue, region);
        operation.reset(queue, region);
        return operation;
    }

    void recycle(Operation operation) {
        operation.clear();
        spareLock.lock();
        operation.next = spare;
        spare = operation;
        spareLock.unlock();
    }

    private synchronized ImmediateChannel add(ImmediateChannel channel) {
        open.add(channel);
        openCopy = null;
        return channel;
    }

    private ImmediateChannel[] snapshot() {
        ImmediateChannel[] copy = openCopy;
        if (copy == null) {
            synchronized (this) {
                copy = open.toArray(new ImmediateChannel[0]);
                openCopy = copy;
            }
        }
        return copy;
    }
}
