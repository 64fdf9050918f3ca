/* What the hardware and kernel allow with no library: two pinned processes and a shared mapping.
 * Rows carry the name of the shmem_bench row they bound.
 *   floor [name,bytes ...]       shared memory
 *   floor tcp [name,bytes ...]   loopback TCP */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include "rows.h"

#define MIB (1L << 20)
#define BIG (64 * MIB)
#define REPEATS 15
#define CLOBBER() __asm__ volatile("" ::: "memory")

static char *shared, *local;
static _Atomic long *ping, *pong, *word;
static long size;
static int sock;

static void need(int ok, const char *what) { if (!ok) { perror(what); exit(1); } }
static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + 1e-9 * t.tv_nsec; }
static int ascending(const void *a, const void *b) { double x = *(double *)a, y = *(double *)b; return (x > y) - (x < y); }

static cpu_set_t allowed;

static void pin(int nth) { /* to the nth CPU that this program was allowed at its start */
    cpu_set_t set;
    CPU_ZERO(&set);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) if (CPU_ISSET(cpu, &allowed) && nth-- == 0) CPU_SET(cpu, &set);
    need(!sched_setaffinity(0, sizeof set, &set), "sched_setaffinity");
}

static void measure(const char *name, long bytes, void (*run)(long), double ops, const char *unit) {
    if (!chosen(name, bytes)) return;
    double sample[REPEATS];
    size = bytes;
    run(1);
    for (long n = 1, count = 0; count < REPEATS;) {
        double t = now();
        run(n);
        t = now() - t;
        if (t >= 0.005) sample[count++] = t / (n * ops);
        double scale = 0.01 / (t + 1e-9);
        n = (long)(n * (scale > 8 ? 8 : scale)) + 1;
    }
    qsort(sample, REPEATS, sizeof *sample, ascending);
    double s = sample[REPEATS / 2];
    printf("%s,%ld,%.3f,%s\n", name, bytes, *unit == 'n' ? s * 1e9 : *unit == 'M' ? 1e-6 / s : bytes * 1e-9 / s, unit);
    fflush(stdout);
}

static pid_t partner(void (*serve)(void)) {
    pid_t pid = fork();
    need(pid >= 0, "fork");
    if (pid == 0) { prctl(PR_SET_PDEATHSIG, SIGKILL); pin(1); serve(); _exit(0); }
    return pid;
}
static void dismiss(pid_t pid) { kill(pid, SIGKILL); waitpid(pid, NULL, 0); }

static long sequence;
static void echo_line(void) {
    for (long v = sequence + 1;; v++) {
        while (atomic_load_explicit(ping, memory_order_acquire) != v) {}
        atomic_store_explicit(pong, v, memory_order_release);
    }
}
static void line_round_trip(long n) {
    while (n--) {
        long v = ++sequence;
        atomic_store_explicit(ping, v, memory_order_release);
        while (atomic_load_explicit(pong, memory_order_acquire) != v) {}
    }
}
#ifdef __x86_64__
#define FULL_FENCE() __asm__ volatile("lock addl $0,-192(%%rsp)" ::: "memory", "cc") /* as HotSpot emits it */
#else
#define FULL_FENCE() atomic_thread_fence(memory_order_seq_cst)
#endif
static void store_locked(long n) {
    while (n--) { atomic_store_explicit(word, n, memory_order_relaxed); FULL_FENCE(); }
}
static void load(long n) { while (n--) (void)*(volatile long *)word; }
static void xadd(long n) { long s = 0; while (n--) s += atomic_fetch_add(word, 1); *(volatile long *)local = s; }
static void cas(long n) { for (long v = *word; n--; v++) atomic_compare_exchange_strong(word, &v, v + 1); }
static void store_rate(long n) {
    for (long at = 0; n--; atomic_thread_fence(memory_order_seq_cst))
        for (int i = 0; i < 1024; i++) ((volatile long *)shared)[at = (at + 9) & (MIB / 8 - 1)] = i;
}
static void copy_in(long n) { while (n--) { memcpy(shared, local, size); CLOBBER(); } }
static void copy_out(long n) { while (n--) { memcpy(local, shared, size); CLOBBER(); } }

/* A large broadcast or reduction has each process read its size once and write it once. */
static void copy_shared(long n) { while (n--) { memcpy(local, shared, MIB); CLOBBER(); } }
static void copy_forever(void) { for (;;) copy_shared(1); }

