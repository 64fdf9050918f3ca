package dev.jshmem.runtime.job;

import dev.jshmem.AllocationHint;
import dev.jshmem.Context;
import dev.jshmem.Phase;
import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricFloats;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.SymmetricShorts;
import dev.jshmem.Team;
import dev.jshmem.ThreadLevel;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.runtime.access.RuntimeContext;
import dev.jshmem.runtime.array.ArrayFactory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.mailbox.Mailboxes;
import dev.jshmem.runtime.memory.Allocations;
import dev.jshmem.runtime.observe.Tools;
import dev.jshmem.runtime.team.Observers;
import dev.jshmem.runtime.team.TeamBlock;
import dev.jshmem.runtime.team.Teams;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.SpmlOwner;
import dev.jshmem.spml.peers.Version;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One PE, from an outermost init to its finalize: assembles the runtime's parts, and takes them apart. */
final class Pe implements Shmem, SpmlOwner {
    final int number;
    final Spml spml;

    private final PeState state;
    private final Observers observers;
    private final Mailboxes mailboxes;
    private final Teams teams;
    private final RuntimeContext defaultContext;
    private final ArrayFactory arrays;
    private final Lifecycle lifecycle;
    private final Bootstrap bootstrap;

    /** Collective. If it fails, it stops and frees what it had started, and closes {@code spml}. */
    static Pe init(Lifecycle lifecycle, Bootstrap bootstrap, Spml spml, Parameters parameters, boolean embedded) {
        Observers observers = Observers.NONE;
        try {
            PeState state = new PeState(
                    bootstrap.pe(), bootstrap.size(), spml, spml.newChannel(true), parameters.flag(Parameter.DEBUG));
            TeamBlock world = TeamBlock.world(state);
            observers = Tools.attach(world, bootstrap, parameters, embedded);
            return new Pe(lifecycle, bootstrap, parameters, world, observers);
        } catch (Throwable failure) {
            try {
                observers.detach();
            } finally {
                lifecycle.releaseAfterFailedInit(spml::close);
            }
            throw failure;
        }
    }

    private Pe(Lifecycle lifecycle, Bootstrap bootstrap, Parameters parameters, TeamBlock world, Observers observers) {
        this.lifecycle = lifecycle;
        this.bootstrap = bootstrap;
        this.observers = observers;
        state = world.members().pe;
        number = state.number;
        spml = state.spml;
        mailboxes = new Mailboxes(parameters.size(Parameter.MAILBOX_BACKLOG_LIMIT));
        long heapLimit = parameters.isSet(Parameter.SYMMETRIC_SIZE)
                ? parameters.size(Parameter.SYMMETRIC_SIZE)
                : Allocations.NO_LIMIT;
        teams = new Teams(world, observers, mailboxes, heapLimit);
        defaultContext = teams.defaultContext;
        arrays = teams.arrays;
        if (number == 0 && (parameters.flag(Parameter.VERSION) || parameters.flag(Parameter.INFO))) {
            System.out.println(
                    VENDOR_STRING + " " + Version.current() + ", OpenSHMEM " + MAJOR_VERSION + "." + MINOR_VERSION);
        }
        if (number == 0 && parameters.flag(Parameter.INFO)) {
            System.out.print(parameters.describe());
        }
        if (state.isDebugging()) {
            state.debug("one of " + nPes() + ", on " + spml.roster().hostName(number) + " with " + teams.shared.nPes()
                    + " that map each other" + (spml.roster().isCrowded() ? ", which outnumber the cores" : ""));
        }
    }

    /** Finalizes, collectively. Returns what a tool or a mailbox has to say against the program, if anything. */
    @Nullable
    RuntimeException finish() {
        spml.health().check();
        teams.completeAll();
        state.internal.complete();
        teams.world.gate.meet(Call.FINALIZE);
        RuntimeException unfinished = mailboxes.endAll();
        RuntimeException verdict = finishTools();
        state.internal.complete();
        spml.expectDepartures();
        bootstrap.barrier(); // a peer may still need this PE's memory or connections to leave that meeting
        release();
        bootstrap.leave();
        return verdict == null ? unfinished : verdict;
    }

    private @Nullable RuntimeException finishTools() {
        try {
            observers.finish();
            return null;
        } catch (RuntimeException verdict) {
            spml.health().check();
            return verdict;
        }
    }

    /** Tells the tools that the job ends without a finalize. */
    void failing(Throwable cause) {
        observers.failing(cause);
    }

    /** Ends every handle, then lets go of the memory. */
    @SuppressWarnings("MustBeClosedChecker") // it is closed at once
    void release() {
        state.end();
        observers.detach();
        mailboxes.endAll();
        teams.endAll();
        // The JIT may have lifted the check that an array is alive out of another thread's loop, which would then go on
        // to write into a later job's memory. Closing a shared arena makes every such loop check again.
        Arena.ofShared().close();
        spml.close();
    }

    @Override
    public void close() {
        lifecycle.close(this);
    }

    @Override
    public Spml spml() {
        return spml;
    }

    @Override
    public int myPe() {
        return number;
    }

    @Override
    public int nPes() {
        return spml.roster().size();
    }

    @Override
    public Team world() {
        state.checkOpen("world");
        return teams.world;
    }

    @Override
    public Team shared() {
        state.checkOpen("shared");
        return teams.shared;
    }

    @Override
    public Context defaultContext() {
        state.checkOpen("defaultContext");
        return defaultContext;
    }

    @Override
    public Context createContext(Context.Option... options) {
        return teams.world.createContext(options);
    }

    @Override
    public void barrierAll() {
        teams.world.barrier();
    }

    @Override
    public void syncAll() {
        teams.world.sync();
    }

    @Override
    public void fence() {
        defaultContext.fence();
    }

    @Override
    public void quiet() {
        defaultContext.quiet();
    }

    @Override
    public void quiet(int... pes) {
        defaultContext.quiet(pes);
    }

    @Override
    public void globalExit(int status) {
        state.checkOpen("globalExit");
        bootstrap.exitJob(observers.exiting(status));
    }

    @Override
    public boolean isAccessible(int pe) {
        return state.isOpen() && pe >= 0 && pe < nPes();
    }

    @Override
    public ThreadLevel threadLevel() {
        return ThreadLevel.MULTIPLE;
    }

    @Override
    public void pcontrol(int level) {
        observers.pcontrol(level);
    }

    @Override
    public Phase phase(String name) {
        state.checkOpen("phase");
        return observers.phase(state.mistakes.checkName("phase", name));
    }

    @Override
    public Map<String, Long> counters() {
        state.checkOpen("counters");
        return spml.counters();
    }

    @Override
    public SymmetricBytes expose(MemorySegment memory, Protection protection) {
        return arrays.expose(memory, protection);
    }

    @Override
    public SymmetricLock allocateLock() {
        return arrays.allocateLock();
    }

    @Override
    public SymmetricBytes allocateBytes(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays.allocateBytes(length, alignmentBytes);
    }

    @Override
    public SymmetricShorts allocateShorts(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays.allocateShorts(length, alignmentBytes);
    }

    @Override
    public SymmetricInts allocateInts(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays.allocateInts(length, alignmentBytes);
    }

    @Override
    public SymmetricLongs allocateLongs(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays.allocateLongs(length, alignmentBytes);
    }

    @Override
    public SymmetricFloats allocateFloats(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays.allocateFloats(length, alignmentBytes);
    }

    @Override
    public SymmetricDoubles allocateDoubles(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays.allocateDoubles(length, alignmentBytes);
    }

    @Override
    public String toString() {
        return "PE " + number + " of " + nPes();
    }
}
