/* The rows of the libfabric table in MPI, for two ranks. Output: name,bytes,value,unit (median of the repeats).
 *   mpi_bench [name,bytes ...] */
#include <mpi.h>
#include <stdlib.h>
#include "rows.h"

#define MIB (1L << 20)
#define WINDOW 1024
#define REPEATS 9

static int me;
static MPI_Win table;
static long *local;

static void pingpong(long n) {
    for (long i = 0; i < n; i++) {
        if (me == 0) MPI_Send(local, 1, MPI_LONG, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(local, 1, MPI_LONG, 1 - me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (me == 1) MPI_Send(local, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD);
    }
}

static void put_quiet(long n) {
    for (long i = 0; me == 0 && i < n; i++) {
        MPI_Put(local, 1, MPI_LONG, 1, 0, 1, MPI_LONG, table);
        MPI_Win_flush(1, table);
    }
}

static void get_words(long n, int words) {
    for (long i = 0; me == 0 && i < n; i++) {
        MPI_Get(local, words, MPI_LONG, 1, 0, words, MPI_LONG, table);
        MPI_Win_flush_local(1, table);
    }
}

static void get(long n) { get_words(n, 1); }

static void get_bw(long n) { get_words(n, MIB / 8); }

static void fetch_add(long n) {
    for (long i = 0; me == 0 && i < n; i++) {
        MPI_Fetch_and_op(local, local + 1, MPI_LONG, 1, 0, MPI_SUM, table);
        MPI_Win_flush_local(1, table);
    }
}

static void put_bw(long n) {
    for (long i = 1; me == 0 && i <= n; i++) {
        MPI_Put(local, MIB / 8, MPI_LONG, 1, 0, MIB / 8, MPI_LONG, table);
        if (i % 64 == 0 || i == n) MPI_Win_flush(1, table);
    }
}

static void put_rate(long n) {
    for (long i = 1; me == 0 && i <= n; i++) {
        MPI_Put(local, 1, MPI_LONG, 1, 9 * i % (MIB / 8), 1, MPI_LONG, table);
        if (i % WINDOW == 0 || i == n) MPI_Win_flush(1, table);
    }
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Prints the time of one of n operations times scale, or with a negative scale its inverse. The barrier serves rank 0. */
static void row(const char *name, long bytes, void (*body)(long), long n, double scale, const char *unit) {
    if (!chosen(name, bytes)) return;
    double seconds[REPEATS];
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double start = MPI_Wtime();
        body(n);
        seconds[repeat] = (MPI_Wtime() - start) / n;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    qsort(seconds, REPEATS, sizeof *seconds, ascending);
    double median = seconds[REPEATS / 2];
    if (me == 0) printf("%s,%ld,%.3f,%s\n", name, bytes, scale > 0 ? scale * median : -scale / median, unit);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    chosen_rows = argv + 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    local = calloc(MIB, 1);
    MPI_Win_create(calloc(MIB, 1), MIB, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &table);
    MPI_Win_lock_all(0, table);
    memset(local, 1, MIB);
    row("pingpong_half_rtt", 8, pingpong, 2000, 0.5e9, "ns");
    row("put_quiet", 8, put_quiet, 2000, 1e9, "ns");
    row("get", 8, get, 2000, 1e9, "ns");
    row("fetch_add", 8, fetch_add, 2000, 1e9, "ns");
    row("put_bw", MIB, put_bw, 128, -MIB / 1e9, "GB/s");
    row("get_bw", MIB, get_bw, 128, -MIB / 1e9, "GB/s");
    row("put_rate", 8, put_rate, 16 * WINDOW, -1e-6, "Mop/s");
    MPI_Win_unlock_all(table);
    MPI_Win_free(&table);
    return MPI_Finalize();
}
