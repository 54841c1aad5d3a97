/* A game's archives and its liblist.gam; and, apart, the cache of their index. */
#include "fuzz.h"

#include "addons/game_files/game.h"
#include "core/base/memory.h"

#include <marrow/game.h>

#include <archive_writer.h>

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

static const sample_entry ENTRIES[] = {
    {.name = "models/a.mdl", .data = "IDST", .size = 4},
    {.name = "Models\\A.mat", .data = "{}", .size = 2, .method = 8},
    {.name = "materials/a.png", .data = "image", .size = 5},
    {.name = "materials/", .data = ""},
    {.name = "../a.tga", .data = "out", .size = 3}};

static mrw_memory_file file_of(sample_buffer archive)
{
    return (mrw_memory_file){.data = archive.data, .size = archive.size};
}

static void write_archive_seeds(void)
{
    for (size_t count = 1; count <= COUNT_OF(ENTRIES); count += 4) {
        sample_buffer pak = sample_write_pak(ENTRIES, count),
                      pk3 = sample_write_pk3(ENTRIES, count);
        FUZZ_SEED(file_of(pk3), file_of(pak),
                  fuzz_text("// mod\r\ngame \"Mod\"\r\nfallback_dir \"other\"\r\n"));
        free(pak.data);
        free(pk3.data);
    }
}

static void read_one(mrw_game *game, const mrw_file_request *request)
{
    static uint8_t bytes[FUZZ_MAX_INPUT];
    mrw_files files = mrw_game_get_files(game);
    mrw_error error = {MRW_ERROR_NOT_FOUND, ""};
    uint64_t size = 0;
    void *file = files.open(files.user, request, &size, &error);
    if (!file)
        return;
    /* Its caller is about to allocate this much, and Deflate cannot say more. */
    REQUIRE(size <= 1032 * (uint64_t)FUZZ_MAX_INPUT);
    files.read(files.user, file, bytes, size < sizeof bytes ? (size_t)size : sizeof bytes, &error);
    files.close(files.user, file);
}

static bool visit(void *game, const char *name)
{
    read_one(game, &(mrw_file_request){.path = name});
    read_one(game, &(mrw_file_request){name, "models/a.mdl", true});
    return true;
}

static mrw_game *open_game(bool with_cache)
{
    static char directory[4096], cache[4096];
    if (!*directory) {
        snprintf(directory, sizeof directory, "%s", fuzz_write_file("game/mod", NULL));
        snprintf(cache, sizeof cache, "%s", fuzz_write_file("cache", NULL));
    }
    mrw_game_desc desc = {.directory = directory, .cache = cache, .without_cache = !with_cache};
    mrw_game *game = mrw_game_create(&desc, &test_error);
    assert_ok(game);
    return game;
}

/* No archive and no cache, however damaged, stops a game from opening. */
static void read_game(bool with_cache)
{
    mrw_game *game = open_game(with_cache);
    assert_ok(mrw_game_list(game, NULL, NULL, visit, game, &test_error));
    visit(game, "materials/a");
    mrw_game_destroy(game);
}

/* The archives always have the same date, so that a cache from the corpus fits them. */
static void install_sound_archives(void)
{
    static bool installed;
    if (installed)
        return;
    const sample_buffer archives[] = {sample_write_pak(ENTRIES, COUNT_OF(ENTRIES)),
                                      sample_write_pk3(ENTRIES + 1, COUNT_OF(ENTRIES) - 1)};
    for (size_t i = 0; i < COUNT_OF(archives); i++) {
        mrw_memory_file file = file_of(archives[i]);
        const char *path = fuzz_write_file(i ? "game/mod/b.pk3" : "game/mod/a.pak", &file);
        REQUIRE(utimensat(AT_FDCWD, path, (struct timespec[2]){{1, 0}, {1, 0}}, 0) == 0);
        free(archives[i].data);
    }
    installed = true;
}

static void run_archives(test_host *host)
{
    install_sound_archives();
    for (size_t i = 0; i < FUZZ_MAX_FILES; i++)
        fuzz_write_file(fuzz_archives.files[i].name,
                        i < host->files.count ? &host->files.files[i] : NULL);
    read_game(false);
}

const fuzz_target fuzz_archives = {"archives",
                                   {{"game/mod/b.pk3", FUZZ_FIELDS},
                                    {"game/mod/a.pak", FUZZ_FIELDS},
                                    {"game/mod/liblist.gam", FUZZ_WORDS}},
                                   write_archive_seeds,
                                   run_archives,
                                   true};

static void write_cache_seeds(void)
{
    static uint8_t whole[4096];
    char path[4096];
    snprintf(path, sizeof path, "%s", fuzz_write_file("cache", NULL));
    install_sound_archives();
    read_game(true);
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t size = fread(whole, 1, sizeof whole, file);
    fclose(file);

    mrw_allocator allocator = {0};
    mrw_index_cache cache = {.allocator = &allocator};
    REQUIRE(mrw_allocator_resolve(&allocator, NULL) && mrw_index_cache_read(&cache, path) &&
            cache.count == 2);
    FUZZ_SEED({.data = cache.listings[0], .size = (size_t)mrw_listing_size(cache.listings[0])},
              {.data = cache.listings[1], .size = (size_t)mrw_listing_size(cache.listings[1])},
              {.data = whole, .size = size});
    mrw_index_cache_release(&cache);
}

/* The first two files are listings, which get true checksums. The third is a cache as it is. */
static void run_caches(test_host *host)
{
    install_sound_archives();
    mrw_listing *listings[2];
    mrw_index_cache forged = {.listings = listings};
    for (size_t i = 0; i < 2 && i < host->files.count; i++) {
        const mrw_memory_file *file = &host->files.files[i];
        if (file->size >= sizeof(mrw_listing) && mrw_listing_size(file->data) <= file->size)
            listings[forged.count++] = (mrw_listing *)file->data;
    }
    assert_ok(mrw_index_cache_write(&forged, fuzz_write_file("cache", NULL), &test_error));
    read_game(true);
    if (host->files.count > 2) {
        fuzz_write_file("cache", &host->files.files[2]);
        read_game(true);
    }
}

const fuzz_target fuzz_caches = {
    "caches",
    {{"pak", FUZZ_FIELDS}, {"pk3", FUZZ_FIELDS}, {"cache", FUZZ_FIELDS}},
    write_cache_seeds,
    run_caches,
    true};
