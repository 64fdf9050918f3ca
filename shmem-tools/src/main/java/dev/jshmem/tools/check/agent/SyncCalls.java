package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.threads.SyncObject;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The hooks around a call that may order threads. Whether its receiver is a concurrent object shows only when it runs. A
 * method that is not known to only read or only write counts as both, which can hide a race but not invent one.
 *
 * @param source the operand of which the result may be a view, or -1
 */
record SyncCalls(List<HookCall> before, List<HookCall> after, int source) {
    static final SyncCalls NONE = new SyncCalls(List.of(), List.of(), -1);

    private static final Pattern CANDIDATES = Pattern.compile(
            "java/util/concurrent/.*|org/jctools/.*"
                    + "|org/agrona/concurrent/.*|dev/jshmem/Pending|java/lang/(Iterable|StringBuffer)|java/util/(Vector|Stack|Hashtable"
                    + "|Properties|\\w*(Collection|Iterator|Enumeration|Spliterator|Queue|Deque)|(Abstract|Sorted|Navigable|Sequenced)?(List|Set|Map))");

    /** The JDK's own classes have hooks for these, or they order nothing. */
    private static final Pattern LEFT_OUT =
            Pattern.compile("java/util/ArrayDeque|java/util/PriorityQueue|java/util/concurrent/"
                    + "(\\w*(Future|Executor|Executors|ExecutorService|Task|Action|Completer|Pool|Exception)|CompletionStage|Callable|TimeUnit"
                    + "|ThreadLocalRandom|locks/LockSupport)");

    private static final Pattern UNORDERED =
            Pattern.compile("\\w*(Plain|Opaque)|getClass|notify|notifyAll|signal|signalAll");
    private static final Pattern READS = Pattern.compile(
            "get(?!And)\\w*|(is|has|contains|peek|lock|tryLock|acquire|tryAcquire)\\w*"
                    + "|\\w+Value|size|element|next|iterator|stream|keySet|values|entrySet|toArray|toString|sum|(?!tryConvert)\\w+Lock|validate");
    private static final Pattern WRITES =
            Pattern.compile("(unlock|release)\\w*|countDown|lazySet|setRelease|setVolatile");
    private static final Pattern HANDLE_READS =
            Pattern.compile("get\\w*(Volatile|Acquire)|(acquire|load|loadLoad)Fence");
    private static final Pattern HANDLE_WRITES =
            Pattern.compile("(set|put)\\w*(Volatile|Release)|putOrdered\\w+|(release|store|storeStore)Fence");
    private static final Pattern HANDLE_UPDATES =
            Pattern.compile("(weakC|c)ompareAnd(?!SetPlain)\\w+|getAnd\\w+|fullFence");

    static SyncCalls of(Invocation call, ClassFacts facts) {
        String owner = call.owner();
        String name = call.name();
        if (owner.equals("java/lang/invoke/VarHandle") || owner.equals("sun/misc/Unsafe")) {
            boolean both = HANDLE_UPDATES.matcher(name).matches();
            return ofHandle(
                    call,
                    both || HANDLE_READS.matcher(name).matches(),
                    both || HANDLE_WRITES.matcher(name).matches());
        } else if (owner.startsWith("java/util/concurrent/atomic/") && owner.endsWith("FieldUpdater")) {
            return call.hasReceiver() ? ofHandle(call, !name.matches("set|lazySet"), !name.equals("get")) : NONE;
        } else if (name.equals("wait")
                && call.hasReceiver()
                && call.type().descriptorString().matches("\\(J?I?\\)V")) {
            return new SyncCalls(List.of(HookCall.sync("waitOnMonitor", 0)), List.of(), -1);
        } else if (asksForThread(call, facts)) {
            return new SyncCalls(List.of(HookCall.sync("usesThread")), List.of(), -1);
        }
        List<HookCall> before = new ArrayList<>();
        List<HookCall> after = new ArrayList<>();
        int source = -1;
        if (call.hasReceiver()
                && !UNORDERED.matcher(name).matches()
                && facts.descendsFrom(owner, SyncCalls::isCandidate)) {
            addForReceiver(call, before, after);
            source = 0;
        }
        // The JDK may use a concurrent collection on the program's behalf, as in new ArrayList<>(queue).
        List<ClassDesc> operands = owner.startsWith("java/util/") ? call.operands() : List.of();
        for (int i = call.hasReceiver() ? 1 : 0; i < operands.size(); i++) {
            if (operands.get(i).descriptorString().matches("Ljava/util/(Collection|Map|List|Set|Deque);")) {
                after.add(HookCall.sync("acquire", i));
                if (name.equals("drainTo")
                        || (owner.equals("java/util/Collections") && name.matches("addAll|copy|fill"))) {
                    before.add(HookCall.sync("release", i));
                }
                source = owner.equals("java/util/Collections") ? i : source;
            }
        }
        ClassDesc result = call.type().returnType();
        boolean mayBeView =
                result.isClassOrInterface() && !result.descriptorString().startsWith("Ljava/lang/");
        return before.isEmpty() && after.isEmpty() ? NONE : new SyncCalls(before, after, mayBeView ? source : -1);
    }

