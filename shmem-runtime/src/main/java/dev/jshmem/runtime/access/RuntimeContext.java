package dev.jshmem.runtime.access;

import dev.jshmem.Context;
import dev.jshmem.Team;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.base.SymmetricAllocation;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** An {@link Access}, and the team whose numbering it uses. */
public final class RuntimeContext implements Context {
    /** The id of the default context, which is the first that a PE makes. */
    public static final int DEFAULT_ID = 0;

    public final PeState pe;
    public final Members members;
    public final Access access;

    /** The number that tools know it by. */
    final int id;

    private final TeamContexts owner;

    /** For all arrays that lie at one offset on every PE. */
    private final Targets commonTargets;

    /** For the teams' arrays that have been put on this context. Each must end with it. */
    private @Nullable Map<SymmetricAllocation, Targets> teamTargets;

    private boolean open = true;

    RuntimeContext(TeamContexts owner, Access access, int id) {
        this.owner = owner;
        this.access = access;
        this.id = id;
        members = owner.members;
        pe = members.pe;
        commonTargets = new Targets(this, members, owner.heapBases, true);
    }

    /** For an array on this context, with the PE numbers of this context's team. */
    public Targets targets(SymmetricAllocation allocation) {
        return allocation.isAlikeOnAllPes() ? commonTargets : teamTargets(allocation);
    }

    /**
     * For a new array, with the PE numbers of the team that has allocated it. This must be the default context, which no
     * block outlives.
     */
    public Targets ownerTargets(SymmetricAllocation allocation) {
        return allocation.members.equals(members) ? commonTargets : Targets.of(this, allocation.members, allocation);
    }

    public boolean isOpen() {
        return open;
    }

    public void checkOpen(String operation) {
        if (!isOpen()) {
            pe.checkOpen(operation);
            throw pe.mistakes.state(operation, "the context, or its team, has been closed. Use an open one.");
        }
    }

    synchronized void end() {
        open = false;
        commonTargets.end();
        if (teamTargets != null) {
            teamTargets.values().forEach(Targets::end);
        }
    }

    private synchronized Targets teamTargets(SymmetricAllocation allocation) {
        checkOpen("with");
        if (teamTargets == null) {
            teamTargets = new WeakHashMap<>();
        }
        return teamTargets.computeIfAbsent(allocation, key -> Targets.of(this, members, key));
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
            access.quiet(members.worldPe("quiet", member));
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
