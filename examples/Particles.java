import dev.jshmem.Codec;
import dev.jshmem.Phase;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Particles drift through a periodic box, which is cut into one slab for each PE. Those that leave a slab travel to their
 * new owner as records. With {@code --profile}, the two phases show where the time goes.
 *
 * <p>Arguments: the particles (default 100000), and the steps (default 20).
 */
public class Particles {
    record Particle(long id, double x, double speed) {
        static Particle atStart(long id) {
            SplittableRandom random = new SplittableRandom(id);
            return new Particle(id, random.nextDouble(), random.nextDouble(0.1));
        }

        Particle moved() {
            return new Particle(id, x + speed < 1 ? x + speed : x + speed - 1, speed);
        }

        int slab(int slabs) {
            return (int) (x * slabs);
        }
    }

    static final Codec<Particle> PARTICLES = Codec.of(Particle.class);

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            long count = args.length > 0 ? Long.parseLong(args[0]) : 100_000;
            int steps = args.length > 1 ? Integer.parseInt(args[1]) : 20;
            Team world = shmem.world();
            List<Particle> mine = new ArrayList<>();
            for (long id = world.myPe(); id < count; id += world.nPes()) {
                mine.add(Particle.atStart(id));
            }
            mine = world.route(PARTICLES, mine, particle -> particle.slab(world.nPes()));

            long start = System.nanoTime();
            for (int step = 0; step < steps; step++) {
                mine = advance(shmem, mine);
            }
            double millis = (System.nanoTime() - start) / 1e6;

            check(world, mine, count, steps);
            if (world.myPe() == 0) {
                System.out.printf(
                        "Particles, %d for %d steps, %d PEs: %.2f ms, verified%n", count, steps, world.nPes(), millis);
            }
        });
    }

    static List<Particle> advance(Shmem shmem, List<Particle> particles) {
        int slabs = shmem.nPes();
        List<Particle> staying = new ArrayList<>();
        List<Particle> leaving = new ArrayList<>();
        try (Phase _ = shmem.phase("move")) {
            for (Particle particle : particles) {
                Particle moved = particle.moved();
                (moved.slab(slabs) == shmem.myPe() ? staying : leaving).add(moved);
            }
        }
        try (Phase _ = shmem.phase("migrate")) {
            staying.addAll(shmem.world().route(PARTICLES, leaving, particle -> particle.slab(slabs)));
        }
        return staying;
    }

    /** Each particle is where it would be on one PE, and in that PE's slab. None is lost or doubled. */
    static void check(Team world, List<Particle> mine, long count, int steps) {
        for (Particle particle : mine) {
            Particle expected = Particle.atStart(particle.id());
            for (int step = 0; step < steps; step++) {
                expected = expected.moved();
            }
            if (!particle.equals(expected) || particle.slab(world.nPes()) != world.myPe()) {
                throw new IllegalStateException("Wrong result: " + particle + " should be " + expected);
            }
        }
        long[] counts = {mine.size(), mine.stream().distinct().count()};
        world.reduce(Reduction.SUM, counts);
        if (counts[0] != count || counts[1] != count) {
            throw new IllegalStateException("Wrong result: " + counts[0] + " particles, " + counts[1] + " distinct");
        }
    }
}
