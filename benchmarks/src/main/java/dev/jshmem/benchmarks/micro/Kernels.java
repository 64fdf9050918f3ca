package dev.jshmem.benchmarks.micro;

/**
 * Loops that programs run over their own data, in arrays of doubles {@code D}, ints {@code N} and longs {@code L}. Each form
 * is written out, since the JIT must see it as it would in a program. {@code w} is the width of a grid's row.
 */
interface Kernels<D, N, L> {
    void daxpy(D x, D y, int n);

    /** Leaves the product in element {@code n} of {@code y}. */
    void dot(D x, D y, int n);

    void fivePoint(D x, D y, int w, int n);

    void star(D x, D y, int w, int n);

    void box27(D x, D y, int w, int n);

    void histogram(N keys, L bins, int n);

    /** The product of a sparse matrix, in compressed rows, and {@code x}. */
    void csr(N starts, N columns, D values, D x, D y, int rows);
}