static uint64_t seed = 0x9E3779B97F4A7C15u;
static void gups(long n) {
    uint64_t x = seed;
    while (n--) { x ^= x << 13; x ^= x >> 7; x ^= x << 17; atomic_fetch_add((_Atomic uint64_t *)shared + (x & (2 * BIG / 8 - 1)), x); }
    seed = x;
}
static void gups_forever(void) { for (seed *= 3;;) gups(MIB); }

static void transfer(int sending, long bytes) { /* busy-polled */
    for (long done = 0; done < bytes;) {
        long k = sending ? send(sock, local + done, bytes - done, MSG_DONTWAIT | MSG_NOSIGNAL) : recv(sock, local + done, bytes - done, MSG_DONTWAIT);
        if (k > 0) done += k; else need(k < 0 && errno == EAGAIN, "socket");
    }
}
static void tcp_echo(void) { for (;;) { transfer(0, 8); transfer(1, 8); } }
static void tcp_round_trip(long n) { while (n--) { transfer(1, 8); transfer(0, 8); } }
static void tcp_sink(void) { for (;;) { transfer(0, 8); for (long n = *(long *)local; n--;) transfer(0, size); transfer(1, 8); } }
static void tcp_stream(long n) { *(long *)local = n; transfer(1, 8); while (n--) transfer(1, size); transfer(0, 8); }

static const long bulk[] = {4096, 65536, MIB, BIG};

static void tcp(void) {
    struct sockaddr_in a = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t len = sizeof a;
    int listener = socket(AF_INET, SOCK_STREAM, 0), near = socket(AF_INET, SOCK_STREAM, 0), far, on = 1;
    need(!bind(listener, (void *)&a, len) && !listen(listener, 1) && !getsockname(listener, (void *)&a, &len), "listen");
    need(!connect(near, (void *)&a, len) && (far = accept(listener, NULL, NULL)) >= 0, "connect");
    setsockopt(near, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(far, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    sock = far; pid_t pid = partner(tcp_echo); sock = near;
    measure("get", 8, tcp_round_trip, 1, "ns");
    measure("pingpong_half_rtt", 8, tcp_round_trip, 2, "ns");
    dismiss(pid);
    for (int i = 0; i < 4; i++) { /* one send call per message, no coalescing by the caller */
        size = bulk[i]; sock = far; pid = partner(tcp_sink); sock = near;
        measure("put_bw", bulk[i], tcp_stream, 1, "GB/s");
        dismiss(pid);
    }
}

int main(int argc, char **argv) {
    shared = mmap(NULL, 2 * BIG + 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    need(shared != MAP_FAILED && (local = aligned_alloc(4096, BIG)), "memory");
    memset(shared, 1, 2 * BIG); memset(local, 2, BIG);
    ping = (void *)(shared + 2 * BIG); pong = ping + 32; word = ping + 64;
    need(!sched_getaffinity(0, sizeof allowed, &allowed), "sched_getaffinity");
    if (CPU_COUNT(&allowed) < 2) { fprintf(stderr, "floor needs two CPUs\n"); return 1; }
    pin(0);
    chosen_rows = argv + 1;
    if (argc > 1 && !strcmp(argv[1], "tcp")) { chosen_rows++; tcp(); return 0; }

    measure("put_quiet", 8, store_locked, 1, "ns");
    measure("get", 8, load, 1, "ns");
    pid_t pid = partner(echo_line);
    measure("pingpong_half_rtt", 8, line_round_trip, 2, "ns"); /* one line per direction, as in SHMEM */
    dismiss(pid);
    measure("put_rate", 8, store_rate, 1024, "Mop/s");
    measure("fetch_add", 8, xadd, 1, "ns");
    measure("compare_swap", 8, cas, 1, "ns");
    for (int i = 0; i < 4; i++) measure("put_bw", bulk[i], copy_in, 1, "GB/s");
    for (int i = 0; i < 4; i++) measure("get_bw", bulk[i], copy_out, 1, "GB/s");
    pid = partner(copy_forever);
    measure("sum_reduce", MIB, copy_shared, 1, "ns");
    measure("max_reduce", MIB, copy_shared, 1, "ns");
    measure("broadcast", MIB, copy_shared, 1, "ns");
    dismiss(pid);
    pid = partner(gups_forever);
    measure("gups_add", 8, gups, 2, "Mop/s"); /* twice this process's rate while the partner does the same */
    dismiss(pid);
    return 0;
}
