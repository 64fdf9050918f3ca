package dev.jshmem.btl.ofi.fabric;

import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Puts back the signal handlers that a provider replaces between its creation and its close. The JVM takes SIGSEGV for
 * null checks and safepoints, and SIGINT and SIGTERM to run shutdown hooks.
 */
final class SignalGuard implements AutoCloseable {
    private static final int SIGNALS = 64;

    /** The kernel's struct sigaction, which starts with the handler. */
    private static final int ACTION_BYTES = 32;

    private static final int SIG_IGN = 1;

    /** Otherwise one thread could save a handler that another is about to remove. */
    private static final ReentrantLock ONE_AT_A_TIME = new ReentrantLock();

    /** By signal. The place of signal 0 takes the current action. */
    private final MemorySegment actions = Arena.ofAuto().allocate((SIGNALS + 1L) * ACTION_BYTES, Long.BYTES);

    @SuppressWarnings("LockNotBeforeTry") // the close unlocks
    SignalGuard() {
        ONE_AT_A_TIME.lock();
        for (int signal = 1; signal <= SIGNALS; signal++) {
            sigaction(signal, 0, action(signal));
        }
    }

    @Override
    public void close() {
        try {
            for (int signal = 1; signal <= SIGNALS; signal++) {
                if (sigaction(signal, 0, action(0)) == 0 && isNew(signal, Memory.getLong(action(0)))) {
                    sigaction(signal, action(signal), 0);
                }
            }
        } finally {
            ONE_AT_A_TIME.unlock();
        }
    }

    /** A function that already handled some signal is the JVM's, which another thread of the program has just installed. */
    private boolean isNew(int signal, long handler) {
        boolean known = handler == Memory.getLong(action(signal));
        for (int other = 1; other <= SIGNALS && handler > SIG_IGN; other++) {
            known |= handler == Memory.getLong(action(other));
        }
        return !known;
    }

    private long action(int signal) {
        return actions.address() + (long) signal * ACTION_BYTES;
    }

    private static long sigaction(int signal, long action, long previous) {
        return Syscall.RT_SIGACTION.call(signal, action, previous, Long.BYTES, 0, 0);
    }
}
