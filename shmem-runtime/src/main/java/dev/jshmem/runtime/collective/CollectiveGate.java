package dev.jshmem.runtime.collective;

import dev.jshmem.Pending;
import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.progress.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * The way into a team's collectives. It admits one thread at a time, signs the call, and tells the team's observer.
 *
 * {@snippet :
 * Collectives collectives = gate.enter(call, what, count, where);
 * try {
 *     // the algorithm
 * } finally {
 *     gate.exit();
 * }
 * }
 */
public final class CollectiveGate {
    public final Members members;
    public final TeamObserver observer;

    private final PeState pe;
    private final Collectives collectives;
    private final Channel defaultChannel;
    private final SingleEntry entry;

    // Kept here because a barrier's partner waits for every load on the way to them.
    private final TeamChannel team;
    private final Waiter waiter;
    private final Health health;

    // The operands of the call in progress, if they are exposed memory.
    private @Nullable Region exposedDestination;
    private @Nullable Region exposedSource;

    /** {@code defaultChannel} is the one that barriers and allocations complete. */
    public CollectiveGate(Members members, Collectives collectives, Channel defaultChannel, TeamObserver observer) {
        this.members = members;
        this.collectives = collectives;
        this.defaultChannel = defaultChannel;
        this.observer = observer;
        pe = members.pe;
        entry = collectives.entry;
        team = collectives.channel();
        waiter = pe.spml.waiter();
        health = pe.spml.health();
    }

    /** Starts a collective that has no arguments to compare. */
    public Collectives enter(Call call) {
        return enter(call, Signature.what(call), 0, 0, null);
    }

    /** Starts a collective with this {@link Signature}. {@link #exit()} must follow. */
    public Collectives enter(Call call, long what, long count, long where) {
        return enter(call, what, count, where, null);
    }

    /** The same, for one whose {@code source} the standard wants to be the same array on all members. */
    public Collectives enter(Call call, long what, long count, long where, @Nullable View source) {
        waiter.checkStackRoom();
        return enterWithStackRoom(call, what, count, where, source);
    }

    private Collectives enterWithStackRoom(Call call, long what, long count, long where, @Nullable View source) {
        members.checkOpen(call);
        admit(call.method());
        try {
            observer.entered(call, what, count, where, source);
            if (team.pending != null) {
                finishPending(team.pending);
            }
            team.sign(what, count, where);
        } catch (RuntimeException | Error e) {
            entry.exit();
            throw e;
        }
        return collectives;
    }

    /** Starts a nonblocking collective, behind those that are pending. */
    public Pending start(NonblockingCall call) {
        String operation = call.call().nonblockingMethod();
        waiter.checkStackRoom();
        members.checkOpen(operation);
        admit(operation);
        try {
            PendingQueue queue = team.pending;
            if (queue == null) {
                queue = new PendingQueue(members);
                team.pending = queue;
            }
            long number = queue.nextNumber(operation);
            PendingCollective pending = new PendingCollective(this, queue, number, call, observer.starting(call));
            queue.add(pending, call);
            return pending;
        } finally {
            entry.exit();
        }
    }

    /** For the runner of the {@link PendingQueue}, which need not be inside the gate: no blocking call runs beside it. */
    void run(NonblockingCall call, PendingObserver pendingObserver) {
        health.check();
        team.sign(call.what(), call.count(), call.where());
        try {
            if (call.arguments() instanceof NonblockingCall.SymmetricArguments arrays) {
                keepOpen(
                        call.call(),
                        arrays.destination().region(),
                        arrays.source().region());
            }
            call.algorithm().run(collectives, pendingObserver.standIn());
        } finally {
            releaseOperands();
        }
        health.checkNotFinalized();
        pendingObserver.ran();
    }

    /** Keeps the operands of the call in progress from being freed by a close of their arenas, until {@link #exit()}. */
    public void keepOpen(Call call, Region destination, Region source) {
        if (!destination.isHeap()) {
            destination.enter(pe.number, call.method());
            exposedDestination = destination;
        }
        if (!source.isHeap()) {
            source.enter(pe.number, call.method());
            exposedSource = source;
        }
    }

    /** Ends the call. It throws if the job has been finalized meanwhile, since the call may then have read zeros. */
    public void exit() {
        try {
            if (exposedDestination != null || exposedSource != null) {
                releaseOperands();
            }
            observer.exited();
        } finally {
            entry.exit();
        }
        health.checkNotFinalized();
    }

    /** Keeps every later call out. Returns false, and changes nothing, if a thread is inside. */
    public boolean tryShut() {
        return entry.tryEnter();
    }

    /** Undoes {@link #tryShut()}. */
    public void reopen() {
        entry.exit();
    }

    /** A collective that is only a meeting. */
    public void meet(Call call) {
        Collectives entered = enter(call);
        try {
            entered.meet();
        } finally {
            exit();
        }
    }

    /** Completes the default context, then meets. */
    public void barrier(Call call) {
        waiter.checkStackRoom();
        barrierWithStackRoom(call);
    }

    /** The same, as the last step of a call that checked the stack before its first. A second check could fail. */
    public void barrierWithStackRoom(Call call) {
        Collectives entered = enterWithStackRoom(call, Signature.what(call), 0, 0, null);
        try {
            completeDefaultContext();
            entered.meet();
        } finally {
            exit();
        }
        throwDeferredFailure();
    }

    public void completeDefaultContext() {
        defaultChannel.complete();
    }

    /** After {@link #completeDefaultContext()}, once no peer waits for this PE: reports a failed nonblocking call. */
    public void throwDeferredFailure() {
        defaultChannel.throwDeferredFailure();
    }

    /** Entering checks it too. A collective that waits for members before it enters must check at its start. */
    public void checkOutsideFunctions(String operation) {
        if (pe.hasRunFunctions) {
            ProgramFunctions.checkNotInside(pe, operation);
        }
    }

    private void admit(String operation) {
        checkOutsideFunctions(operation);
        health.check();
        if (!entry.tryEnter()) {
            throw pe.mistakes.state(
                    operation,
                    "another thread is in a collective on " + members
                            + ". Let one thread at a time call them, or give each thread its own team.");
        }
    }

    private void finishPending(PendingQueue queue) {
        try {
            queue.finishAll();
        } catch (RuntimeException | Error e) {
            observer.exited();
            throw e;
        }
    }

    private void releaseOperands() {
        Region destination = exposedDestination;
        Region source = exposedSource;
        exposedDestination = null;
        exposedSource = null;
        try {
            if (destination != null) {
                destination.exit();
            }
        } finally {
            if (source != null) {
                source.exit();
            }
        }
    }
}
