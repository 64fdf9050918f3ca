import dev.jshmem.Shmem;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * {@link Stencil}, with its inner loop on the Vector API. That loop is faster, but it takes the JIT some tenths of a second
 * longer, so it suits runs of seconds or more. It takes the same arguments.
 */
public class VectorStencil extends Stencil {
    /** The loads are not aligned, so a vector of 512 bits would always span two cache lines. */
    static final VectorSpecies<Double> LANES = DoubleVector.SPECIES_PREFERRED.vectorBitSize() > 256
            ? DoubleVector.SPECIES_256
            : DoubleVector.SPECIES_PREFERRED;

    public static void main(String[] args) {
        run(args, VectorStencil::new);
    }

    VectorStencil(Shmem shmem, int side) {
        super(shmem, side);
    }

    @Override
    void addStar(double[] out, double[] up2, double[] up, double[] row, double[] down, double[] down2) {
        int j = 0;
        for (; j < LANES.loopBound(out.length); j += LANES.length()) {
            DoubleVector near =
                    at(row, j + 3).sub(at(row, j + 1)).add(at(down, j + 2)).sub(at(up, j + 2));
            DoubleVector far =
                    at(row, j + 4).sub(at(row, j)).add(at(down2, j + 2)).sub(at(up2, j + 2));
            at(out, j).add(near.mul(NEAR)).add(far.mul(FAR)).intoArray(out, j);
        }
        for (; j < out.length; j++) {
            double near = row[j + 3] - row[j + 1] + down[j + 2] - up[j + 2];
            double far = row[j + 4] - row[j] + down2[j + 2] - up2[j + 2];
            out[j] += NEAR * near + FAR * far;
        }
    }

    static DoubleVector at(double[] row, int j) {
        return DoubleVector.fromArray(LANES, row, j);
    }
}
