/* marrow-bench-files: start-up, lookups and memory with many archives, beside PhysicsFS. */
#include "../fail.h"
#include "../statistics.h"

#include <archive_writer.h>

#include <physfs.h>

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <malloc.h>
#include <sys/resource.h>

#define COLLECTION_ENTRIES 100u
#define COLLECTION_NAME_SIZE 64
#define FEW_ARCHIVES 40u
#define MAX_ARCHIVES 50000u
#define MAX_ROUNDS 99u
#define SAMPLE_SIZE 1000u /* names, spread over the archives */
#define CHECKED_NAMES 50u
#define LOOKUPS_AT_ONCE 100u /* between looks at the clock */
#define LOOKUP_NS 20000000u

/* A game folder of generated map archives, which is removed when the program ends. */
typedef struct collection {
    const char *game, *cache;
    uint32_t archive_count;
    size_t name_bytes; /* of all entries, with their terminators */
} collection;

static char *scratch;

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

static void make_scratch(void)
{
    const char *folder = getenv("TMPDIR");
    scratch = format_text("%s/marrow-bench-XXXXXX", folder && *folder ? folder : "/tmp");
    if (!mkdtemp(scratch))
        bench_fail(scratch, strerror(errno));
    atexit(remove_scratch);
}

/* No two are alike. An entry's content is its name. */
static void collection_name(uint32_t archive, uint32_t entry, char name[COLLECTION_NAME_SIZE])
{
    static const char *const kinds[][2] = {
        {"models", "mdl"}, {"materials", "png"}, {"textures", "tga"}, {"sound", "wav"}};
    snprintf(name, COLLECTION_NAME_SIZE, "%s/map_%05u/asset_%03u.%s", kinds[entry % 4][0], archive,
             entry, kinds[entry % 4][1]);
}

static void write_archive(collection *made, uint32_t archive)
{
    char names[COLLECTION_ENTRIES][COLLECTION_NAME_SIZE];
    sample_entry entries[COLLECTION_ENTRIES];
    for (uint32_t i = 0; i < COLLECTION_ENTRIES; i++) {
        collection_name(archive, i, names[i]);
        entries[i] = (sample_entry){names[i], names[i], strlen(names[i]), .method = 8};
        made->name_bytes += entries[i].size + 1;
    }
    sample_buffer zip = sample_write_pk3(entries, COLLECTION_ENTRIES);
    const char *path = format_text("%s/map_%05u.pk3", made->game, archive);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(zip.data, zip.size, 1, file) != 1 || fclose(file) != 0)
        bench_fail(path, strerror(errno));
    free(zip.data);
}

static collection create_collection(uint32_t archive_count)
{
    char *root = format_text("%s/XXXXXX", scratch);
    if (!mkdtemp(root))
        bench_fail(root, strerror(errno));
    collection made = {format_text("%s/valve", root), format_text("%s.index", root), archive_count,
                       0};
    if (!make_folder(made.game))
        bench_fail(made.game, strerror(errno));
    for (uint32_t archive = 0; archive < archive_count; archive++)
        write_archive(&made, archive);
    return made;
}

/* Marrow and PhysicsFS behind one table. Each has one collection mounted at a time */

/* One library's way to mount a collection and read from it. */
typedef struct file_system {
    const char *name;
    uint32_t (*start)(const collection *game); /* returns how many archives it opened */
    bool (*find)(const char *name);
    bool (*read)(const char *name, void *content, size_t size); /* true if that is its size */
    void (*stop)(void);
} file_system;

static size_t live_bytes; /* what the one that is started holds, with malloc's rounding */
static mrw_game *opened;

static void *counted_realloc(void *memory, PHYSFS_uint64 size)
{
    live_bytes -= malloc_usable_size(memory);
    void *moved = realloc(memory, (size_t)size);
    live_bytes += malloc_usable_size(moved);
    return moved;
}

static void *counted_malloc(PHYSFS_uint64 size)
{
    return counted_realloc(NULL, size);
}

static void counted_free(void *memory)
{
    live_bytes -= malloc_usable_size(memory);
    free(memory);
}

static void *allocate_for_marrow(void *user, size_t size)
{
    (void)user;
    return counted_malloc(size);
}

static void release_for_marrow(void *user, void *memory)
{
    (void)user;
    counted_free(memory);
}

static uint32_t start_warm(const collection *game)
{
    mrw_error error;
    mrw_game_desc desc = {.directory = game->game,
                          .cache = game->cache,
                          .allocator = {allocate_for_marrow, release_for_marrow, NULL}};
    opened = mrw_game_create(&desc, &error);
    if (!opened)
        bench_fail("Marrow", error.message);
    return mrw_game_get_info(opened)->archives_opened;
}

static uint32_t start_cold(const collection *game)
{
    remove(game->cache);
    return start_warm(game);
}

