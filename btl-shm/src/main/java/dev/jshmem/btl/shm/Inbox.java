package dev.jshmem.btl.shm;

import dev.jshmem.btl.Lane;
import dev.jshmem.linux.Futex;
import dev.jshmem.linux.Memory;
import java.lang.invoke.VarHandle;

/**
 * One PE's two rings and its doorbell, as seen by the owner or by a peer.
 *
 * <pre>
 * +0     asleep     1 while the owner's progress thread sleeps on this word; whoever wakes it clears it
 * +4     pollers    how many of the owner's waiting threads drain the rings themselves
 * +8     departed   1 once the owner may exit without having failed
 * +256   the rings' control words
 * +4096  the rings' data
 * </pre>
 *
 * <p>A sender writes a message and then reads the doorbell; the owner writes the doorbell and then looks for messages.
 * With a full fence on each side, one of them sees the other.
 */
final class Inbox {
    private static final int DATA = 4096;

    static final long BYTES = DATA + 2L * Ring.CAPACITY;

    private static final int ASLEEP = 0;
    private static final int POLLERS = 4;
    private static final int DEPARTED = 8;

    private final long address;
    private final Ring requests;
    private final Ring replies;

    Inbox(long address, long salt) {
        this.address = address;
        long data = address + DATA;
        requests = new Ring(address + Ring.CONTROL_BYTES, data, salt);
        replies = new Ring(address + 2 * Ring.CONTROL_BYTES, data + Ring.CAPACITY, salt);
    }

    Ring ring(Lane lane) {
        return lane == Lane.REQUEST ? requests : replies;
    }

    boolean hasMessage() {
        return replies.hasMessage() || requests.hasMessage();
    }

    /** After a commit: wakes the owner's progress thread if nobody else will see the message. */
    void ringDoorbell() {
        VarHandle.fullFence();
        if (Memory.getAcquire(Integer.BYTES, address + ASLEEP) == 1 && !isPolled()) {
            wake();
        }
    }

    void wake() {
        if (Memory.getAndSet(Integer.BYTES, address + ASLEEP, 0) == 1) {
            Futex.wakeAll(address + ASLEEP);
        }
    }

    boolean isPolled() {
        return Memory.getAcquire(Integer.BYTES, address + POLLERS) > 0;
    }

    void addPollers(int change) {
        Memory.getAndAdd(Integer.BYTES, address + POLLERS, change);
        VarHandle.fullFence();
    }

    /** The owner calls this, checks once more for work, and then calls {@link #sleep} or {@link #wake}. */
    void prepareToSleep() {
        Memory.setRelease(Integer.BYTES, address + ASLEEP, 1);
        VarHandle.fullFence();
    }

    void sleep(long timeoutNanos) {
        Futex.await(address + ASLEEP, 1, timeoutNanos);
        Memory.setRelease(Integer.BYTES, address + ASLEEP, 0);
    }

    void markDeparted() {
        Memory.setLongRelease(address + DEPARTED, 1);
    }

    boolean hasDeparted() {
        return Memory.getLongAcquire(address + DEPARTED) == 1;
    }
}
