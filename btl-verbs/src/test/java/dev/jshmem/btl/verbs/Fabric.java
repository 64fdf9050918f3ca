package dev.jshmem.btl.verbs;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * What connects {@link ModelDevice}s within one process, and their one lock. A thread of its own carries out requests, so
 * that a buffer is read and written some time after it was posted.
 */
final class Fabric {
    private static final int MAX_LID = 0xbfff;

    final Random random = new Random();
    final Map<Integer, ModelReliable> reliable = new HashMap<>();
    final Map<Integer, ModelDatagrams> datagrams = new HashMap<>();

    /** Of datagrams, this share is lost, and this share of the rest arrives twice. Half as many look-ups time out. */
    volatile double faults = 0.2;

    private boolean paused;
    private int lastNumber;
    private int lastLid;
    private boolean running;

    int nextNumber() {
        return ++lastNumber;
    }

    synchronized int nextLid() {
        lastLid = lastLid % MAX_LID + 1;
        return lastLid;
    }

    /** As the kernel does for RoCE, before a path to a peer can be used. */
    void lookUpPeer(String call) {
        if (random.nextDouble() < faults / 2) {
            throw new ErrnoException(call, Errno.ETIMEDOUT);
        }
    }

    /** While it is paused, no request on a reliable connection is carried out. */
    synchronized void pause(boolean value) {
        paused = value;
        stir();
    }

    /** Says that there may be a request to carry out. */
    synchronized void stir() {
        if (!running) {
            running = true;
            Thread.ofPlatform().daemon().name("model-fabric").start(this::run);
        }
        notifyAll();
    }

    private void run() {
        try {
            while (step()) {
                Thread.onSpinWait(); // the lock is free here
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @SuppressWarnings("WaitNotInLoop") // the caller is the loop
    private synchronized boolean step() throws InterruptedException {
        boolean worked = false;
        List<ModelReliable> all = paused ? List.of() : new ArrayList<>(reliable.values());
        for (ModelReliable queuePair : all) {
            worked |= queuePair.step();
        }
        running = !reliable.isEmpty();
        if (running && !worked) {
            wait();
        }
        return running;
    }
}
