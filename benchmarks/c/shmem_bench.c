/* Portable OpenSHMEM 1.4 microbenchmarks. Output: name,bytes,value,unit (median of the repeats).
 *   shmem_bench [name,bytes ...]         the two-PE suite, or only these rows
 *   shmem_bench scale [name,bytes ...]   memory per PE and barrier_all, any number of PEs
 * With "early" first, each row is timed after a warm-up of fixed length, and its name starts with early_.
 * Everything remotely accessed lives on the symmetric heap: several libraries can share only the
 * heap between processes and fall back to a much slower path for static data. */
#define _POSIX_C_SOURCE 200809L
#include <shmem.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "rows.h"

#define KIB 1024L
#define MIB (1024L * KIB)
#define BIG (64 * MIB)
#define WINDOW 1024
#define REPEAT_S 0.01 /* aimed length of one repeat */
#define TEST_S 0.20   /* no new repeat after this long, once there are MIN_REPEATS */
#define EARLY_S 0.30
#define MIN_REPEATS 3
#define MAX_REPEATS 15

typedef void (*body)(long iterations);
enum who { PE0_ONLY, EVERY_PE };
enum unit { NS, MOPS, GBPS };

static int me, npes, peer, early;
static long size; /* bytes per operation of the running test */
static char *big, *local;
static long *control, *flag, *counter, *lock, *src, *dst, *work[2], *psync[2];
static unsigned long turn;
static volatile long sink;

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void check(int ok, const char *what) {
    if (!ok) { printf("WRONG_%s,%ld,1,error\n", what, size); fflush(stdout); }
}

