package dev.jshmem.tools.check.agent;

import static dev.jshmem.tools.check.watch.TaskHook.ACQUIRE;
import static dev.jshmem.tools.check.watch.TaskHook.INTERRUPT;
import static dev.jshmem.tools.check.watch.TaskHook.INTERRUPTED;
import static dev.jshmem.tools.check.watch.TaskHook.JOINED;
import static dev.jshmem.tools.check.watch.TaskHook.QUIESCED;
import static dev.jshmem.tools.check.watch.TaskHook.RAN;
import static dev.jshmem.tools.check.watch.TaskHook.RELEASE;
import static dev.jshmem.tools.check.watch.TaskHook.RUN;
import static dev.jshmem.tools.check.watch.TaskHook.START;
import static dev.jshmem.tools.check.watch.TaskHook.STREAM_BEGUN;
import static dev.jshmem.tools.check.watch.TaskHook.STREAM_ENDED;
import static dev.jshmem.tools.check.watch.TaskHook.SUBMIT;

import dev.jshmem.tools.check.watch.TaskHook;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A place in one of the JDK's classes where a {@link TaskHook} is called.
 *
 * @param name of the method, or of what is read or called
 * @param slot the local variable that is the hook's subject at an entry. Its second argument is {@code this}
 */
record JdkRule(TaskHook hook, JdkRule.Position position, String name, int slot) {
    enum Position {
        ENTRY,
        /** Before each return, for {@code this}. */
        RETURN,
        /** Before each return, for the object that is returned. */
        RESULT,
        /** After each read of a field, for the object that has it. */
        READ,
        /** Before each call of a method with no arguments, for its receiver. */
        CALL
    }

    private static final String CONCURRENT = "java/util/concurrent/";
    private static final String FUTURE = CONCURRENT + "CompletableFuture";
    private static final Map<String, List<JdkRule>> BY_CLASS = new HashMap<>();

    /** Its nested classes run the dependent actions, but not every one of them reads a result. */
    private static final List<JdkRule> OF_DEPENDENTS = List.of(new JdkRule(ACQUIRE, Position.READ, "result", 0));

