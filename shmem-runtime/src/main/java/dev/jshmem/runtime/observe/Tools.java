package dev.jshmem.runtime.observe;

import dev.jshmem.Reduction;
import dev.jshmem.ShmemException;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.runtime.access.ContextIds;
import dev.jshmem.runtime.access.PlainAccess;
import dev.jshmem.runtime.access.RuntimeContext;
import dev.jshmem.runtime.access.TeamContexts;
import dev.jshmem.runtime.array.ArrayFactory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.TeamObserver;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.runtime.memory.Allocations;
import dev.jshmem.runtime.memory.MemoryObserver;
import dev.jshmem.runtime.team.Observers;
import dev.jshmem.runtime.team.TeamBlock;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Tool;
import dev.jshmem.tool.ToolHost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds the tools that the parameters ask for, and is their host. They use the world team through a gate, a context and
 * allocations of their own, which have no observers.
 */
public final class Tools implements ToolHost {
    private final PeState pe;
    private final Bootstrap bootstrap;
    private final Parameters parameters;
    private final boolean embedded;
    private final CollectiveGate gate;
    private final TeamContexts contexts;
    private final RuntimeContext context;
    private final Allocations allocations;
    private final ArrayFactory arrays;

    private Tools(TeamBlock world, Bootstrap bootstrap, Parameters parameters, boolean embedded) {
        this.bootstrap = bootstrap;
        this.parameters = parameters;
        this.embedded = embedded;
        pe = world.members().pe;
        gate = new CollectiveGate(world.members(), world.collectives(), pe.internal, TeamObserver.NONE);
        contexts = new TeamContexts(world.members(), null, new ContextIds());
        context = contexts.add(new PlainAccess(pe.internal), RuntimeContext.DEFAULT_ID);
        allocations = new Allocations(gate, MemoryObserver.NONE, Allocations.NO_LIMIT);
        arrays = new ArrayFactory(allocations, context);
    }

    /** Collective: attaches the tools that the parameters ask for, and returns the observers that report to them. */
    public static Observers attach(TeamBlock world, Bootstrap bootstrap, Parameters parameters, boolean embedded) {
        Set<String> names = requested(parameters);
        if (names.isEmpty()) {
            return Observers.NONE;
        }
        Tools host = new Tools(world, bootstrap, parameters, embedded);
        return new Probe(host.pe, host, host.attach(names));
    }

    /** If a tool has skipped a collective on this PE, the PEs that wait in it find out here. */
    void meetAfterFinish() {
        gate.meet(Call.FINALIZE);
    }

    /** Ends the tools' arrays. */
    void end() {
        allocations.endAll();
        contexts.endAll();
    }

    private static Set<String> requested(Parameters parameters) {
        Set<String> names = new TreeSet<>(parameters.list(Parameter.TOOLS));
        if (parameters.flag(Parameter.CHECK)) {
            names.add("check");
        }
        if (parameters.flag(Parameter.PROFILE)) {
            names.add("profile");
        }
        return names;
    }

    private Listener attach(Set<String> names) {
        Map<String, Tool> found = new TreeMap<>();
        for (Tool tool : ServiceLoader.load(Tool.class, Tools.class.getClassLoader())) {
            found.putIfAbsent(tool.name(), tool);
        }
        for (Tool tool : ServiceLoader.load(Tool.class)) { // a program's own may lie in its own class loader
            found.putIfAbsent(tool.name(), tool);
        }
        for (String name : names) {
            if (!found.containsKey(name)) {
                throw new ShmemException(pe.mistakes.message(
                        "init",
                        "there is no tool '" + name + "'. The class path has " + found.keySet()
                                + "; check and profile are in dev.jshmem:shmem-tools."));
            }
        }
        found.keySet().retainAll(names);
        List<Listener> listeners = new ArrayList<>();
        try {
            for (Tool tool : found.values()) {
                listeners.add(tool.attach(this));
            }
        } catch (Throwable failure) {
            listeners.forEach(Listener::detach);
            end();
            throw failure;
        }
        return listeners.size() == 1 ? listeners.getFirst() : new CompositeListener(listeners);
    }

    @Override
    public int myPe() {
        return pe.number;
    }

    @Override
    public int nPes() {
        return pe.jobSize;
    }

    @Override
    public String hostName(int other) {
        return pe.spml.roster().hostName(other);
    }

    @Override
    public boolean isEmbedded() {
        return embedded;
    }

    @Override
    public String parameter(String name) {
        return parameters.text(Parameter.named(name)
                .orElseThrow(() -> pe.mistakes.argument("parameter", "there is none named '" + name + "'.")));
    }

    @Override
    public Map<String, Long> counters() {
        return pe.spml.counters();
    }

    @Override
    public String transport(int other) {
        return pe.spml.routes().transport(other);
    }

    @Override
    public SymmetricLongs allocate(long length) {
        return arrays.bytesOf(allocateBytes(length * Long.BYTES)).asLongs();
    }

    @Override
    public void fence() {
        context.fence();
    }

    @Override
    public void completeAll() {
        pe.spml.completeAll();
    }

    @Override
    public long[] allGather(long value) {
        Collectives collectives = gate.enter(Call.TOOL);
        try {
            return collectives.allGather(value);
        } finally {
            gate.exit();
        }
    }

    @Override
    public byte[] broadcast(byte[] bytes) {
        byte[] copy = Arrays.copyOf(bytes, (int) allGather(bytes.length)[0]);
        Collectives collectives = gate.enter(Call.TOOL);
        try {
            collectives.combineArray(Call.BROADCAST, Reduction.OR, ElementType.BYTE, copy, copy.length, 0);
            return copy;
        } finally {
            gate.exit();
        }
    }

    @Override
    public List<byte[]> gather(byte[] contribution) {
        long[] lengths = allGather(contribution.length);
        long longest = Arrays.stream(lengths).max().orElseThrow();
        SymmetricAllocation memory = allocateBytes(Math.max(1, longest));
        SymmetricBytes bytes = arrays.bytesOf(memory);
        bytes.copyFrom(0, contribution, 0, contribution.length);
        gate.meet(Call.TOOL);
        List<byte[]> all = new ArrayList<>();
        for (int other = 0; pe.number == 0 && other < lengths.length; other++) {
            all.add(new byte[(int) lengths[other]]);
            bytes.getInto(0, all.getLast(), other);
        }
        allocations.freeInternal(memory, Call.TOOL, null);
        return all;
    }

    @Override
    public void failJob(RuntimeException cause) {
        bootstrap.failJob(cause);
    }

    private SymmetricAllocation allocateBytes(long bytes) {
        return allocations.allocateInternal(Call.TOOL, bytes, "a tool's memory");
    }
}
