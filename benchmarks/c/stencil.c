/* The twin of examples/Stencil.java. OpenSHMEM 1.4 has no put with signal: a put, a fence and a flag stand for it. */
#include "twin.h"

enum { RADIUS = 2, TOP = 0, BOTTOM = 1 };
static const double NEAR = 1.0 / (2 * RADIUS), FAR = 1.0 / (4 * RADIUS);

static long side;
static double *halos;
static long *arrivals;

static void send_halo(const double *rows, int pass, int edge, int pe) {
    int slot = 2 * (pass % 2) + edge;
    shmem_double_put(halos + slot * RADIUS * side, rows, RADIUS * side, pe);
    shmem_fence();
    shmem_long_p(arrivals + slot, pass + 1, pe);
}

static void receive_halo(double *rows, int pass, int edge) {
    int slot = 2 * (pass % 2) + edge;
    shmem_long_wait_until(arrivals + slot, SHMEM_CMP_EQ, pass + 1);
    memcpy(rows, halos + slot * RADIUS * side, RADIUS * side * sizeof *rows);
}

/* `at` is the input under out[0], and n the distance between its rows. */
static void add_star(double *restrict out, const double *restrict at, long n) {
    for (long j = 0; j < n - 2 * RADIUS; j++)
        out[j] += NEAR * (at[j + 1] - at[j - 1] + at[j + n] - at[j - n])
                + FAR * (at[j + 2] - at[j - 2] + at[j + 2 * n] - at[j - 2 * n]);
}

static void run(int argc, char **argv) {
    const long n = side = argc > 0 ? atoi(argv[0]) : 500, interior = n - 2 * RADIUS;
    const long first_row = interior * me / pes, rows = interior * (me + 1) / pes - first_row;
    const int passes = argc > 1 ? atoi(argv[1]) : 20, has_above = me > 0, has_below = me < pes - 1;
    double *in = array((rows + 2 * RADIUS) * n, sizeof *in), *out = array(rows * interior, sizeof *out);
    for (long i = 0; i < rows + 2 * RADIUS; i++) for (int j = 0; j < n; j++) in[i * n + j] = (int)(first_row + i) + j;
    halos = symmetric(4 * RADIUS * n, sizeof *halos);
    arrivals = symmetric(4, sizeof *arrivals);

    shmem_barrier_all();
    double start = now_millis();
    for (int pass = 0; pass < passes; pass++) {
        if (has_above) send_halo(in + RADIUS * n, pass, BOTTOM, me - 1);
        if (has_below) send_halo(in + rows * n, pass, TOP, me + 1);
        if (has_above) receive_halo(in, pass, TOP);
        if (has_below) receive_halo(in + (RADIUS + rows) * n, pass, BOTTOM);
        for (long i = 0; i < rows + (has_below ? RADIUS : 2 * RADIUS); i++) {
            if (i < rows) add_star(out + i * interior, in + (i + RADIUS) * n + RADIUS, n);
            if (i >= RADIUS || !has_above) for (long j = 0; j < n; j++) in[i * n + j] += 1;
        }
    }
    shmem_barrier_all();
    double millis = now_millis() - start;

    long wrong = 0;
    for (long k = 0; k < rows * interior; k++) wrong += out[k] != 2.0 * passes;
    check(sum(wrong) == 0, "points are not twice the passes");
    shmem_free(arrivals), shmem_free(halos), free(out), free(in);
    if (me == 0) printf("Stencil, side %ld, %d passes, %d PEs: %.2f ms, verified\n", n, passes, pes, millis);
}