static bool find_in_marrow(const char *name)
{
    return mrw_game_find(opened, &(mrw_file_request){.path = name}, NULL);
}

static bool read_from_marrow(const char *name, void *content, size_t size)
{
    mrw_error error;
    mrw_files files = mrw_game_get_files(opened);
    uint64_t found_size;
    void *file = files.open(files.user, &(mrw_file_request){.path = name}, &found_size, &error);
    bool read = file && found_size == size && files.read(files.user, file, content, size, &error);
    if (file)
        files.close(files.user, file);
    return read;
}

static void stop_marrow(void)
{
    mrw_game_destroy(opened);
}

static void require(bool succeeded)
{
    if (!succeeded)
        bench_fail("PhysicsFS", PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode()));
}

/* With symbolic links forbidden, as by default, it would examine each step of a name first. */
static uint32_t start_physicsfs(const collection *game)
{
    PHYSFS_Allocator counted = {NULL, NULL, counted_malloc, counted_realloc, counted_free};
    require(PHYSFS_setAllocator(&counted) && PHYSFS_init(NULL));
    PHYSFS_permitSymbolicLinks(1);
    DIR *folder = opendir(game->game);
    if (!folder)
        bench_fail(game->game, "it cannot be listed");
    uint32_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char path[2 * PATH_SIZE];
        snprintf(path, sizeof path, "%s/%s", game->game, entry->d_name);
        if (strstr(entry->d_name, ".pk3")) {
            require(PHYSFS_mount(path, NULL, 0));
            count++;
        }
    }
    closedir(folder);
    return count;
}

static bool find_in_physicsfs(const char *name)
{
    return PHYSFS_exists(name);
}

static bool read_from_physicsfs(const char *name, void *content, size_t size)
{
    PHYSFS_File *file = PHYSFS_openRead(name);
    bool read = file && PHYSFS_fileLength(file) == (PHYSFS_sint64)size &&
                PHYSFS_readBytes(file, content, size) == (PHYSFS_sint64)size;
    return file && PHYSFS_close(file) && read;
}

static void stop_physicsfs(void)
{
    require(PHYSFS_deinit());
}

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

/* The first starts without its index cache, and writes it; the second starts with it. */
static const file_system file_systems[FILE_SYSTEM_COUNT] = {
    {"marrow_cold", start_cold, find_in_marrow, read_from_marrow, stop_marrow},
    {"marrow_warm", start_warm, find_in_marrow, read_from_marrow, stop_marrow},
    {"physicsfs", start_physicsfs, find_in_physicsfs, read_from_physicsfs, stop_physicsfs}};

/* One collection, the names to look up in it, and the figures of every round. */
typedef struct trial {
    collection game;
    char present[SAMPLE_SIZE][COLLECTION_NAME_SIZE], absent[SAMPLE_SIZE][COLLECTION_NAME_SIZE];
    double figures[FILE_SYSTEM_COUNT][FIGURE_COUNT][MAX_ROUNDS];
} trial;

static void prepare(trial *each, uint32_t archive_count)
{
    each->game = create_collection(archive_count);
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
        const file_system *tried = &file_systems[i];
        double(*figures)[MAX_ROUNDS] = each->figures[i];
        uint64_t start = mrw_clock_ns();
        figures[OPENED][round] = tried->start(&each->game);
        figures[START_MS][round] = (double)(mrw_clock_ns() - start) / 1e6;
        figures[ENTRY_BYTES][round] = (double)(live_bytes - each->game.name_bytes) /
                                      (each->game.archive_count * COLLECTION_ENTRIES);
        figures[HIT_NS][round] = time_lookups(tried, each->present, true);
        figures[MISS_NS][round] = time_lookups(tried, each->absent, false);
        check_contents(tried, each);
        tried->stop();
        /* Or the next start would be given pages that are already mapped, as no new program is. */
        malloc_trim(0);
    }
}

static double median(trial *each, int tried, int figure, uint32_t rounds)
{
    return bench_median(each->figures[tried][figure], rounds);
}

static void print_report(trial *few, trial *many, uint32_t rounds)
{
    printf("Archives of %u entries; medians of %u rounds; bytes are per entry, less its name.\n\n",
           COLLECTION_ENTRIES, rounds);
    puts("archives  file_system      start_ms  opened     hit_ns    miss_ns  bytes");
    for (trial *each = few; each; each = each == few ? many : NULL) {
        for (int i = 0; i < FILE_SYSTEM_COUNT; i++)
            printf("%8u  %-12s %10.2f %7.0f %10.0f %10.0f %6.1f\n", each->game.archive_count,
                   file_systems[i].name, median(each, i, START_MS, rounds),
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
    program_name = "marrow-bench";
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
    make_scratch();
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
