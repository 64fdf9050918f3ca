package dev.jshmem.runtime.base;

import dev.jshmem.spml.Spml;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.tool.Blocking;

/** What every part of the runtime needs of its PE: its number, its SPML, and whether it has finalized. */
public final class PeState {
    /** The JIT inlines no method whose signature names a class that is not loaded, not even the tools' empty hooks. */
    @SuppressWarnings("UnusedVariable")
    private static final Class<?> IN_HOOKS = Blocking.class;

    public final int number;
    /** The number of PEs in the job. */
    public final int jobSize;

    public final Spml spml;
    public final Mistakes mistakes;
    /** For the library's own traffic: collectives, mailboxes and locks. */
    public final Channel internal;

    /** Spares a program with no values a look-up in each collective. A thread needs to see only its own write. */
    public boolean hasRunFunctions;

    private final boolean debugging;
    private volatile boolean open = true;

    public PeState(int number, int jobSize, Spml spml, Channel internal, boolean debugging) {
        this.number = number;
        this.jobSize = jobSize;
        this.spml = spml;
        this.internal = internal;
        this.debugging = debugging;
        mistakes = new Mistakes(number);
    }

    public boolean isOpen() {
        return open;
    }

    public void checkOpen(String operation) {
        if (!open) {
            throw mistakes.finalized(operation);
        }
    }

    public void end() {
        open = false;
    }

    public boolean isDebugging() {
        return debugging;
    }

    public void debug(String text) {
        System.err.println("PE " + number + ": " + text);
    }
}
