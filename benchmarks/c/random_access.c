/* The twin of examples/RandomAccess.java. */
#include "twin.h"

enum { LOOK_AHEAD = 1024 };

static uint64_t next(uint64_t random) { return random << 1 ^ ((int64_t)random >> 63 & 7); }

static uint64_t stream_at(uint64_t position) {
    uint64_t power = 1;
    for (int bit = 63; bit >= 0; bit--) {
        uint64_t square = 0;
        for (int term = 63; term >= 0; term--) square = next(square) ^ (power >> term & 1) * power;
        power = position >> bit & 1 ? next(square) : square;
    }
    return power;
}

static void run(int argc, char **argv) {
    const unsigned words = 1U << (argc > 0 ? atoi(argv[0]) : 16), n = pes, self = me;
    const long length = (words + n - 1) / n, updates = 4L * words, end = updates * (me + 1) / pes;
    unsigned long *mine = symmetric(length, sizeof *mine), random = stream_at(updates * me / pes);
    for (long i = 0; i < length; i++) mine[i] = i * n + self;

    shmem_barrier_all();
    double start = now_millis();
    for (long done = updates * me / pes; done < end; done += LOOK_AHEAD) {
        for (long left = end - done < LOOK_AHEAD ? end - done : LOOK_AHEAD; left > 0; left--) {
            unsigned word = (random = next(random)) & (words - 1);
            shmem_ulong_atomic_xor(mine + word / n, random, word % n);
        }
        shmem_quiet();
    }
    shmem_barrier_all();
    double millis = now_millis() - start;

    long changed = 0;
    random = 1;
    for (long done = 0; done < updates; done += LOOK_AHEAD) {
        uint64_t own[LOOK_AHEAD];
        int found = 0;
        for (long left = updates - done < LOOK_AHEAD ? updates - done : LOOK_AHEAD; left > 0; left--) {
            own[found] = random = next(random);
            found += (unsigned)(random & (words - 1)) % n == self;
        }
        for (int i = 0; i < found; i++) mine[(unsigned)(own[i] & (words - 1)) / n] ^= own[i];
    }
    for (long i = 0; i < length; i++) changed += mine[i] != (unsigned long)(i * n + self);
    check(sum(changed) == 0, "words differ from a serial run");
    shmem_free(mine);
    if (me == 0) printf("RandomAccess, %ld updates, %d PEs: %.2f ms, verified\n", updates, pes, millis);
}
