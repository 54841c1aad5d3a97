#include "file_systems.h"

#include "../fail.h"

#include <marrow/game.h>

#include <physfs.h>

#include <dirent.h>
#include <malloc.h>
#include <string.h>

static size_t live_bytes;
static mrw_game *opened;

size_t file_system_bytes(void)
{
    return live_bytes;
}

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

static void *allocate(void *user, size_t size)
{
    (void)user;
    return counted_malloc(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    counted_free(memory);
}

static uint32_t start_warm(const collection *game)
{
    mrw_error error;
    mrw_game_desc desc = {
        .directory = game->game, .cache = game->cache, .allocator = {allocate, release, NULL}};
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
        char path[2 * COLLECTION_PATH_SIZE];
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

const file_system marrow_cold = {"marrow_cold", start_cold, find_in_marrow, read_from_marrow,
                                 stop_marrow};
const file_system marrow_warm = {"marrow_warm", start_warm, find_in_marrow, read_from_marrow,
                                 stop_marrow};
const file_system physicsfs = {"physicsfs", start_physicsfs, find_in_physicsfs, read_from_physicsfs,
                               stop_physicsfs};