    static {
        for (String thread : List.of("java/lang/Thread", "java/lang/VirtualThread")) {
            add(thread, START, Position.ENTRY, 0, "start");
            add(thread, INTERRUPT, Position.ENTRY, 0, "interrupt");
            add(thread, INTERRUPTED, Position.RETURN, 0, "isInterrupted getAndClearInterrupt");
        }
        add("java/lang/Thread", JOINED, Position.RETURN, 0, "join isAlive");
        add("java/lang/InterruptedException", INTERRUPTED, Position.RETURN, 0, "<init>");

        String pool = CONCURRENT + "ThreadPoolExecutor";
        add(pool, SUBMIT, Position.ENTRY, 1, "execute");
        add(pool, RUN, Position.CALL, 0, "run");
        add(pool, ACQUIRE, Position.RESULT, 0, "getTask"); // for beforeExecute
        add(pool, RELEASE, Position.ENTRY, 0, "processWorkerExit");
        add(pool, ACQUIRE, Position.ENTRY, 0, "runWorker"); // it may replace a worker that has ended
        add(pool, ACQUIRE, Position.RETURN, 0, "awaitTermination isTerminated");
        add(CONCURRENT + "ScheduledThreadPoolExecutor", SUBMIT, Position.ENTRY, 1, "delayedExecute reExecutePeriodic");
        add(CONCURRENT + "ThreadPerTaskExecutor", RELEASE, Position.ENTRY, 0, "taskComplete");
        add(CONCURRENT + "ThreadPerTaskExecutor", ACQUIRE, Position.RETURN, 0, "awaitTermination isTerminated");
        add(CONCURRENT + "ThreadPerTaskExecutor$AnyResultHolder", RELEASE, Position.ENTRY, 0, "complete");
        add(CONCURRENT + "ThreadPerTaskExecutor$AnyResultHolder", ACQUIRE, Position.RETURN, 0, "result");
        add(CONCURRENT + "FutureTask", RELEASE, Position.ENTRY, 0, "set setException");
        add(CONCURRENT + "FutureTask", ACQUIRE, Position.READ, 0, "state");
        add(CONCURRENT + "ExecutorCompletionService", ACQUIRE, Position.RESULT, 0, "take poll");
        add(CONCURRENT + "StructuredTaskScopeImpl", RELEASE, Position.ENTRY, 0, "onComplete");
        add(CONCURRENT + "StructuredTaskScopeImpl", ACQUIRE, Position.RETURN, 0, "join");

        String task = CONCURRENT + "ForkJoinTask";
        add(task, SUBMIT, Position.ENTRY, 0, "fork");
        add(task, RUN, Position.ENTRY, 0, "doExec");
        add(task, RAN, Position.RETURN, 0, "doExec");
        add(task, RELEASE, Position.ENTRY, 0, "setDone trySetThrown");
        add(task, ACQUIRE, Position.READ, 0, "status");
        add(task, ACQUIRE, Position.RETURN, 0, "awaitDone");
        add(task, QUIESCED, Position.RETURN, 0, "helpQuiesce");
        add(CONCURRENT + "DelayScheduler$ScheduledForkJoinTask", RELEASE, Position.ENTRY, 0, "postExec");
        String completer = CONCURRENT + "CountedCompleter";
        add(completer, RELEASE, Position.ENTRY, 0, "setPendingCount addToPendingCount");
        add(completer, RELEASE, Position.ENTRY, 0, "compareAndSetPendingCount weakCompareAndSetPendingCount");
        add(completer, ACQUIRE, Position.READ, 0, "pending");
        String forkJoin = CONCURRENT + "ForkJoinPool";
        add(forkJoin, SUBMIT, Position.ENTRY, 2, "poolSubmit");
        add(forkJoin, SUBMIT, Position.ENTRY, 1, "externalSubmit scheduleDelayedTask");
        add(forkJoin, QUIESCED, Position.RETURN, 0, "awaitTermination awaitQuiescence close isQuiescent isTerminated");

        add(FUTURE, RELEASE, Position.ENTRY, 0, "internalComplete completeNull completeValue completeThrowable");
        add(FUTURE, RELEASE, Position.ENTRY, 0, "completeRelay obtrudeValue obtrudeException tryPushStack");
        add(FUTURE, ACQUIRE, Position.READ, 0, "result");

        String subscription = CONCURRENT + "SubmissionPublisher$BufferedSubscription";
        add(subscription, RELEASE, Position.ENTRY, 0, "offer retryOffer onSubscribe onComplete onError");
        add(subscription, RELEASE, Position.RETURN, 0, "consumeNext consumeSubscribe");
        add(subscription, ACQUIRE, Position.ENTRY, 0, "consumeNext consumeSubscribe consumeComplete consumeError");

        for (String kind : List.of("Reference", "Int", "Long", "Double")) {
            add("java/util/stream/" + kind + "Pipeline", STREAM_BEGUN, Position.ENTRY, 0, "forEachOrdered");
            add("java/util/stream/" + kind + "Pipeline", STREAM_ENDED, Position.RETURN, 0, "forEachOrdered");
        }
        add("java/util/stream/ReferencePipeline", STREAM_BEGUN, Position.ENTRY, 1, "collect");
        add("java/util/stream/ReferencePipeline", STREAM_ENDED, Position.RETURN, 0, "collect");
        add("java/util/stream/GathererOp", STREAM_BEGUN, Position.ENTRY, 0, "evaluate");
        add("java/util/stream/GathererOp", STREAM_ENDED, Position.RETURN, 0, "evaluate");

        add("java/util/Timer", SUBMIT, Position.ENTRY, 1, "sched");
        add("java/util/TimerThread", RUN, Position.CALL, 0, "run");
    }

    /** By a name with slashes. */
    static List<JdkRule> of(String className) {
        return isOptional(className) ? OF_DEPENDENTS : BY_CLASS.getOrDefault(className, List.of());
    }

    /** Whether it is no fault if the class has no place for its rules. */
    static boolean isOptional(String className) {
        return className.startsWith(FUTURE + "$");
    }

    static Set<String> classes() {
        return BY_CLASS.keySet();
    }

    private static void add(String className, TaskHook hook, Position position, int slot, String names) {
        BY_CLASS.putIfAbsent(className, new ArrayList<>());
        for (String name : names.split(" ", -1)) {
            Objects.requireNonNull(BY_CLASS.get(className)).add(new JdkRule(hook, position, name, slot));
        }
    }
}
