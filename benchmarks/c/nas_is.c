/* The twin of examples/NasIs.java. */
#include "twin.h"

enum { ITERATIONS = 10, LOG_BUCKETS = 10, BUCKETS = 1 << LOG_BUCKETS, PROBES = 5, TOTALS = BUCKETS + PROBES };

static const struct problem {
    const char *name;
    int log_keys, log_max_key;
    struct probe { int index, rank, slope; } probes[PROBES];
} problems[] = {
    {"S", 16, 11, {{48427, 0, 1}, {17148, 18, 1}, {23627, 346, 1}, {62548, 64917, -1}, {4431, 65463, -1}}},
    {"W", 20, 16, {{357773, 1247, 1}, {934767, 11696, 1}, {875723, 1039987, -1}, {898999, 1043896, -1},
                   {404505, 1048018, -1}}},
    {"A", 23, 19, {{2112377, 103, 1}, {662041, 17522, 1}, {5336171, 123927, 1}, {3642833, 8288933, -1},
                   {4250760, 8388265, -1}}},
}, *problem;

static int shift, first_index, share, low_key, high_key, keys_on_lower_pes, received;
static int *keys, *grouped, *smaller;                   /* private */
static int *inbox, *inbox_size, *sizes, *totals, *work; /* symmetric */

static int share_start(int pe) { return ((long)pe << problem->log_keys) / pes; }
static int holds(int index) { return index >= first_index && index < first_index + share; }
static void change(int index, int key) { if (holds(index)) keys[index - first_index] = key; }

static void generate(int *restrict into, int count, int log_max_key) {
    const uint64_t multiplier = 1220703125, mask = (1UL << 46) - 1;
    uint64_t x = 314159265;
    for (uint64_t skipped = 4UL * first_index, power = multiplier; skipped; skipped >>= 1, power *= power)
        if (skipped & 1) x = x * power & mask;
    for (int i = 0; i < count; i++) {
        uint64_t draws = 0;
        for (int draw = 0; draw < 4; draw++) draws += x = x * multiplier & mask;
        into[i] = draws >> (48 - log_max_key);
    }
}

static void count_buckets(const int *restrict from, int count, int bits, int *restrict counts) {
    for (int i = 0; i < count; i++) counts[from[i] >> bits]++;
}

static void group(const int *restrict from, int count, int bits, int *restrict next, int *restrict to) {
    for (int i = 0; i < count; i++) to[next[from[i] >> bits]++] = from[i];
}

static void count_keys(const int *restrict from, int count, int *restrict counts, int low, int high) {
    memset(counts + low, 0, (high + 1 - low) * sizeof *counts);
    for (int i = 0; i < count; i++) counts[from[i] + 1]++;
    for (int key = low; key < high; key++) counts[key + 1] += counts[key];
}

static void exchange(const int *starts) {
    for (int pe = 0, end = 0, dealt = 0; pe < pes; pe++) {
        int first = end, dealt_before = dealt;
        while (dealt < share_start(pe + 1)) dealt += totals[end++];
        int count = starts[end] - starts[first];
        shmem_int_put_nbi(inbox + shmem_int_atomic_fetch_add(inbox_size, count, pe), grouped + starts[first], count, pe);
        if (pe == me) low_key = first << shift, high_key = end << shift, keys_on_lower_pes = dealt_before;
    }
    shmem_barrier_all();
    received = *inbox_size;
}

static int rank(int iteration) {
    int starts[BUCKETS + 1] = {0}, next[BUCKETS], passed = 0;
    change(iteration, iteration);
    change(iteration + ITERATIONS, (1 << problem->log_max_key) - iteration);

    memset(sizes, 0, TOTALS * sizeof *sizes);
    count_buckets(keys, share, shift, sizes);
    for (int bucket = 0; bucket < BUCKETS; bucket++) starts[bucket + 1] = starts[bucket] + sizes[bucket];
    group(keys, share, shift, memcpy(next, starts, sizeof next), grouped);
    for (int p = 0; p < PROBES; p++)
        if (holds(problem->probes[p].index)) sizes[BUCKETS + p] = keys[problem->probes[p].index - first_index];
    *inbox_size = 0;
    /* Odd and even iterations have their own totals, which a slower PE may still be reading. */
    totals = sizes + TOTALS * (1 + iteration % 2);
    shmem_int_sum_to_all(totals, sizes, TOTALS, 0, 0, pes, work, psync);

    exchange(starts);
    count_keys(inbox, received, smaller, low_key, high_key);

    for (int p = 0; p < PROBES; p++) {
        int key = totals[BUCKETS + p], published = problem->probes[p].rank + problem->probes[p].slope * iteration;
        passed += key >= low_key && key < high_key && keys_on_lower_pes + smaller[key] == published;
    }
    return passed;
}

static void check_order(void) {
    int *sorted = array(received, sizeof *sorted), previous = low_key, descents = 0;
    long surplus = 0;
    for (int i = 0; i < received; i++) sorted[smaller[inbox[i]]++] = inbox[i];
    for (int i = 0; i < received; previous = sorted[i++]) descents += sorted[i] < previous, surplus += sorted[i];
    for (int i = 0; i < share; i++) surplus -= keys[i];
    check(!descents && (!received || previous < high_key), "the keys are out of order");
    check(sum(surplus) == 0 && sum(received) == 1 << problem->log_keys, "keys were lost or changed");
    free(sorted);
}

static void run(int argc, char **argv) {
    for (int i = 0; i < 3; i++) if (!strcmp(problems[i].name, argc > 0 ? argv[0] : "S")) problem = problems + i;
    check(problem != NULL, "the class is none of S, W and A");
    int all = 1 << problem->log_keys, passed = 0, rounds = argc > 1 ? atoi(argv[1]) : 1;
    shift = problem->log_max_key - LOG_BUCKETS;
    first_index = share_start(me);
    share = share_start(me + 1) - first_index;
    keys = array(share, sizeof(int));
    grouped = array(share, sizeof(int));
    smaller = array((1 << problem->log_max_key) + 1, sizeof(int));
    inbox = symmetric(all / pes + all / 128, sizeof(int));
    inbox_size = symmetric(1, sizeof(int));
    sizes = symmetric(3 * TOTALS, sizeof(int));
    work = symmetric(TOTALS + SHMEM_REDUCE_MIN_WRKDATA_SIZE, sizeof(int));
    generate(keys, share, problem->log_max_key);
    int first_keys[2 * ITERATIONS + 1];
    size_t first_bytes = share * sizeof(int) < sizeof first_keys ? share * sizeof(int) : sizeof first_keys;
    memcpy(first_keys, keys, first_bytes);

    shmem_barrier_all();
    double start = now_millis();
    for (int round = 0; round < rounds; round++) {
        memcpy(keys, first_keys, first_bytes);
        for (int iteration = 1; iteration <= ITERATIONS; iteration++) passed += rank(iteration);
    }
    passed = sum(passed);
    double millis = now_millis() - start;

    check(passed == rounds * ITERATIONS * PROBES, "some probes lack the published rank");
    check_order();
    shmem_free(work), shmem_free(sizes), shmem_free(inbox_size), shmem_free(inbox);
    free(smaller), free(grouped), free(keys);
    if (me == 0) printf("NAS IS, class %s, %d PEs: %.2f ms, verified\n", problem->name, pes, millis);
}
