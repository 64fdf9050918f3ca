package dev.jshmem.benchmarks.micro;

import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLongs;

/** The loops of {@link LoopsBench}, with {@code getLocal} and {@code setLocal}, counting in longs. */
@SuppressWarnings({"IntLongMath", "NarrowCalculation"}) // the same expressions as in the other forms
final class LongIndexKernels implements Kernels<SymmetricDoubles, SymmetricInts, SymmetricLongs> {
    @Override
    public void daxpy(SymmetricDoubles x, SymmetricDoubles y, int n) {
        for (long i = 0; i < n; i++) {
            y.setLocal(i, y.getLocal(i) + 0.5 * x.getLocal(i));
        }
    }

    @Override
    public void dot(SymmetricDoubles x, SymmetricDoubles y, int n) {
        double sum = 0;
        for (long i = 0; i < n; i++) {
            sum += x.getLocal(i) * y.getLocal(i);
        }
        y.setLocal(n, sum);
    }

    @Override
    public void fivePoint(SymmetricDoubles x, SymmetricDoubles y, int w, int n) {
        for (long i = w; i < n - w; i++) {
            y.setLocal(
                    i,
                    0.25 * (x.getLocal(i - w) + x.getLocal(i - 1) + x.getLocal(i + 1) + x.getLocal(i + w))
                            - x.getLocal(i));
        }
    }

    @Override
    public void star(SymmetricDoubles x, SymmetricDoubles y, int w, int n) {
        for (long i = 2 * w; i < n - 2 * w; i++) {
            double near = x.getLocal(i + 1) - x.getLocal(i - 1) + x.getLocal(i + w) - x.getLocal(i - w);
            double far = x.getLocal(i + 2) - x.getLocal(i - 2) + x.getLocal(i + 2 * w) - x.getLocal(i - 2 * w);
            y.setLocal(i, y.getLocal(i) + 0.25 * near + 0.125 * far);
        }
    }

    @Override
    public void box27(SymmetricDoubles x, SymmetricDoubles y, int w, int n) {
        int p = 8 * w;
        for (long i = p + w + 1; i < n - p - w - 1; i++) {
            double sum = 0;
            sum += x.getLocal(i - p - w - 1) + x.getLocal(i - p - w) + x.getLocal(i - p - w + 1);
            sum += x.getLocal(i - p - 1) + x.getLocal(i - p) + x.getLocal(i - p + 1);
            sum += x.getLocal(i - p + w - 1) + x.getLocal(i - p + w) + x.getLocal(i - p + w + 1);
            sum += x.getLocal(i - w - 1) + x.getLocal(i - w) + x.getLocal(i - w + 1);
            sum += x.getLocal(i - 1) + x.getLocal(i) + x.getLocal(i + 1);
            sum += x.getLocal(i + w - 1) + x.getLocal(i + w) + x.getLocal(i + w + 1);
            sum += x.getLocal(i + p - w - 1) + x.getLocal(i + p - w) + x.getLocal(i + p - w + 1);
            sum += x.getLocal(i + p - 1) + x.getLocal(i + p) + x.getLocal(i + p + 1);
            sum += x.getLocal(i + p + w - 1) + x.getLocal(i + p + w) + x.getLocal(i + p + w + 1);
            y.setLocal(i, sum / 27);
        }
    }

    @Override
    public void histogram(SymmetricInts keys, SymmetricLongs bins, int n) {
        for (long i = 0; i < n; i++) {
            int key = keys.getLocal(i);
            bins.setLocal(key, bins.getLocal(key) + 1);
        }
    }

    @Override
    public void csr(
            SymmetricInts starts,
            SymmetricInts columns,
            SymmetricDoubles values,
            SymmetricDoubles x,
            SymmetricDoubles y,
            int rows) {
        for (long row = 0; row < rows; row++) {
            double sum = 0;
            for (long k = starts.getLocal(row), end = starts.getLocal(row + 1); k < end; k++) {
                int column = columns.getLocal(k);
                sum += values.getLocal(k) * x.getLocal(column);
            }
            y.setLocal(row, sum);
        }
    }
}