    private static void addForReceiver(Invocation call, List<HookCall> before, List<HookCall> after) {
        String name = call.name();
        boolean runsProgramCode =
                call.type().descriptorString().matches("\\(.*Ljava/(util/function/|lang/Runnable).*\\).*")
                        || call.owner().equals("dev/jshmem/Pending")
                        || (call.owner().endsWith("/CyclicBarrier") && name.equals("await"))
                        || (call.owner().endsWith("/Phaser") && name.startsWith("arrive"))
                        || (!call.owner().startsWith("java/") && name.matches("await|arrive\\w*"));
        boolean ofLatch = call.owner().endsWith("/CountDownLatch");
        boolean ofAtomic = call.owner().startsWith("java/util/concurrent/atomic/");
        if (!runsProgramCode && (READS.matcher(name).matches() || (ofLatch && name.equals("await")))) {
            after.add(HookCall.sync("acquire", 0));
        } else if (!runsProgramCode && (WRITES.matcher(name).matches() || (ofAtomic && name.equals("set")))) {
            before.add(HookCall.sync("release", 0));
        } else {
            before.add(HookCall.sync("beginCall", 0, HookCall.constant(runsProgramCode)));
            after.add(HookCall.sync("endCall", 0, HookCall.constant(runsProgramCode)));
        }
    }

    /** A handle's first argument is the object whose field or element it accesses, unless that field is static. */
    private static SyncCalls ofHandle(Invocation call, boolean reads, boolean writes) {
        int values = call.name().contains("ompareAnd") ? 2 : writes ? 1 : 0;
        List<ClassDesc> arguments = call.type().parameterList();
        Object holder = arguments.size() > values && !arguments.getFirst().isPrimitive() ? (Object) 1 : HookCall.NULL;
        HookCall.Argument field = HookCall.constant(SyncObject.ANY_FIELD);
        boolean updater = call.owner().endsWith("FieldUpdater");
        Object target = updater && !arguments.isEmpty() ? (Object) 1 : holder;
        return new SyncCalls(
                writes ? List.of(HookCall.sync("writeField", target, field)) : List.of(),
                reads ? List.of(HookCall.sync("readField", target, field)) : List.of(),
                -1);
    }

    private static boolean asksForThread(Invocation call, ClassFacts facts) {
        return call.name().equals("currentThread")
                || (call.name().equals("get")
                        && facts.descendsFrom(call.owner(), name -> name.endsWith("ThreadLocal")));
    }

    private static boolean isCandidate(String name) {
        return CANDIDATES.matcher(name).matches() && !LEFT_OUT.matcher(name).matches();
    }

    boolean isEmpty() {
        return before.isEmpty() && after.isEmpty();
    }
}
