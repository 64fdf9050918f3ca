import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricInts;
import dev.jshmem.Team;
import dev.jshmem.ValueMailbox;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalInts;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Breadth-first search, level by level, of a random graph with Graph500's skewed degrees.
 *
 * <p>The vertices are dealt out to the PEs in turn. A PE tells the owners of its frontier's neighbours through a mailbox,
 * whose {@code finish} ends the level.
 *
 * <p>Arguments: the base-2 logarithm of the vertices (default 12), and the edges for each vertex (default 16).
 */
public class BreadthFirstSearch {
    static final int ROOT = 0;
    static final int UNREACHED = Integer.MAX_VALUE;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            int scale = args.length > 0 ? Integer.parseInt(args[0]) : 12;
            int edgeFactor = args.length > 1 ? Integer.parseInt(args[1]) : 16;
            if (scale < 2 || scale > 30 || edgeFactor < 1) {
                throw new IllegalArgumentException(
                        "Give a logarithm of 2 to 30, and at least one edge for each vertex.");
            }
            BreadthFirstSearch graph = new BreadthFirstSearch(shmem.world(), 1 << scale);
            graph.addRandomEdges(scale, (long) edgeFactor << scale);

            shmem.barrierAll();
            long start = System.nanoTime();
            long reached = graph.search();
            double millis = (System.nanoTime() - start) / 1e6;

            graph.check();
            graph.distances.free();
            if (shmem.myPe() == 0) {
                System.out.printf(
                        "Breadth-first search, %d of %d vertices in %d levels, %d PEs: %.2f ms, verified%n",
                        reached, 1 << scale, graph.level, shmem.nPes(), millis);
            }
        });
    }

    record Edge(int from, int to) {}

    final Team world;
    final Distribution vertices;
    final int[][] neighbours;
    final int[] degrees;
    final GlobalInts distances;
    final SymmetricInts ownDistances;

    /** This PE's vertices in the order in which they were reached. */
    final int[] queue;

    int queued;
    int level;

    BreadthFirstSearch(Team world, int count) {
        this.world = world;
        vertices = Distribution.cyclic(count, world.nPes());
        distances = GlobalInts.allocate(world, vertices);
        ownDistances = distances.local();
        ownDistances.fill(UNREACHED);
        int mine = (int) ownDistances.length();
        neighbours = new int[mine][0];
        degrees = new int[mine];
        queue = new int[mine];
    }

    /** Each PE draws its share of the edges, and sends each to the owners of both ends. */
    void addRandomEdges(int scale, long edges) {
        try (ValueMailbox<Edge> mailbox = world.createMailbox(Codec.of(Edge.class), (edge, _) -> link(edge))) {
            for (long number = world.myPe(); number < edges; number += world.nPes()) {
                Edge edge = randomEdge(scale, new SplittableRandom(number));
                mailbox.send(edge, vertices.owner(edge.from()));
                mailbox.send(new Edge(edge.to(), edge.from()), vertices.owner(edge.to()));
            }
            mailbox.finish();
        }
        long ends = world.reduceLong(
                Reduction.SUM, Arrays.stream(degrees).asLongStream().sum());
        if (ends != 2 * edges) {
            throw new IllegalStateException("Wrong result: " + edges + " edges have " + ends + " ends");
        }
    }

    /** Picks a quarter of the adjacency matrix, then a quarter of that, and so on. */
    static Edge randomEdge(int scale, SplittableRandom random) {
        int from = 0;
        int to = 0;
        for (int bit = 0; bit < scale; bit++) {
            int percent = random.nextInt(100);
            int quarter = percent < 57 ? 0 : percent < 76 ? 1 : percent < 95 ? 2 : 3;
            from = 2 * from + quarter / 2;
            to = 2 * to + quarter % 2;
        }
        return new Edge(scramble(from, scale), scramble(to, scale));
    }

    /** Renumbers a vertex, since otherwise PE 0 would own most of the busy ones. */
    static int scramble(int vertex, int scale) {
        int mixed = (vertex * 0x9E3779B1) & ((1 << scale) - 1);
        return mixed ^ (mixed >> (scale / 2));
    }

    void link(Edge edge) {
        int index = (int) vertices.localIndex(edge.from());
        if (degrees[index] == neighbours[index].length) {
            neighbours[index] = Arrays.copyOf(neighbours[index], 2 * degrees[index] + 2);
        }
        neighbours[index][degrees[index]++] = edge.to();
    }

    /** Returns how many vertices it reached. */
    long search() {
        if (world.myPe() == vertices.owner(ROOT)) {
            visit((int) vertices.localIndex(ROOT));
        }
        try (Mailbox mailbox = world.createMailbox((index, _) -> visit((int) index))) {
            int next = 0;
            while (world.reduceInt(Reduction.SUM, queued - next) > 0) {
                level++;
                for (int frontierEnd = queued; next < frontierEnd; next++) {
                    tellNeighbours(queue[next], mailbox);
                }
                mailbox.finish();
            }
        }
        return world.reduceLong(Reduction.SUM, queued);
    }

    void tellNeighbours(int index, Mailbox mailbox) {
        for (int i = 0; i < degrees[index]; i++) {
            int neighbour = neighbours[index][i];
            mailbox.send(vertices.localIndex(neighbour), vertices.owner(neighbour));
        }
    }

    void visit(int index) {
        if (ownDistances.getLocal(index) == UNREACHED) {
            ownDistances.setLocal(index, level);
            queue[queued++] = index;
        }
    }

    /** The distances are right if the root's is 0, and every other is one more than the least of its neighbours'. */
    void check() {
        long[] ends = IntStream.range(0, degrees.length)
                .flatMap(index -> Arrays.stream(neighbours[index], 0, degrees[index]))
                .asLongStream()
                .toArray();
        int[] theirs = new int[ends.length];
        distances.gather(ends, theirs);

        for (int index = 0, at = 0; index < degrees.length; at += degrees[index++]) {
            long vertex = vertices.globalIndex(index, world.myPe());
            int least = Arrays.stream(theirs, at, at + degrees[index]).min().orElse(UNREACHED);
            int expected = vertex == ROOT ? 0 : least == UNREACHED ? UNREACHED : least + 1;
            if (ownDistances.getLocal(index) != expected) {
                throw new IllegalStateException("Wrong result: vertex " + vertex + " is at "
                        + ownDistances.getLocal(index) + ", not " + expected);
            }
        }
    }
}
