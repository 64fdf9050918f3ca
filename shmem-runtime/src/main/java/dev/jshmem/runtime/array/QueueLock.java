package dev.jshmem.runtime.array;

import dev.jshmem.PeFailedException;
import dev.jshmem.SymmetricLock;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.memory.Allocations;
import dev.jshmem.runtime.memory.MemoryObserver;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.progress.Condition;
import dev.jshmem.spml.progress.Waiter;
import dev.jshmem.spml.progress.WakeWord;
import dev.jshmem.tool.Blocking;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The Mellor-Crummey and Scott queue lock, with one node per member, so that a waiter watches only its own memory. A PE's
 * threads queue locally for its node. The 32-bit words hold a PE's number in the world plus one, or 0 for nobody.
 *
 * <pre>
 * +0   tail      on the home PE: the last in the queue; swapped by each who joins
 * +64  next      written by this PE's successor
 * +72  granted   written by its predecessor; a {@link WakeWord}
 * </pre>
 *
 * <p>A PE clears the words of its node as it unlocks, so that the cache miss overlaps that of the grant. It clears only
 * those that are set, so a turn without contention writes only the tail.
 */
final class QueueLock implements SymmetricLock, Condition {
    static final long BYTES = 128;

    private static final int TAIL = 0;
    private static final int NEXT = 64;
    private static final int GRANTED = 72;

    /** As the subject of a wait: no word, but that no thread uses the node. */
    private static final int UNUSED = -1;

    private static final int WORD = Integer.BYTES;

    private final PeState pe;
    private final Allocations allocations;
    private final MemoryObserver observer;
    private final SymmetricAllocation memory;
    private final Waiter waiter;
    private final long own;
    private final int home;
    private final int ticket;
    private final NodeLock node;

    /**
     * The tail's address, or 0 if it takes a message. A PE that locks again right after its grant must reach the tail in
     * few instructions, or its successor finds no link, and pays for another cache miss.
     */
    private final long directTail;

    /** Whether every grant is a direct store, whose writer can wake a sleeper. */
    private final boolean wakeable;

    // A thread takes the node or clears held, and then reads freed. free() does the reverse, so one sees the other.

    /** Whether the thread that has the node has the lock too, and so is not using the node's memory. */
    private final AtomicBoolean held = new AtomicBoolean();

    /** Set a moment before the memory is given back. */
    private volatile boolean freed;

    QueueLock(Allocations allocations, SymmetricAllocation memory) {
        this.allocations = allocations;
        pe = allocations.gate.members.pe;
        observer = allocations.observer;
        this.memory = memory;
        waiter = pe.spml.waiter();
        node = new NodeLock(waiter, this::checkWorthWaiting);
        own = memory.region.localAddress(memory.offset);
        home = memory.members.worldPes[(int) (memory.firstOffset() / BYTES % memory.members.size())];
        directTail = pe.spml.routes().shortcut(memory.region, memory.offsetOn(home) + TAIL, home);
        ticket = pe.number + 1;
        boolean allDirect = true;
        for (int other : memory.members.worldPes) {
            allDirect &= grantAddress(other) != 0;
        }
        wakeable = allDirect;
    }

    @Override
    public void lock() {
        checkLive("lock");
        waiter.checkStackRoom();
        if (node.isHeldByCurrentThread()) {
            throw pe.mistakes.state(
                    "lock", "this thread has the lock already, and it is not reentrant. Unlock it first.");
        }
        boolean acquired = false;
        Blocking observed = observer.beginLockWait(memory);
        try {
            node.lock();
            checkLive("lock"); // it may have been freed while this thread queued for the node
            int predecessor = (int) onTail(AtomicOp.SWAP, ticket, 0) - 1;
            if (predecessor >= 0) {
                store(NEXT, ticket, predecessor);
                if ((int) waiter.spinWhile(own + GRANTED, 0) == 0) { // the grant is the low half
                    waiter.await(this, GRANTED, predecessor);
                }
            }
            acquired = true;
            held.setRelease(true);
        } finally {
            if (!acquired && node.isHeldByCurrentThread()) {
                node.unlock();
            }
            observer.endLockWait(observed, acquired);
        }
        observer.locked(memory);
    }

