import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricLongs;
import java.util.function.BiFunction;

/**
 * The stencil of the Parallel Research Kernels: a star of radius 2 over a square grid, of which each PE has a strip.
 *
 * <p>Before each pass a PE puts its edge rows to its neighbours with a signal, and waits for theirs. There is no barrier
 * in the loop, so a neighbour may be one pass ahead: odd and even passes have their own buffers and signals.
 *
 * <p>Arguments: the grid's side (default 500) and the passes (default 20).
 */
public class Stencil {
    static final int RADIUS = 2;
    static final double NEAR = 1.0 / (2 * RADIUS);
    static final double FAR = NEAR / 2;
    static final int TOP = 0;
    static final int BOTTOM = 1;

    public static void main(String[] args) {
        run(args, Stencil::new);
    }

    static void run(String[] args, BiFunction<Shmem, Integer, Stencil> strips) {
        Shmem.run(shmem -> {
            int side = args.length > 0 ? Integer.parseInt(args[0]) : 500;
            int passes = args.length > 1 ? Integer.parseInt(args[1]) : 20;
            int least = RADIUS * (shmem.nPes() + 2);
            if (side < least || passes < 1) {
                throw new IllegalArgumentException("Give a side of at least " + least + ", and at least one pass.");
            }
            Stencil strip = strips.apply(shmem, side);

            shmem.barrierAll();
            long start = System.nanoTime();
            for (int pass = 0; pass < passes; pass++) {
                strip.exchangeHalos(pass);
                strip.sweep();
            }
            shmem.barrierAll();
            double millis = (System.nanoTime() - start) / 1e6;

            // The input's slope is 1 each way, so every pass adds exactly 2 to every point.
            long wrong = shmem.world().reduceLong(Reduction.SUM, strip.pointsOtherThan(2.0 * passes));
            if (wrong != 0) {
                throw new IllegalStateException("Wrong result: " + wrong + " points are not " + 2 * passes);
            }
            strip.arrivals.free();
            strip.halos.free();
            if (shmem.myPe() == 0) {
                System.out.printf(
                        "Stencil, side %d, %d passes, %d PEs: %.2f ms, verified%n", side, passes, shmem.nPes(), millis);
            }
        });
    }

    final int me;
    final int side;
    final int rows;
    final boolean hasAbove;
    final boolean hasBelow;

    /** The strip, with a margin of RADIUS all round. */
    final double[][] in;

    /** The strip alone. */
    final double[][] out;

    /** Four slots of RADIUS rows each: the top and the bottom halo, for even and for odd passes. */
    final SymmetricDoubles halos;

    /** For each slot, the rows that it has ever received. */
    final SymmetricLongs arrivals;

    Stencil(Shmem shmem, int side) {
        this.me = shmem.myPe();
        this.side = side;
        hasAbove = me > 0;
        hasBelow = me < shmem.nPes() - 1;
        int interior = side - 2 * RADIUS;
        int firstRow = interior * me / shmem.nPes();
        rows = interior * (me + 1) / shmem.nPes() - firstRow;
        in = new double[rows + 2 * RADIUS][side];
        out = new double[rows][interior];
        for (int i = 0; i < in.length; i++) {
            ramp(in[i], firstRow + i);
        }
        halos = shmem.allocateDoubles(4L * RADIUS * side);
        arrivals = shmem.allocateLongs(4);
    }

    void exchangeHalos(int pass) {
        if (hasAbove) {
            send(RADIUS, pass, BOTTOM, me - 1);
        }
        if (hasBelow) {
            send(rows, pass, TOP, me + 1);
        }
        if (hasAbove) {
            receive(0, pass, TOP);
        }
        if (hasBelow) {
            receive(RADIUS + rows, pass, BOTTOM);
        }
    }

    void send(int firstRow, int pass, int edge, int pe) {
        long slot = slot(pass, edge);
        for (int r = 0; r < RADIUS; r++) {
            halos.putSignal((slot * RADIUS + r) * side, in[firstRow + r], arrivals, slot, 1, SignalOp.ADD, pe);
        }
    }

    void receive(int firstRow, int pass, int edge) {
        long slot = slot(pass, edge);
        arrivals.waitUntil(slot, Cmp.EQ, (pass / 2 + 1L) * RADIUS);
        for (int r = 0; r < RADIUS; r++) {
            halos.copyTo((slot * RADIUS + r) * side, in[firstRow + r], 0, side);
        }
    }

    static int slot(int pass, int edge) {
        return 2 * (pass % 2) + edge;
    }

    /**
     * Adds the star to the output, and raises the input by 1, all but the rows that are the neighbours'. A row is raised
     * right after its last use, while it is in the cache.
     */
    void sweep() {
        for (int i = 0; i < in.length - (hasBelow ? RADIUS : 0); i++) {
            if (i < rows) {
                addStar(out[i], in[i], in[i + 1], in[i + 2], in[i + 3], in[i + 4]);
            }
            if (i >= RADIUS || !hasAbove) {
                raise(in[i]);
            }
        }
    }

    /** The JIT makes better vector code of two short loops than of one long one. */
    void addStar(double[] out, double[] up2, double[] up, double[] row, double[] down, double[] down2) {
        addColumns(out, up2, up, down, down2);
        addRow(out, row);
    }

    static void addColumns(double[] out, double[] up2, double[] up, double[] down, double[] down2) {
        for (int j = 0; j < out.length; j++) {
            out[j] = Math.fma(NEAR, down[j + 2] - up[j + 2], Math.fma(FAR, down2[j + 2] - up2[j + 2], out[j]));
        }
    }

    static void addRow(double[] out, double[] row) {
        for (int j = 0; j < out.length; j++) {
            out[j] = Math.fma(NEAR, row[j + 3] - row[j + 1], Math.fma(FAR, row[j + 4] - row[j], out[j]));
        }
    }

    static void raise(double[] row) {
        for (int j = 0; j < row.length; j++) {
            row[j] += 1;
        }
    }

    static void ramp(double[] row, int first) {
        for (int j = 0; j < row.length; j++) {
            row[j] = first + j;
        }
    }

    long pointsOtherThan(double expected) {
        long others = 0;
        for (double[] row : out) {
            for (double point : row) {
                others += point == expected ? 0 : 1;
            }
        }
        return others;
    }
}
