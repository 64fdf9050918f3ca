package dev.jshmem.runtime.access;

import dev.jshmem.Context;
import dev.jshmem.Team;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;

/** An {@link Access}, and the team whose numbering it uses. */
public final class RuntimeContext implements Context {
    /** The id of the default context, which is the first that a PE makes. */
    public static final int DEFAULT_ID = 0;

    private static final long[] CLOSED = {};

    public final PeState pe;
    public final Members members;
    public final Access access;
    /** Where each member's heap can be loaded and stored, or 0. Empty once closed, so one bounds check tests both. */
    public long[] heapBases;
    /** With a tool, {@link #heapBases} are all 0. These stand in for them if the tool only counts. */
    public long[] countedBases;

    /** The number that tools know it by. */
    final int id;

    private final TeamContexts owner;

    RuntimeContext(TeamContexts owner, Access access, int id) {
        this.owner = owner;
        this.access = access;
        this.id = id;
        members = owner.members;
        pe = members.pe;
        heapBases = access.directBases(owner.heapBases);
        countedBases = access.countedBases(owner.heapBases);
    }

    public boolean isOpen() {
        return heapBases.length != 0;
    }

    public void checkOpen(String operation) {
        if (!isOpen()) {
            pe.checkOpen(operation);
            throw pe.mistakes.state(operation, "the context, or its team, has been closed. Use an open one.");
        }
    }

    /** Checks a member's number, and returns its number in the world. */
    public int target(String operation, int member) {
        checkOpen(operation);
        return members.worldPe(operation, member);
    }

    void end() {

        heapBases = CLOSED;
        countedBases = CLOSED;
    }

    @Override
    public void fence() {
        checkOpen("fence");
        access.fence();
    }

    @Override
    public void quiet() {
        checkOpen("quiet");
        access.quiet();
    }

    @Override
    public void quiet(int... pes) {
        checkOpen("quiet");
        for (int member : pes) {
            access.quiet(target("quiet", member));
        }
    }

    @Override
    public Team team() {
        checkOpen("team");
        return owner.team();
    }

    @Override
    public void startSession(SessionOption... options) {
        checkOpen("startSession");
    }

    @Override
    public void startSession(long totalOperations, SessionOption... options) {
        checkOpen("startSession");
        if (totalOperations < 0) {
            throw pe.mistakes.argument("startSession", "the estimate is " + totalOperations + ". Use 0 or more.");
        }
    }

    @Override
    public void stopSession() {
        checkOpen("stopSession");
    }

    @Override
    public void close() {
        if (!isOpen()) {
            return;
        }
        if (id == DEFAULT_ID) {
            throw pe.mistakes.state(
                    "close", "the default context lasts as long as the job. Close only contexts that you made.");
        }
        try {
            quiet();
        } finally {
            owner.end(this);
        }
    }
}
