package dev.jshmem.suite.races;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Holds one thread back until another has come by, in a way that orders nothing under Java's rules. */
final class Handshake {
    private final AtomicBoolean given = new AtomicBoolean();

    void give() {
        given.setOpaque(true);
    }

    void await() {
        while (!given.getOpaque()) {
            LockSupport.parkNanos(100_000);
        }
    }
}
