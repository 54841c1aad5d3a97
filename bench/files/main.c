/* marrow-bench-files: start-up, lookups and memory with many archives, beside PhysicsFS. */
#include "file_systems.h"

#include "../fail.h"

#include <marrow/base.h>

#include <malloc.h>
#include <string.h>
#include <sys/resource.h>

#define FEW_ARCHIVES 40u
#define MAX_ARCHIVES 50000u
#define MAX_ROUNDS 99u
#define SAMPLE_SIZE 1000u /* names, spread over the archives */
#define CHECKED_NAMES 50u
#define LOOKUPS_AT_ONCE 100u /* between looks at the clock */
#define LOOKUP_NS 20000000u

enum {
    COLD,
    WARM,
    BASELINE,
    FILE_SYSTEM_COUNT
};

enum {
    START_MS,
    OPENED,
    HIT_NS,
    MISS_NS,
    ENTRY_BYTES,
    FIGURE_COUNT
};

static const file_system *const file_systems[] = {&marrow_cold, &marrow_warm, &physicsfs};

/* One collection, the names to look up in it, and the figures of every round. */
typedef struct trial {
    collection game;
    char present[SAMPLE_SIZE][COLLECTION_NAME_SIZE], absent[SAMPLE_SIZE][COLLECTION_NAME_SIZE];
    double figures[FILE_SYSTEM_COUNT][FIGURE_COUNT][MAX_ROUNDS];
} trial;

static void prepare(trial *each, uint32_t archive_count)
{
    collection_create(&each->game, archive_count);
    for (uint32_t i = 0; i < SAMPLE_SIZE; i++) {
        /* A prime stride visits the entries in no order, and none twice. */
        uint32_t number = i * 104729u % (archive_count * COLLECTION_ENTRIES);
        uint32_t archive = number / COLLECTION_ENTRIES, entry = number % COLLECTION_ENTRIES;
        collection_name(archive, entry, each->present[i]);
        collection_name(archive, COLLECTION_ENTRIES + entry, each->absent[i]);
    }
}

static double time_lookups(const file_system *tried, char (*names)[COLLECTION_NAME_SIZE],
                           bool exist)
{
    uint64_t start = mrw_clock_ns(), elapsed, count = 0;
    do {
        for (uint32_t i = 0; i < LOOKUPS_AT_ONCE; i++, count++) {
            if (tried->find(names[count % SAMPLE_SIZE]) != exist)
                bench_fail(tried->name, "a lookup gave the wrong answer");
        }
        elapsed = mrw_clock_ns() - start;
    } while (elapsed < LOOKUP_NS);
    return (double)elapsed / (double)count;
}

static void check_contents(const file_system *tried, const trial *each)
{
    for (uint32_t i = 0; i < CHECKED_NAMES; i++) {
        char content[COLLECTION_NAME_SIZE] = "";
        const char *name = each->present[i];
        if (!tried->read(name, content, strlen(name)) || strcmp(content, name) != 0)
            bench_fail(tried->name, "a file has the wrong content");
    }
}

static void run_round(trial *each, uint32_t round)
{
    for (int i = 0; i < FILE_SYSTEM_COUNT; i++) {
        const file_system *tried = file_systems[i];
        double(*figures)[MAX_ROUNDS] = each->figures[i];
        uint64_t start = mrw_clock_ns();
        figures[OPENED][round] = tried->start(&each->game);
        figures[START_MS][round] = (double)(mrw_clock_ns() - start) / 1e6;
        figures[ENTRY_BYTES][round] = (double)(file_system_bytes() - each->game.name_bytes) /
                                      (each->game.archive_count * COLLECTION_ENTRIES);
        figures[HIT_NS][round] = time_lookups(tried, each->present, true);
        figures[MISS_NS][round] = time_lookups(tried, each->absent, false);
        check_contents(tried, each);
        tried->stop();
        /* Or the next start would be given pages that are already mapped, as no new program is. */
        malloc_trim(0);
    }
}

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(trial *each, int tried, int figure, uint32_t rounds)
{
    double *values = each->figures[tried][figure];
    qsort(values, rounds, sizeof *values, ascending);
    return values[rounds / 2];
}

static void print_report(trial *few, trial *many, uint32_t rounds)
{
    printf("Archives of %u entries; medians of %u rounds; bytes are per entry, less its name.\n\n",
           COLLECTION_ENTRIES, rounds);
    puts("archives  file_system      start_ms  opened     hit_ns    miss_ns  bytes");
    for (trial *each = few; each; each = each == few ? many : NULL) {
        for (int i = 0; i < FILE_SYSTEM_COUNT; i++)
            printf("%8u  %-12s %10.2f %7.0f %10.0f %10.0f %6.1f\n", each->game.archive_count,
                   file_systems[i]->name, median(each, i, START_MS, rounds),
                   median(each, i, OPENED, rounds), median(each, i, HIT_NS, rounds),
                   median(each, i, MISS_NS, rounds), median(each, i, ENTRY_BYTES, rounds));
    }
    double baseline = median(many, BASELINE, START_MS, rounds);
    printf("\nA warm start is %.1fx as fast as PhysicsFS, and a cold one %.2fx.\n",
           baseline / median(many, WARM, START_MS, rounds),
           baseline / median(many, COLD, START_MS, rounds));
    printf("A lookup takes %.2fx its time with %u archives.\n",
           median(many, WARM, HIT_NS, rounds) / median(few, WARM, HIT_NS, rounds), FEW_ARCHIVES);
}

static bool parse(int argc, char **argv, uint32_t *archives, uint32_t *rounds)
{
    for (int i = 1; i < argc; i += 2) {
        bool is_rounds = strcmp(argv[i], "--rounds") == 0;
        if (i + 1 == argc || (!is_rounds && strcmp(argv[i], "--archives") != 0))
            return false;
        char *end;
        unsigned long number = strtoul(argv[i + 1], &end, 10);
        if (*end || number < 1 || number > (is_rounds ? MAX_ROUNDS : MAX_ARCHIVES))
            return false;
        *(is_rounds ? rounds : archives) = (uint32_t)number;
    }
    return true;
}

/* PhysicsFS keeps every archive open. */
static void allow_open_files(uint32_t archives)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_max < archives + FEW_ARCHIVES)
        bench_fail("PhysicsFS", "it needs a file open for each archive; raise ulimit -n");
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int main(int argc, char **argv)
{
    uint32_t archives = 4000, rounds = 5;
    if (!parse(argc, argv, &archives, &rounds)) {
        bool asked = strcmp(argv[1], "--help") == 0;
        fprintf(
            asked ? stdout : stderr,
            "Usage: marrow-bench-files [--archives 1..%u] [--rounds 1..%u]\n"
            "Times start-up and lookups beside PhysicsFS; by default 4000 archives, 5 rounds.\n",
            MAX_ARCHIVES, MAX_ROUNDS);
        return asked ? 0 : 2;
    }
    allow_open_files(archives);
    static trial few, many;
    prepare(&few, FEW_ARCHIVES);
    prepare(&many, archives);
    for (uint32_t round = 0; round < rounds; round++) {
        run_round(&few, round);
        run_round(&many, round);
    }
    print_report(&few, &many, rounds);
    return 0;
}