/* PE 0's value, on every PE. Two slots, so a fast PE 0 cannot overwrite one still being read. */
static long agree(long value) {
    static int slot;
    slot ^= 1;
    if (me == 0) for (int pe = 0; pe < npes; pe++) shmem_long_p(control + slot, value, pe);
    shmem_barrier_all();
    return *(volatile long *)(control + slot);
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* `ops` is how many reported operations one iteration of `run` stands for. */
static void measure(const char *row, long bytes, body run, enum who who, double ops, enum unit unit) {
    char name[48];
    snprintf(name, sizeof name, "%s%s", early ? "early_" : "", row);
    if (!chosen(name, bytes)) return;
    double sample[MAX_REPEATS], began = now() + (early ? EARLY_S : 0);
    int count = 0, warm = 0;
    size = bytes;
    for (long n = 1; (n = agree(n)) > 0;) {
        double t = now();
        if (me == 0 || who == EVERY_PE) run(n);
        t = now() - t;
        if (me != 0) continue;
        if (warm++ && now() - t >= began && t >= REPEAT_S / 2) sample[count++] = t / (n * ops);
        double scale = REPEAT_S / (t + 1e-9);
        n = (long)(n * (scale > 8 ? 8 : scale)) + 1;
        if (count == MAX_REPEATS || (count >= MIN_REPEATS && now() - began > TEST_S)) n = 0;
    }
    if (me != 0) return;
    if (count == 0) { check(0, name); return; }
    qsort(sample, count, sizeof *sample, ascending);
    double s = sample[count / 2];
    printf("%s,%ld,%.3f,%s\n", name, bytes, unit == NS ? s * 1e9 : unit == MOPS ? 1e-6 / s : bytes * 1e-9 / s,
           unit == NS ? "ns" : unit == MOPS ? "Mop/s" : "GB/s");
    fflush(stdout);
}

static void put_quiet(long n) { for (long i = 0; i < n; i++) { shmem_long_p(dst, i, peer); shmem_quiet(); } }
static void get_one(long n) { for (long i = 0; i < n; i++) sink = shmem_long_g(src, peer); }

static void ping_pong(long n) {
    static long sequence;
    while (n--) {
        sequence++;
        if (me == 0) shmem_long_p(flag, sequence, peer);
        shmem_long_wait_until(flag, SHMEM_CMP_EQ, sequence);
        if (me == 1) shmem_long_p(flag, sequence, peer);
    }
}

static void put_rate(long n) { /* stride of 9 words: each put lands on another cache line */
    static long at;
    while (n--) {
        for (int i = 0; i < WINDOW; i++) shmem_long_p((long *)big + (at = (at + 9) & (MIB / 8 - 1)), i, peer);
        shmem_quiet();
    }
}

static void fetch_add(long n) {
    long first = shmem_long_atomic_fetch_add(counter, 1, peer), last = first;
    for (long i = 1; i < n; i++) last = shmem_long_atomic_fetch_add(counter, 1, peer);
    check(last == first + n - 1, "fetch_add");
}

static void compare_swap(long n) { /* always succeeds */
    static long v;
    while (n--) v = shmem_long_atomic_compare_swap(counter + 16, v, v + 1, peer) + 1;
}

static void put_bw(long n) { /* one quiet per 64 puts, always the same (cache-warm) target */
    for (long i = 1; i <= n; i++) { shmem_putmem(big, local, size, peer); if (i % 64 == 0) shmem_quiet(); }
    shmem_quiet();
}
static void get_bw(long n) { while (n--) shmem_getmem(local, big, size, peer); }
static void barrier(long n) { while (n--) shmem_barrier_all(); }

static void sum_reduce(long n) {
    for (; n--; turn++) shmem_long_sum_to_all(dst, src, size / 8, 0, 0, npes, work[turn & 1], psync[turn & 1]);
    check(dst[size / 8 - 1] == 3, "sum");
}
static void max_reduce(long n) {
    for (; n--; turn++) shmem_long_max_to_all(dst, src, size / 8, 0, 0, npes, work[turn & 1], psync[turn & 1]);
    check(dst[size / 8 - 1] == 2, "max");
}
static void broadcast(long n) { /* the root alternates, so calls cannot pipeline and pSync reuse is safe */
    for (; n--; turn++) shmem_broadcast64(dst, src, size / 8, turn & 1, 0, 0, npes, psync[turn & 1]);
}
static void fcollect(long n) { /* size = each PE's contribution */
    for (; n--; turn++) shmem_fcollect64(dst, src, size / 8, 0, 0, npes, psync[turn & 1]);
}
static void alltoall(long n) { /* size = block per pair */
    for (; n--; turn++) shmem_alltoall64(dst, src, size / 8, 0, 0, npes, psync[turn & 1]);
}
static void lock_pair(long n) { /* all PEs contend; the barrier makes the time cover everyone's turns */
    while (n--) { shmem_set_lock(lock); shmem_clear_lock(lock); }
    shmem_barrier_all();
}
static void malloc_free(long n) { while (n--) shmem_free(shmem_malloc(size)); }

static void gups(long n, int use_xor) { /* every PE updates random words of every PE's table */
    static uint64_t state;
    uint64_t x = state ? state : 0x9E3779B97F4A7C15u * (me + 1);
    while (n--) {
        for (int i = 0; i < WINDOW; i++) {
            x ^= x << 13; x ^= x >> 7; x ^= x << 17;
            unsigned long *word = (unsigned long *)big + (x & (BIG / 8 - 1));
            if (use_xor) shmem_ulong_atomic_xor(word, x, x >> 63);
            else shmem_ulong_atomic_add(word, x, x >> 63);
        }
        shmem_quiet();
    }
    state = x;
    shmem_barrier_all();
}
static void gups_xor(long n) { gups(n, 1); }
static void gups_add(long n) { gups(n, 0); }

static long *words(long n, long value) {
    long *p = shmem_align(128, n * sizeof *p);
    if (!p) { fprintf(stderr, "symmetric heap too small\n"); shmem_global_exit(1); }
    for (long i = 0; i < n; i++) p[i] = value;
    return p;
}

/* Linux only. Mean over PEs of PSS, of writable shared mappings, and of the PSS inside those. */
static void memory(void) {
    static const char *names[] = {"mem_pss", "mem_shared_mapped", "mem_shared_pss"};
    long *kib = words(16, 0), v;
    char line[512], mode[8];
    unsigned long from, to;
    int shared = 0;
    shmem_barrier_all();
    FILE *f = fopen("/proc/self/smaps", "r");
    while (f && fgets(line, sizeof line, f)) {
        if (sscanf(line, "%lx-%lx %4s", &from, &to, mode) == 3) {
            if ((shared = mode[1] == 'w' && mode[3] == 's')) kib[1] += (to - from) / KIB;
        } else if (sscanf(line, "Pss: %ld", &v) == 1) {
            kib[0] += v;
            if (shared) kib[2] += v;
        }
    }
    if (f) fclose(f);
    shmem_barrier_all();
    if (me != 0) return;
    double total[3] = {0};
    for (int pe = 0; pe < npes; pe++) {
        long theirs[3];
        shmem_long_get(theirs, kib, 3, pe);
        for (int k = 0; k < 3; k++) total[k] += theirs[k];
    }
    for (int k = 0; k < 3; k++) printf("%s_np%d,0,%.3f,MiB/PE\n", names[k], npes, total[k] / npes / KIB);
    fflush(stdout);
}

static void suite(void) {
    static const long bulk[] = {4 * KIB, 64 * KIB, MIB, BIG}, reduce[] = {8, 8 * KIB, MIB};
    peer = 1 - me;
    flag = words(16, 0); counter = words(32, 0); lock = words(16, 0);
    src = words(MIB / 8, me + 1); dst = words(MIB / 8, 0);
    for (int i = 0; i < 2; i++) {
        work[i] = words(MIB / 16 + 1 + SHMEM_REDUCE_MIN_WRKDATA_SIZE, 0);
        psync[i] = words(SHMEM_SYNC_SIZE + 16, SHMEM_SYNC_VALUE);
    }
    big = (char *)words(BIG / 8, 1);
    if (posix_memalign((void **)&local, 4096, BIG)) shmem_global_exit(1);
    shmem_barrier_all();
    shmem_getmem(local, big, BIG, peer); /* take the page faults now, and see that data arrives */
    check(((long *)local)[BIG / 8 - 1] == 1, "get");
    shmem_barrier_all();

    measure("put_quiet", 8, put_quiet, PE0_ONLY, 1, NS);
    measure("get", 8, get_one, PE0_ONLY, 1, NS);
    measure("pingpong_half_rtt", 8, ping_pong, EVERY_PE, 2, NS);
    measure("put_rate", 8, put_rate, PE0_ONLY, WINDOW, MOPS);
    measure("fetch_add", 8, fetch_add, PE0_ONLY, 1, NS);
    measure("compare_swap", 8, compare_swap, PE0_ONLY, 1, NS);
    for (int i = 0; i < 4; i++) measure("put_bw", bulk[i], put_bw, PE0_ONLY, 1, GBPS);
    for (int i = 0; i < 4; i++) measure("get_bw", bulk[i], get_bw, PE0_ONLY, 1, GBPS);
    measure("barrier_all", 0, barrier, EVERY_PE, 1, NS);
    for (int i = 0; i < 3; i++) measure("sum_reduce", reduce[i], sum_reduce, EVERY_PE, 1, NS);
    for (int i = 0; i < 3; i++) measure("max_reduce", reduce[i], max_reduce, EVERY_PE, 1, NS);
    measure("broadcast", 8, broadcast, EVERY_PE, 1, NS);
    measure("broadcast", MIB, broadcast, EVERY_PE, 1, NS);
    measure("fcollect", 64 * KIB, fcollect, EVERY_PE, 1, NS);
    measure("alltoall", 64 * KIB, alltoall, EVERY_PE, 1, NS);
    measure("malloc_free", 4 * KIB, malloc_free, EVERY_PE, 1, NS);
    measure("gups_add", 8, gups_add, EVERY_PE, WINDOW * npes, MOPS);
    measure("gups_xor", 8, gups_xor, EVERY_PE, WINDOW * npes, MOPS);
    measure("lock_contended", 0, lock_pair, EVERY_PE, npes, NS);
}

int main(int argc, char **argv) {
    shmem_init();
    me = shmem_my_pe();
    npes = shmem_n_pes();
    control = words(16, 0);
    shmem_barrier_all();
    if ((early = argc > 1 && !strcmp(argv[1], "early"))) argc--, argv++;
    if (argc > 1 && !strcmp(argv[1], "scale")) {
        char name[32];
        chosen_rows = argv + 2;
        memory();
        snprintf(name, sizeof name, "barrier_np%d", npes);
        measure(name, 0, barrier, EVERY_PE, 1, NS);
    } else if (npes == 2) {
        chosen_rows = argv + 1;
        suite();
    } else if (me == 0) {
        fprintf(stderr, "the suite needs exactly 2 PEs; 'scale' takes any number\n");
    }
    shmem_finalize();
    return 0;
}
