import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricInts;
import dev.jshmem.Team;
import java.util.Arrays;

/**
 * The NAS integer sort: ranks the same keys ten times, and checks the ranks that the benchmark publishes.
 *
 * <p>Each PE groups its keys into buckets, and the buckets are dealt out so that all PEs get about as many keys. A PE
 * claims room at each target with a fetch-add, puts its keys there, and ranks what it has received by counting.
 *
 * <p>Arguments: the class, S (the default), W or A, and how often to do the ten rankings (default 1).
 */
public class NasIs {
    static final int ITERATIONS = 10;
    static final int LOG_BUCKETS = 10;
    static final int BUCKETS = 1 << LOG_BUCKETS;
    static final int PROBES = 5;

    /** In iteration t, the key at {@code index} must have the rank {@code rank + slope * t}. */
    record Probe(int index, int rank, int slope) {}

    /** A class of the benchmark. */
    static class Problem {
        final int keys;
        final int maxKey;
        final Probe[] probes;

        Problem(int logKeys, int logMaxKey, Probe... probes) {
            this.keys = 1 << logKeys;
            this.maxKey = 1 << logMaxKey;
            this.probes = probes;
        }

        static Problem named(String name) {
            return switch (name) {
                case "S" ->
                    new Problem(
                            16,
                            11,
                            new Probe(48427, 0, 1),
                            new Probe(17148, 18, 1),
                            new Probe(23627, 346, 1),
                            new Probe(62548, 64917, -1),
                            new Probe(4431, 65463, -1));
                case "W" ->
                    new Problem(
                            20,
                            16,
                            new Probe(357773, 1247, 1),
                            new Probe(934767, 11696, 1),
                            new Probe(875723, 1039987, -1),
                            new Probe(898999, 1043896, -1),
                            new Probe(404505, 1048018, -1));
                case "A" ->
                    new Problem(
                            23,
                            19,
                            new Probe(2112377, 103, 1),
                            new Probe(662041, 17522, 1),
                            new Probe(5336171, 123927, 1),
                            new Probe(3642833, 8288933, -1),
                            new Probe(4250760, 8388265, -1));
                default -> throw new IllegalArgumentException("The class is " + name + ". Give S, W or A.");
            };
        }
    }

    /** The benchmark's generator: x becomes 5^13 x, modulo 2^46. */
    static class Draws {
        static final long MULTIPLIER = 1220703125;
        static final long MASK = (1L << 46) - 1;
        long x = 314159265;

        Draws(long skipped) {
            for (long power = MULTIPLIER; skipped > 0; skipped >>= 1, power *= power) {
                x = (skipped & 1) == 0 ? x : (x * power) & MASK;
            }
        }

        long next() {
            x = (x * MULTIPLIER) & MASK;
            return x;
        }

        /** The mean of four draws, scaled. */
        int nextKey(int maxKey) {
            return (int) ((next() + next() + next() + next()) >> (48 - Integer.numberOfTrailingZeros(maxKey)));
        }
    }

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            String name = args.length > 0 ? args[0] : "S";
            int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 1;
            if (rounds < 1 || rounds > 1_000_000) {
                throw new IllegalArgumentException("The rounds are " + rounds + ". Give 1 to 1000000.");
            }
            NasIs sort = new NasIs(shmem, Problem.named(name));

            shmem.barrierAll();
            long start = System.nanoTime();
            int passed = 0;
            for (int round = 0; round < rounds; round++) {
                passed += sort.rankTenTimes();
            }
            passed = shmem.world().reduceInt(Reduction.SUM, passed);
            double millis = (System.nanoTime() - start) / 1e6;

