package dev.jshmem.runtime.team;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Team;
import dev.jshmem.runtime.access.Access;
import dev.jshmem.runtime.access.ContextIds;
import dev.jshmem.runtime.access.RuntimeContext;
import dev.jshmem.runtime.array.ArrayFactory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.collective.BlockLayout;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.HostGroups;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.mailbox.Mailboxes;
import dev.jshmem.runtime.memory.Allocations;
import dev.jshmem.spml.memory.ControlZone;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** This PE's teams, and the blocks of control memory that they live in. Any thread may use it. */
public final class Teams {
    public final RuntimeTeam world;
    public final RuntimeTeam shared;
    public final RuntimeContext defaultContext;

    /** The world team's. */
    public final ArrayFactory arrays;

    final Mailboxes mailboxes;
    final ContextIds contextIds = new ContextIds();

    private final PeState pe;
    private final Observers observers;
    private final Access defaultAccess;
    private final ControlZone zone;
    /** With those that are closed, but still have arrays, locks or pending collectives. */
    private final Set<RuntimeTeam> open = new HashSet<>();
    /** A close waits for nobody, so these finish theirs at a later split. */
    private final Set<RuntimeTeam> closedWhilePending = ConcurrentHashMap.newKeySet();

    /** Closed here, but a slower member may still touch the block. */
    private final List<TeamBlock> closed = new ArrayList<>();

    /** {@code heapLimit} is the size of a fixed heap, or {@link Allocations#NO_LIMIT}. */
    public Teams(TeamBlock worldBlock, Observers observers, Mailboxes mailboxes, long heapLimit) {
        this.observers = observers;
        this.mailboxes = mailboxes;
        pe = worldBlock.members().pe;
        zone = pe.spml.memory().controlZone();
        defaultAccess = newAccess(RuntimeContext.DEFAULT_ID, true);
        world = add(worldBlock, Team.Config.DEFAULT);
        shared = add(TeamBlock.shared(pe), Team.Config.DEFAULT);
        defaultContext = world.contexts.add(defaultAccess, RuntimeContext.DEFAULT_ID);
        arrays = new ArrayFactory(
                new Allocations(world.gate, observers.memory(defaultAccess), heapLimit), defaultContext);
    }

    /** Makes the factory of a team's arrays. {@code afterRelease} runs after each call that may have ended one. */
    ArrayFactory arraysOf(RuntimeTeam team, Runnable afterRelease) {
        return team.equals(world) ? arrays : arrays.forTeam(arrays.allocations.forTeam(team.gate, afterRelease));
    }

    /** Before finalize: completes every context and pending collective, and marks every team as left. */
    public void completeAll() {
        List<RuntimeTeam> pending = new ArrayList<>();
        for (RuntimeTeam team : snapshot()) {
            team.contexts.completeAll();
            team.block.collectives().markLeft();
            if (team.hasPending()) {
                pending.add(team);
            }
        }
        if (!pending.isEmpty()) {
            pe.internal.complete(); // the notice must not overtake a lock's grant
            pe.spml.notices().announceFinalizing(); // a member may never start them, since it waits on another team
        }
        for (RuntimeTeam team : pending) {
            team.block.collectives().finishPending();
        }
    }

    public void endAll() {
        arrays.allocations.endAll();
        for (RuntimeTeam team : snapshot()) {
            team.endMemory();
            team.end();
        }
    }

    Access newAccess(int contextId, boolean coversStores) {
        return observers.access(pe.spml.newChannel(false), contextId, coversStores);
    }

    /** Inside a collective of {@code parent}: takes part in the making of a team that this PE is not in. */
    void createNone(Call call, RuntimeTeam parent) {
        reclaimBlocks();
        parent.nextChildId();
        checkRoom(call, parent, parent.block.collectives().allGather(0));
    }

    /** Inside a collective of {@code parent}: makes a team of some of its members, among them this PE. */
    RuntimeTeam create(Call call, RuntimeTeam parent, int[] parentMembers, Team.Config config) {
        String name = "a team of " + parentMembers.length + " led by PE " + parent.members().worldPes[parentMembers[0]];
        return create(call, parent, parentMembers, config, name, 0);
    }

    /** The same, with a given name, and with {@code extraBytes} at the end of each member's block. */
    RuntimeTeam create(
            Call call, RuntimeTeam parent, int[] parentMembers, Team.Config config, String name, long extraBytes) {
        reclaimBlocks();
        int[] worldPes = new int[parentMembers.length];
        for (int member = 0; member < worldPes.length; member++) {
            worldPes[member] = parent.members().worldPes[parentMembers[member]];
        }
        Members members = new Members(pe, worldPes, name, Signature.hash(parent.nextChildId(), worldPes[0]), true);
        HostGroups groups = TeamBlock.groupsOf(pe, worldPes, members.me);
        long bytes = new BlockLayout(groups).blockBytes() + extraBytes;
        long offset = zone.allocate(bytes);
        long[] offered = parent.block.collectives().allGather(offset);
        try {
            checkRoom(call, parent, offered);
        } catch (HeapExhaustedException e) {
            if (offset != ControlZone.NO_ROOM) {
                zone.free(offset, bytes);
            }
            throw e;
        }
        long[] offsets = new long[worldPes.length];
        for (int member = 0; member < offsets.length; member++) {
            offsets[member] = offered[parentMembers[member]];
        }
        return add(new TeamBlock(members, new Collectives(members, groups, offsets), offset, bytes), config);
    }

    void closed(RuntimeTeam team) {
        team.block.collectives().stopWorker();
        closedWhilePending.remove(team);
        synchronized (this) {
            open.remove(team);
            closed.add(team.block);
        }
    }

    void closedWhilePending(RuntimeTeam team) {
        closedWhilePending.add(team);
    }

    private synchronized RuntimeTeam add(TeamBlock block, Team.Config config) {
        CollectiveGate gate = new CollectiveGate(
                block.members(),
                block.collectives(),
                defaultAccess.channel(),
                observers.team(block.members(), defaultAccess));
        RuntimeTeam team = new RuntimeTeam(this, block, gate, config);
        open.add(team);
        return team;
    }

    private synchronized List<RuntimeTeam> snapshot() {
        return List.copyOf(open);
    }

    /** Frees the blocks of teams that every member has closed. */
    private void reclaimBlocks() {
        for (RuntimeTeam team : List.copyOf(closedWhilePending)) {
            if (!team.hasPending() && closedWhilePending.remove(team)) {
                team.leaveIfUnused();
            }
        }
        freeAbandonedBlocks();
    }

    private synchronized void freeAbandonedBlocks() {
        closed.removeIf(block -> {
            boolean abandoned = block.collectives().isAbandoned();
            if (abandoned) {
                zone.free(block.offset(), block.bytes());
            }
            return abandoned;
        });
    }

    private void checkRoom(Call call, RuntimeTeam parent, long[] offsets) {
        for (int member = 0; member < offsets.length; member++) {
            if (offsets[member] == ControlZone.NO_ROOM) {
                throw new HeapExhaustedException(
                        pe.mistakes.message(
                                call.method(),
                                "PE " + parent.members().worldPes[member]
                                        + " has no address space for another team. Close teams that are no longer needed, or raise ulimit -v."));
            }
        }
    }
}
