package dev.jshmem.benchmarks.micro;

/** The loops of {@link LoopsBench}, over Java arrays. */
final class ArrayKernels implements Kernels<double[], int[], long[]> {
    @Override
    public void daxpy(double[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) {
            y[i] = y[i] + 0.5 * x[i];
        }
    }

    @Override
    public void dot(double[] x, double[] y, int n) {
        double sum = 0;
        for (int i = 0; i < n; i++) {
            sum += x[i] * y[i];
        }
        y[n] = sum;
    }

    @Override
    public void fivePoint(double[] x, double[] y, int w, int n) {
        for (int i = w; i < n - w; i++) {
            y[i] = 0.25 * (x[i - w] + x[i - 1] + x[i + 1] + x[i + w]) - x[i];
        }
    }

    @Override
    public void star(double[] x, double[] y, int w, int n) {
        for (int i = 2 * w; i < n - 2 * w; i++) {
            double near = x[i + 1] - x[i - 1] + x[i + w] - x[i - w];
            double far = x[i + 2] - x[i - 2] + x[i + 2 * w] - x[i - 2 * w];
            y[i] = y[i] + 0.25 * near + 0.125 * far;
        }
    }

    @Override
    public void box27(double[] x, double[] y, int w, int n) {
        int p = 8 * w;
        for (int i = p + w + 1; i < n - p - w - 1; i++) {
            double sum = 0;
            sum += x[i - p - w - 1] + x[i - p - w] + x[i - p - w + 1];
            sum += x[i - p - 1] + x[i - p] + x[i - p + 1];
            sum += x[i - p + w - 1] + x[i - p + w] + x[i - p + w + 1];
            sum += x[i - w - 1] + x[i - w] + x[i - w + 1];
            sum += x[i - 1] + x[i] + x[i + 1];
            sum += x[i + w - 1] + x[i + w] + x[i + w + 1];
            sum += x[i + p - w - 1] + x[i + p - w] + x[i + p - w + 1];
            sum += x[i + p - 1] + x[i + p] + x[i + p + 1];
            sum += x[i + p + w - 1] + x[i + p + w] + x[i + p + w + 1];
            y[i] = sum / 27;
        }
    }

    @Override
    public void histogram(int[] keys, long[] bins, int n) {
        for (int i = 0; i < n; i++) {
            int key = keys[i];
            bins[key] = bins[key] + 1;
        }
    }

    @Override
    public void csr(int[] starts, int[] columns, double[] values, double[] x, double[] y, int rows) {
        for (int row = 0; row < rows; row++) {
            double sum = 0;
            for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
                int column = columns[k];
                sum += values[k] * x[column];
            }
            y[row] = sum;
        }
    }
}
