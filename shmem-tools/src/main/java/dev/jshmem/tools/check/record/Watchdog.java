package dev.jshmem.tools.check.record;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.jshmem.linux.Threads;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.CallSites;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tools.check.analysis.Reports;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Tells the analyst, a few times a second, when this PE can do nothing until another does: each of its threads waits in
 * the library, or for one that does. Any thread might still do the awaited store, so in doubt it says nothing.
 */
final class Watchdog {
    private static final long INTERVAL_NANOS = 200_000_000;
    private static final String OWN_THREADS = "jshmem-";

    interface Sink {
        void stuck(Blocking call, long serial, String description);
    }

    private record Wait(Blocking call, long serial) {}

    private final ToolHost host;
    private final Sink sink;
    private final Map<Thread, Wait> waits = new ConcurrentHashMap<>();
    private final Map<Integer, String> names = new ConcurrentHashMap<>();

    /** Grows whenever a thread enters or leaves a wait. */
    private final AtomicLong serial = new AtomicLong();

    /** In an embedded job, older threads belong to whoever runs it, and other PEs answer for themselves. */
    private final long firstThreadId;

    private final Thread main = Thread.currentThread();
    private final Thread thread;
    private volatile boolean stopping;

    Watchdog(ToolHost host, Sink sink) {
        this.host = host;
        this.sink = sink;
        thread = Thread.ofPlatform()
                .name(OWN_THREADS + "check-watchdog")
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(this::watch);
        firstThreadId = host.isEmbedded() ? main.threadId() : 0;
        thread.start();
    }

    void named(Block block, String name) {
        names.put(block.id(), name);
    }

    void freed(Block block) {
        names.remove(block.id());
    }

    void enter(Blocking call) {
        boolean endsByItself = call instanceof Blocking.Quiet || (call instanceof Blocking.Wait wait && wait.timed());
        if (!endsByItself) {
            waits.put(Thread.currentThread(), new Wait(call, serial.incrementAndGet()));
        }
    }

    void leave() {
        if (waits.remove(Thread.currentThread()) != null) {
            serial.incrementAndGet();
        }
    }

    void stop() {
        stopping = true;
        LockSupport.unpark(thread);
        Threads.join(thread);
    }

    private void watch() {
        try {
            for (long before = -1; !stopping; LockSupport.parkNanos(INTERVAL_NANOS)) {
                long now = serial.get();
                Map<Thread, Wait> current = Map.copyOf(waits);
                if (now == before && !current.isEmpty() && !mayAnotherThreadAct(current.keySet())) {
                    host.completeAll(); // what is still on its way may be what a peer waits for
                    Wait oldest = current.values().stream()
                            .min(Comparator.comparingLong(Wait::serial))
                            .orElseThrow();
                    sink.stuck(
                            oldest.call,
                            now,
                            current.entrySet().stream()
                                    .map(entry ->
                                            describe(entry.getValue().call) + " at " + CallSites.of(entry.getKey()))
                                    .distinct()
                                    .collect(Collectors.joining("; and in ")));
                }
                before = now;
            }
        } catch (RuntimeException jobEnded) {
            // The program's own threads find out in the same way.
        }
    }

    private String describe(Blocking call) {
        if (call instanceof Blocking.Wait wait) {
            Span span = wait.elements();
            return call.operation() + " on "
                    + Reports.elements(span.offset(), span.offset() + span.runBytes(), span.width()) + " of "
                    + describe(span.block());
        }
        return call instanceof Blocking.Mailbox ? "a mailbox's " + call.operation() : call.operation();
    }

    private String describe(Block block) {
        String name = names.get(block.id());
        return name == null ? block.description() : Reports.named(name, block.description());
    }

    private boolean mayAnotherThreadAct(Set<Thread> waiting) {
        boolean hasVirtualThreads = false;
        for (Map.Entry<Thread, StackTraceElement[]> entry :
                Thread.getAllStackTraces().entrySet()) {
            Thread other = entry.getKey();
            ThreadGroup group = other.getThreadGroup();
            String name = other.getName();
            boolean ofVirtualThreads = name.startsWith("VirtualThread-")
                    || (group != null && group.getName().equals("CarrierThreads"));
            hasVirtualThreads |= ofVirtualThreads;
            boolean ofTheJvm = group == null
                    || group.getParent() == null
                    || group.getName().equals("InnocuousThreadGroup")
                    || entry.getValue().length == 0;
            boolean ofAnotherPe = host.isEmbedded() && name.startsWith("PE ") && !other.equals(main);
            boolean parked = isIdleWorker(entry.getValue())
                    || other.getState() == Thread.State.WAITING
                    || other.getState() == Thread.State.BLOCKED;
            if (!(ofVirtualThreads
                    || ofTheJvm
                    || ofAnotherPe
                    || parked
                    || name.startsWith(OWN_THREADS)
                    || other.threadId() < firstThreadId
                    || waiting.contains(other))) {
                return true;
            }
        }
        return hasVirtualThreads && hasOtherVirtualThread(waiting);
    }

    /** A worker of a fork-join pool waits for tasks with a timeout, but only to end itself then. */
    private static boolean isIdleWorker(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .anyMatch(frame -> frame.getClassName().equals(ForkJoinPool.class.getName())
                        && frame.getMethodName().equals("awaitWork"));
    }

    /** Only a thread dump shows virtual threads. One that is parked may be waiting for I/O, so any at all counts. */
    private boolean hasOtherVirtualThread(Set<Thread> waiting) {
        Set<Long> known = waiting.stream().map(Thread::threadId).collect(Collectors.toSet());
        try {
            Path directory = Files.createTempDirectory("jshmem-check");
            Path dump = directory.resolve("threads");
            try {
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
                return Files.readAllLines(dump).stream()
                        .filter(line -> line.startsWith("#") && line.contains("\" virtual"))
                        .map(line -> Long.valueOf(line.substring(1, line.indexOf(' '))))
                        .anyMatch(id -> id >= firstThreadId && !known.contains(id));
            } finally {
                Files.deleteIfExists(dump);
                Files.delete(directory);
            }
        } catch (IOException e) {
            return true;
        }
    }
}