            check(passed == rounds * ITERATIONS * PROBES, "only " + passed + " probes have the published rank");
            sort.checkOrder();
            sort.free();
            if (shmem.myPe() == 0) {
                System.out.printf("NAS IS, class %s, %d PEs: %.2f ms, verified%n", name, shmem.nPes(), millis);
            }
        });
    }

    final Team world;
    final Problem problem;
    /** A key's bucket is its top bits. */
    final int shift;

    /** This PE's share of the keys, which starts at {@code firstIndex} of them all. */
    final int[] keys;

    final int firstIndex;

    /** The first keys as they were generated. The rankings change no others. */
    final int[] firstKeys;

    final int[] grouped;
    final SymmetricInts inbox;
    final SymmetricInts inboxSize;

    /** For each key that this PE ranks, from {@code lowKey} to below {@code highKey}, how many received are smaller. */
    final int[] smaller;

    int lowKey;
    int highKey;
    int keysOnLowerPes;
    int received;

    NasIs(Shmem shmem, Problem problem) {
        this.world = shmem.world();
        this.problem = problem;
        shift = Integer.numberOfTrailingZeros(problem.maxKey) - LOG_BUCKETS;
        firstIndex = shareStart(world.myPe());
        keys = new int[shareStart(world.myPe() + 1) - firstIndex];
        grouped = new int[keys.length];
        smaller = new int[problem.maxKey + 1];
        // A PE gets less than a bucket more than its share, and the fullest bucket has a 380th of the keys.
        inbox = shmem.allocateInts(problem.keys / world.nPes() + problem.keys / 128);
        inboxSize = shmem.allocateInts(1);
        generate(keys, new Draws(4L * firstIndex), problem.maxKey);
        firstKeys = Arrays.copyOf(keys, Math.min(keys.length, 2 * ITERATIONS + 1));
    }

    int shareStart(int pe) {
        return (int) ((long) problem.keys * pe / world.nPes());
    }

    boolean holds(int index) {
        return index >= firstIndex && index < firstIndex + keys.length;
    }

    void change(int index, int key) {
        if (holds(index)) {
            keys[index - firstIndex] = key;
        }
    }

    /** Returns how many probes this PE found to be right. */
    int rankTenTimes() {
        System.arraycopy(firstKeys, 0, keys, 0, firstKeys.length);
        int passed = 0;
        for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
            passed += rank(iteration);
        }
        return passed;
    }

    int rank(int iteration) {
        change(iteration, iteration);
        change(iteration + ITERATIONS, problem.maxKey - iteration);

        // One sum tells every PE the buckets' sizes and, after them, the probes' keys.
        int[] sizes = new int[BUCKETS];
        countBuckets(keys, shift, sizes);
        int[] totals = Arrays.copyOf(sizes, BUCKETS + PROBES);
        int[] starts = new int[BUCKETS + 1];
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            starts[bucket + 1] = starts[bucket] + totals[bucket];
        }
        group(keys, shift, starts.clone(), grouped);
        for (int p = 0; p < PROBES; p++) {
            int index = problem.probes[p].index();
            totals[BUCKETS + p] = holds(index) ? keys[index - firstIndex] : 0;
        }
        inboxSize.setLocal(0, 0);
        world.reduce(Reduction.SUM, totals);

        exchange(totals, starts);
        Arrays.fill(smaller, lowKey, highKey + 1, 0);
        countKeys(inbox, received, smaller);
        accumulate(smaller, lowKey, highKey);

        int passed = 0;
        for (int p = 0; p < PROBES; p++) {
            int key = totals[BUCKETS + p];
            int published = problem.probes[p].rank() + problem.probes[p].slope() * iteration;
            if (key >= lowKey && key < highKey && keysOnLowerPes + smaller[key] == published) {
                passed++;
            }
        }
        return passed;
    }

    /** Each PE in turn takes buckets until it has its share of the keys. */
    void exchange(int[] totals, int[] starts) {
        int end = 0;
        int dealt = 0;
        for (int pe = 0; pe < world.nPes(); pe++) {
            int first = end;
            int dealtBefore = dealt;
            while (dealt < shareStart(pe + 1)) {
                dealt += totals[end++];
            }
            int count = starts[end] - starts[first];
            inbox.put(inboxSize.atomicFetchAdd(0, count, pe), grouped, starts[first], count, pe);
            if (pe == world.myPe()) {
                lowKey = first << shift;
                highKey = end << shift;
                keysOnLowerPes = dealtBefore;
            }
        }
        world.barrier();
        received = inboxSize.getLocal(0);
    }

    // Each long loop has a small method of its own, which the JIT compiles soon and once.

    static void generate(int[] keys, Draws draws, int maxKey) {
        for (int i = 0; i < keys.length; i++) {
            keys[i] = draws.nextKey(maxKey);
        }
    }

    static void countBuckets(int[] keys, int shift, int[] sizes) {
        for (int key : keys) {
            sizes[(key >> shift) & (sizes.length - 1)]++; // the mask spares the JIT a range check
        }
    }

    static void group(int[] keys, int shift, int[] next, int[] grouped) {
        for (int key : keys) {
            grouped[next[key >> shift]++] = key;
        }
    }

    static void countKeys(SymmetricInts inbox, int received, int[] counts) {
        for (int i = 0; i < received; i++) {
            counts[inbox.getLocal(i) + 1]++;
        }
    }

    static void accumulate(int[] counts, int lowKey, int highKey) {
        for (int key = lowKey; key < highKey; key++) {
            counts[key + 1] += counts[key];
        }
    }

    /** Moves each key to its rank. The result must ascend within this PE's range, and lack no key. */
    void checkOrder() {
        int[] sorted = new int[received];
        for (int i = 0; i < received; i++) {
            int key = inbox.getLocal(i);
            sorted[smaller[key]++] = key;
        }
        check(ascends(sorted, lowKey, highKey), "the keys are out of order");
        long surplus = world.reduceLong(Reduction.SUM, sum(sorted) - sum(keys));
        check(surplus == 0 && world.reduceInt(Reduction.SUM, received) == problem.keys, "keys were lost or changed");
    }

    static boolean ascends(int[] keys, int lowKey, int highKey) {
        int previous = lowKey;
        for (int key : keys) {
            if (key < previous) {
                return false;
            }
            previous = key;
        }
        return keys.length == 0 || previous < highKey;
    }

    static long sum(int[] keys) {
        long sum = 0;
        for (int key : keys) {
            sum += key;
        }
        return sum;
    }

    void free() {
        inboxSize.free();
        inbox.free();
    }

    static void check(boolean ok, String complaint) {
        if (!ok) {
            throw new IllegalStateException("Wrong result: " + complaint);
        }
    }
}