    @Override
    public boolean tryLock() {
        checkLive("tryLock");
        waiter.checkStackRoom();
        if (node.isHeldByCurrentThread() || !node.tryLock()) {
            waiter.poll();
            return false;
        }
        boolean acquired = false;
        try {
            checkLive("tryLock");
            acquired = onTail(AtomicOp.COMPARE_SWAP, ticket, 0) == 0;
            held.setRelease(acquired);
        } finally {
            if (!acquired) {
                node.unlock();
                waiter.poll();
            }
        }
        if (acquired) {
            observer.locked(memory);
        }
        return acquired;
    }

    @Override
    public void unlock() {
        checkLive("unlock");
        waiter.checkStackRoom();
        if (!node.isHeldByCurrentThread()) {
            throw pe.mistakes.state(
                    "unlock", "this thread does not have the lock. Only the thread that locked may unlock.");
        }
        held.set(false);
        try {
            checkLive("unlock");
            try {
                observer.unlocking(memory);
                allocations.gate.completeDefaultContext();
            } finally { // or the next lock() would take this grant for its own
                if (Memory.getAcquire(WORD, own + GRANTED) != 0) {
                    Memory.setRelease(WORD, own + GRANTED, 0);
                }
            }
            if (Memory.getAcquire(WORD, own + NEXT) != 0 || onTail(AtomicOp.COMPARE_SWAP, 0, ticket) != ticket) {
                int successor = awaitSuccessor();
                Memory.setRelease(WORD, own + NEXT, 0);
                if (wakeable) {
                    WakeWord.raise(grantAddress(successor));
                } else {
                    store(GRANTED, 1, successor);
                }
            }
        } finally {
            node.unlock();
        }
        allocations.gate.throwDeferredFailure();
    }

    @Override
    public void free() {
        checkLive("free");
        pe.internal.complete();
        allocations.freeInternal(memory, Call.FREE, this::endWaits);
    }

    /** A wait is for one of this PE's words to be set: {@link #GRANTED} by the predecessor, or {@link #NEXT}. */
    @Override
    public boolean isMet(long word, long predecessor) {
        return word == UNUSED ? !node.isLocked() || held.get() : Memory.getAcquire(WORD, own + word) != 0;
    }

    @Override
    public long wakeWord(long word, long predecessor) {
        return word == GRANTED && wakeable ? own + GRANTED : 0;
    }

    @Override
    public void checkPossible(long word, long predecessor) {
        if (word == GRANTED) {
            checkLive("lock");
        }
        // A PE completes its grants before it announces its finalize.
        if (word == GRANTED && pe.spml.notices().isFinalizing((int) predecessor) && !isMet(word, predecessor)) {
            String message = "PE " + predecessor + " has finalized with a lock that PE " + pe.number
                    + " waits for. Unlock it before close(), and leave no thread in lock().";
            pe.spml.health().fail((int) predecessor, message);
            throw new PeFailedException((int) predecessor, message);
        }
    }

    @Override
    public String describeWait(long word, long predecessor) {
        return switch ((int) word) {
            case NEXT -> "its successor to join the queue of a lock";
            case GRANTED -> "a lock, behind PE " + predecessor;
            default -> "its other threads to leave a lock that is being freed";
        };
    }

    /** Makes the threads that wait for the lock throw. They would take the memory's next contents for a grant. */
    private void endWaits() {
        freed = true;
        waiter.await(this, UNUSED, 0);
    }

    /** A successor that has swapped the tail may not have linked itself yet. */
    private int awaitSuccessor() {
        waiter.await(this, NEXT, 0);
        int successor = (int) Memory.getAcquire(WORD, own + NEXT) - 1;
        pe.spml.health().checkNotFinalized();
        return successor;
    }

    private long onTail(AtomicOp op, int value, int expected) {
        return directTail != 0
                ? op.apply(WORD, directTail, value, expected)
                : pe.internal.fetch(op, WORD, memory.region, memory.offsetOn(home) + TAIL, value, expected, home);
    }

    private void store(int word, int value, int target) {
        pe.internal.update(AtomicOp.STORE, WORD, memory.region, memory.offsetOn(target) + word, value, target);
        waiter.push();
    }

    private long grantAddress(int target) {
        return pe.spml.routes().shortcut(memory.region, memory.offsetOn(target) + GRANTED, target);
    }

    private void checkWorthWaiting() {
        checkLive("lock");
        pe.spml.health().check();
    }

    private void checkLive(String operation) {
        if (freed || !memory.isLive()) {
            pe.checkOpen(operation);
            throw pe.mistakes.state(operation, "the lock has been freed. Allocate a new one.");
        }
    }
}
