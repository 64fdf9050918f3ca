import dev.jshmem.Pending;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.Team;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GatherPlan;
import dev.jshmem.global.GlobalDoubles;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients. Each PE has a block of the matrix's rows.
 *
 * <p>Row i has 4 on the diagonal, and -1 for each neighbour of point i. The neighbours on other PEs are the <i>halo</i>,
 * which a plan gathers while the inner rows are multiplied.
 *
 * <p>Argument: the grid's side (default 200).
 */
public class ConjugateGradient {
    public static void main(String[] args) {
        Shmem.run(shmem -> {
            int side = args.length > 0 ? Integer.parseInt(args[0]) : 200;
            Team world = shmem.world();
            GlobalDoubles vector = GlobalDoubles.allocate(world, Distribution.block((long) side * side, world.nPes()));
            ConjugateGradient solver = new ConjugateGradient(vector, side);
            double[] answer = LongStream.range(solver.first, solver.first + solver.rows)
                    .mapToDouble(Math::sin)
                    .toArray();

            long start = System.nanoTime();
            double[] x = solver.solve(solver.multiply(answer, new double[solver.rows]));
            double millis = (System.nanoTime() - start) / 1e6;

            for (int i = 0; i < x.length; i++) {
                if (!(Math.abs(x[i] - answer[i]) < 1e-6)) {
                    throw new IllegalStateException("Wrong result: x[" + (solver.first + i) + "] is " + x[i]);
                }
            }
            solver.halo.close();
            vector.free();
            if (world.myPe() == 0) {
                System.out.printf(
                        "Conjugate gradient, side %d, %d iterations, %d PEs: %.2f ms, verified%n",
                        side, solver.iterations, world.nPes(), millis);
            }
        });
    }

    final Team world;
    final int side;
    final long first;
    final int rows;
    final long[] haloPoints;
    final double[] haloValues;
    final GatherPlan<double[]> halo;
    int iterations;

    ConjugateGradient(GlobalDoubles vector, int side) {
        this.side = side;
        world = vector.team();
        first = vector.distribution().start(world.myPe());
        rows = (int) vector.local().length();
        haloPoints = LongStream.concat(
                        LongStream.range(first - side, first), LongStream.range(first + rows, first + rows + side))
                .filter(point -> point >= 0 && point < vector.length())
                .toArray();
        haloValues = new double[haloPoints.length];
        halo = vector.planGather(haloPoints);
    }

    double[] solve(double[] b) {
        double[] x = new double[rows];
        double[] residual = b.clone();
        double[] direction = b.clone();
        double[] product = new double[rows];
        double squares = world.reduceDouble(Reduction.SUM, dot(b, b));
        for (double goal = 1e-24 * squares; squares > goal && iterations < 10 * side; iterations++) {
            multiply(direction, product);
            double step = squares / world.reduceDouble(Reduction.SUM, dot(direction, product));
            combine(residual, 1, -step, product);

            double[] newSquares = {dot(residual, residual)};
            Pending sum = world.reduceNb(Reduction.SUM, newSquares);
            combine(x, 1, step, direction); // It does not need the sum.
            sum.await();

            combine(direction, newSquares[0] / squares, 1, residual);
            squares = newSquares[0];
        }
        return x;
    }

    double[] multiply(double[] v, double[] product) {
        int innerStart = Math.min(side, rows);
        int innerEnd = Math.max(innerStart, rows - side);
        halo.start(v, 0);
        multiplyRows(innerStart, innerEnd, v, product);
        halo.finishInto(haloValues, 0);
        multiplyRows(0, innerStart, v, product);
        multiplyRows(innerEnd, rows, v, product);
        return product;
    }

    void multiplyRows(int from, int to, double[] v, double[] product) {
        for (int i = from, column = (int) ((first + from) % side); i < to; i++) {
            double left = column > 0 ? at(i - 1, v) : 0;
            column = column == side - 1 ? 0 : column + 1;
            double right = column > 0 ? at(i + 1, v) : 0;
            product[i] = 4 * v[i] - left - right - at(i - side, v) - at(i + side, v);
        }
    }

    /** An element of this PE's part, of the halo, or 0 beyond the grid. */
    double at(int i, double[] v) {
        if (i >= 0 && i < rows) {
            return v[i];
        }
        int place = Arrays.binarySearch(haloPoints, first + i);
        return place < 0 ? 0 : haloValues[place];
    }

    /** Sets y to a * y + b * x. */
    static void combine(double[] y, double a, double b, double[] x) {
        for (int i = 0; i < y.length; i++) {
            y[i] = a * y[i] + b * x[i];
        }
    }

    static double dot(double[] x, double[] y) {
        double sum = 0;
        for (int i = 0; i < x.length; i++) {
            sum += x[i] * y[i];
        }
        return sum;
    }
}
