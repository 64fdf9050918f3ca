package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Codec;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * Sends a list of particles to the PEs that own their places, and ends with a list. With the argument
 * {@value CallsBench#OTHER_WAY}, it packs them by hand for an {@code alltoallv}. A row's size is the bytes of one PE's
 * particles. The other arguments are rows, as for {@link ShmemBench}.
 */
public final class RouteBench {
    public static final int PARTICLE_BYTES = 28;
    public static final int FEW_BYTES = 100 * PARTICLE_BYTES;
    public static final int SOME_BYTES = 10_000 * PARTICLE_BYTES;
    public static final int MANY_BYTES = 100_000 * PARTICLE_BYTES;

    private static final int WORDS = 4;

    private record Particle(long id, double x, double y, float mass) {}

    private static final Codec<Particle> PARTICLES = Codec.of(Particle.class);

    private final Team world;
    private final int pes;
    private final int count;
    private final List<Particle> leaving;
    private List<Particle> arrived = List.of();

    private RouteBench(Shmem shmem, int count) {
        world = shmem.world();
        pes = shmem.nPes();
        this.count = count;
        leaving = particlesOf(shmem.myPe());
    }

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean byHand = rows.remove(CallsBench.OTHER_WAY);
        Shmem.run(shmem -> new Meter(new ShmemCrew(shmem), rows)
                .measureSizes(
                        "route_records",
                        Who.TOGETHER,
                        Unit.NS,
                        bytes -> new RouteBench(shmem, bytes / PARTICLE_BYTES).loop(shmem, byHand),
                        FEW_BYTES,
                        SOME_BYTES,
                        MANY_BYTES));
    }

    private Loop loop(Shmem shmem, boolean byHand) {
        Supplier<List<Particle>> move = byHand ? new ByHand(shmem) : () -> world.route(PARTICLES, leaving, this::owner);
        return new Loop() {
            @Override
            public void run(int iterations) {
                for (int i = 0; i < iterations; i++) {
                    arrived = move.get();
                }
            }

            @Override
            public void verify() {
                List<Particle> expected = new ArrayList<>();
                for (int pe = 0; pe < pes; pe++) {
                    expected.addAll(particlesOf(pe));
                }
                expected.removeIf(particle -> owner(particle) != world.myPe());
                check("route_records", 1, expected.equals(arrived) ? 1 : 0);
            }

            @Override
            public boolean makesGarbage() {
                return true;
            }
        };
    }

    private List<Particle> particlesOf(int pe) {
        SplittableRandom random = new SplittableRandom(pe);
        List<Particle> particles = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            particles.add(
                    new Particle((long) pe * count + i, random.nextDouble(), random.nextDouble(), random.nextFloat()));
        }
        return particles;
    }

    private int owner(Particle particle) {
        return (int) (particle.x * pes);
    }

    /** Packs straight into symmetric memory and unpacks straight from it. Both arrays are allocated once. */
    private final class ByHand implements Supplier<List<Particle>> {
        private final SymmetricLongs source;
        private final SymmetricLongs destination;
        private final int[] owners = new int[count];

        ByHand(Shmem shmem) {
            source = shmem.allocateLongs((long) WORDS * count);
            destination = shmem.allocateLongs((long) WORDS * count * pes);
        }

        @Override
        public List<Particle> get() {
            long[] counts = new long[pes];
            for (int i = 0; i < count; i++) {
                owners[i] = owner(leaving.get(i));
                counts[owners[i]] += WORDS;
            }
            pack(counts);
            long words = 0;
            for (long received : world.alltoallv(destination, source, counts)) {
                words += received;
            }
            return unpack((int) words);
        }

        private void pack(long[] counts) {
            long[] next = new long[pes];
            for (int pe = 1; pe < pes; pe++) {
                next[pe] = next[pe - 1] + counts[pe - 1];
            }
            for (int i = 0; i < count; i++) {
                Particle particle = leaving.get(i);
                long at = next[owners[i]];
                next[owners[i]] = at + WORDS;
                source.setLocal(at, particle.id);
                source.setLocal(at + 1, Double.doubleToRawLongBits(particle.x));
                source.setLocal(at + 2, Double.doubleToRawLongBits(particle.y));
                source.setLocal(at + 3, Float.floatToRawIntBits(particle.mass));
            }
        }

        private List<Particle> unpack(int words) {
            List<Particle> particles = new ArrayList<>(words / WORDS);
            for (int at = 0; at < words; at += WORDS) {
                particles.add(new Particle(
                        destination.getLocal(at),
                        Double.longBitsToDouble(destination.getLocal(at + 1)),
                        Double.longBitsToDouble(destination.getLocal(at + 2)),
                        Float.intBitsToFloat((int) destination.getLocal(at + 3))));
            }
            return particles;
        }
    }
}
