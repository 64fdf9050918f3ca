package dev.jshmem.spml;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Protection;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.EmbeddedGroup;
import dev.jshmem.linux.Memory;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.PeDescription;
import dev.jshmem.spml.peers.TransportChoice;
import dev.jshmem.spml.send.MessageProtocol;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The SPMLs of several PEs on a {@link SimulatedNetwork}. Each PE has exposed some memory, and has as much heap. */
public final class SimulatedJob implements AutoCloseable {
    public static final int MEMORY_BYTES = 64 << 10;

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    public final SimulatedNetwork network;

    private final List<Bootstrap> members;
    private final List<Spml> spmls;
    private final List<Region> exposed;

    public SimulatedJob(SimulatedNetwork.Kind kind, int size) {
        this(kind, size, 0, Map.of());
    }

    public SimulatedJob(SimulatedNetwork.Kind kind, int size, long seed, Map<String, String> settings) {
        network = new SimulatedNetwork(kind, size, seed);
        members = IntStream.range(0, size)
                .mapToObj(new EmbeddedGroup(size)::member)
                .toList();
        Parameters parameters = Parameters.resolve(settings, new Properties(), Map.of());
        spmls = onEveryPe(pe -> Spml.open(
                members.get(pe),
                parameters,
                List.of(new TransportChoice(network, true)),
                PeDescription.ofThisPe(parameters)));
        exposed = expose(Protection.READ_WRITE);
    }

    public Spml spml(int pe) {
        return spmls.get(pe);
    }

    public MessageProtocol messages(int pe) {
        return spml(pe).messages();
    }

    /** The exposed memory, as {@code pe} names it. No peer's is mapped. */
    public Region exposed(int pe) {
        return exposed.get(pe);
    }

    public Region heap(int pe) {
        return spml(pe).memory().heapRegion();
    }

    /** Has every PE expose more memory, and returns each one's name for it. */
    public List<Region> expose(Protection protection) {
        return expose(protection, Arena.ofAuto());
    }

    public List<Region> expose(Protection protection, Arena arena) {
        return onEveryPe(pe -> spml(pe).memory()
                .regions()
                .expose(arena.allocate(MEMORY_BYTES, Long.BYTES), protection, words -> allGather(pe, words)));
    }

    /** Reads a word of the owner's version of a region, past the library. */
    public static long peek(Region region, long offset) {
        return Memory.getLongAcquire(region.localAddress(offset));
    }

    public long counter(int pe, String name) {
        return spml(pe).counters().get(name);
    }

    /** Makes a call of {@code pe} on another thread, and returns when the call has ended or is in a long wait. */
    public CompletableFuture<Void> begin(int pe, Runnable call) {
        CompletableFuture<Void> result = new CompletableFuture<>();
        Thread thread = Thread.ofPlatform().daemon().start(() -> {
            try {
                call.run();
                result.complete(null);
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        await(() -> result.isDone()
                || spml(pe).waiter().longWaits().current().stream()
                        .anyMatch(wait -> wait.thread().equals(thread)));
        return result;
    }

    public static <T> T join(CompletableFuture<T> call) {
        return call.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    /** Waits without a call to the library, so that only its own threads can make the condition true. */
    public static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() - start < PATIENCE.toNanos(), "the condition never came true");
            LockSupport.parkNanos(100_000);
        }
    }

    public static long[] filled(int bytes, long value) {
        long[] words = new long[bytes / Long.BYTES];
        Arrays.fill(words, value);
        return words;
    }

    @Override
    public void close() {
        network.shutDown();
        spmls.forEach(Spml::close);
    }

    private <T> List<T> onEveryPe(IntFunction<T> work) {
        List<CompletableFuture<T>> results = IntStream.range(0, members.size())
                .mapToObj(pe -> onNewThread(() -> work.apply(pe)))
                .toList();
        return results.stream().map(SimulatedJob::join).toList();
    }

    private static <T> CompletableFuture<T> onNewThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread.ofPlatform().daemon()::start);
    }

    private long[] allGather(int pe, long[] words) {
        byte[] own = MemorySegment.ofArray(words).toArray(JAVA_BYTE);
        return members.get(pe).allGather(own).stream()
                .flatMapToLong(
                        bytes -> Arrays.stream(MemorySegment.ofArray(bytes).toArray(JAVA_LONG_UNALIGNED)))
                .toArray();
    }
}
