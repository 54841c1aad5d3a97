/* Opening a game, and its settings. */
#include "addons/game_files/game.h"

#include <stdlib.h>

/* Keeping the index current. */

static void update_cache_file(mrw_game *game)
{
    mrw_error cause;
    mrw_index_cache *cache = &game->index.cache;
    if (game->desc.cache && cache->is_stale &&
        !mrw_index_cache_write(cache, game->desc.cache, &cause))
        mrw_write_log(&game->desc.log, MRW_LOG_INFO,
                      "the index cache %.500s cannot be written, which only costs time: %s",
                      game->desc.cache, cause.message);
    cache->is_stale = false;
}

static bool is_indexed(const mrw_game *game, const char *folder)
{
    for (uint32_t i = 0; i < game->index.place_count; i++) {
        if (mrw_equal_ignoring_case(game->index.places[i].folder, folder))
            return true;
    }
    return strcmp(folder, MRW_INSTALLATION_FOLDER) == 0 || !mrw_is_installed(game, folder);
}

/* Makes `mod` the current one. A folder that the index lacks forces a scan. */
static bool mount(mrw_game *game, const char *mod, bool scans, mrw_error *error)
{
    mrw_search_path search;
    if (!mrw_search_path_build(&search, game, mod, error))
        return false;
    for (uint32_t i = 0; !scans && i < search.count; i++)
        scans = !is_indexed(game, search.folders[i].name);
    if (scans && !mrw_scan_installation(game, &search, error))
        return false;
    game->search = search;
    mrw_rank_places(game);
    update_cache_file(game);
    return true;
}

bool mrw_game_rescan(mrw_game *game, mrw_error *error)
{
    return mount(game, game->search.mod, true, error);
}

/* Opening and closing a game. */

static const char *copy_item(mrw_arena *arena, mrw_names list, uint32_t index, mrw_error *error)
{
    if (list.items && list.items[index])
        return mrw_arena_copy_text(arena, list.items[index], SIZE_MAX, error);
    mrw_set_error(error, MRW_ERROR_MISUSE, "a list of names has a NULL in it");
    return NULL;
}

static bool copy_roots(mrw_game *game, const char *first, mrw_error *error)
{
    mrw_names others = game->desc.other_roots;
    const char **roots = mrw_arena_allocate(&game->strings, others.count + 1, sizeof *roots, error);
    for (uint32_t i = 0; roots && i <= others.count; i++) {
        roots[i] = i == 0 ? mrw_arena_copy_text(&game->strings, first, SIZE_MAX, error)
                          : copy_item(&game->strings, others, i - 1, error);
        if (!roots[i])
            return false;
    }
    game->roots = (mrw_names){roots, others.count + 1};
    return roots != NULL;
}

static bool read_listed_archive(mrw_arena *arena, const char *item, mrw_listed_archive *archive,
                                mrw_error *error)
{
    char given[MRW_NAME_SIZE + 1], name[MRW_NAME_SIZE];
    size_t length = strcspn(item, ":");
    snprintf(given, sizeof given, "%.*s", (int)length, item);
    archive->given = item;
    archive->name =
        mrw_normalize_name(given, name) ? "" : mrw_arena_copy_text(arena, name, SIZE_MAX, error);
    if (!archive->name)
        return false;
    archive->has_checksum = item[length] == ':';
    const char *digits = item + length + archive->has_checksum;
    archive->checksum = (uint32_t)strtoul(digits, NULL, 16);
    return !archive->has_checksum ||
           (strlen(digits) == 8 && strspn(digits, "0123456789abcdefABCDEF") == 8) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE,
                    "%.300s: an archive's checksum is 8 hexadecimal digits", item);
}

static bool read_list(mrw_arena *arena, mrw_names given, mrw_archive_list *list, mrw_error *error)
{
    list->items = mrw_arena_allocate(arena, given.count, sizeof *list->items, error);
    for (; list->items && list->count < given.count; list->count++) {
        const char *item = copy_item(arena, given, list->count, error);
        if (!item || !read_listed_archive(arena, item, &list->items[list->count], error))
            return false;
    }
    return list->items != NULL;
}

static bool copy_folder_name(mrw_game *game, const char **name, const char *what, mrw_error *error)
{
    if (*name && !mrw_is_folder_name(*name))
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the %s \"%.300s\" must be a name, not a path",
                        what, *name);
    return !*name || (*name = mrw_arena_copy_text(&game->strings, *name, SIZE_MAX, error)) != NULL;
}

/* The path is kept as it was given where it can be, since a mod that is a link belongs to the
 * installation that holds the link. */
static bool split_directory(const char *directory, char root[MRW_MAX_PATH],
                            char name[MRW_NAME_SIZE], mrw_error *error)
{
    char given[MRW_MAX_PATH];
    if (!mrw_join_path(given, "", directory, error) || !mrw_match_case(NULL, given, error))
        return MRW_FAIL_IN(error, "%.400s", directory);
    if (mrw_disk_examine(given).kind != MRW_DISK_FOLDER || !mrw_disk_resolve(given, root))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "%s: there is no such folder", directory);
    size_t length = strlen(given);
    while (length > 0 && mrw_is_separator(given[length - 1]))
        given[--length] = '\0';
    const char *last = mrw_file_name(given);
    if (strspn(last, ".") < strlen(last))
        memcpy(root, given, length + 1);
    last = mrw_file_name(root);
    if (!*last || strlen(last) > MRW_LIMIT_FILE_NAME)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s: a game must be a folder within another",
                        directory);
    memcpy(name, last, strlen(last) + 1);
    root[last - root] = '\0';
    return true;
}

/* Each game has its own, so that playing two does not have them evict each other. */
static bool choose_cache(mrw_game *game, const char *root, const char *name, mrw_error *error)
{
    const char *chosen = game->desc.cache;
    char absolute[MRW_MAX_PATH], path[MRW_MAX_PATH], file[MRW_NAME_SIZE + 32];
    if (!chosen && mrw_disk_resolve(root, absolute) && mrw_disk_cache_folder(path)) {
        snprintf(file, sizeof file, "marrow/%.200s-%08x.index", name,
                 (unsigned)mrw_hash_ignoring_case(absolute));
        chosen = mrw_join_path(path, path, file, NULL) ? path : NULL;
    }
    game->desc.cache = NULL;
    if (!chosen || game->desc.without_cache)
        return true;
    game->desc.cache = mrw_arena_copy_text(&game->strings, chosen, SIZE_MAX, error);
    return game->desc.cache != NULL;
}

static bool set_up(mrw_game *game, mrw_error *error)
{
    mrw_game_desc *desc = &game->desc;
    mrw_index_cache *cache = &game->index.cache;
    game->strings.allocator = cache->allocator = game->disk.allocator = &desc->allocator;
    game->disk.observer = desc->observer;
    game->info.reads_pk3 = mrw_pk3_reader.open != NULL;
    desc->base = desc->base ? desc->base : "valve";

    char root[MRW_MAX_PATH], name[MRW_NAME_SIZE];
    if (!split_directory(desc->directory, root, name, error) ||
        !copy_folder_name(game, &desc->base, "base game", error) ||
        !copy_folder_name(game, &desc->language, "language", error) ||
        !copy_roots(game, root, error) ||
        !read_list(&game->strings, desc->core, &game->core, error) ||
        !choose_cache(game, root, name, error))
        return false;
    cache->is_stale = desc->cache && !mrw_index_cache_read(cache, desc->cache);
    if (!mount(game, name, true, error))
        return false;
    if (desc->cache)
        mrw_observe_read(&desc->observer, desc->cache);
    /* A slip in a name would leave the game's own files unprotected, and nothing would show it. */
    for (uint32_t i = 0; i < game->core.count; i++) {
        if (!game->core.items[i].was_found)
            MRW_WARN(&desc->log, "the game has no core archive %.400s", game->core.items[i].given);
    }
    return true;
}

static bool check_desc(mrw_game_desc *desc, mrw_error *error)
{
    if (!desc->directory)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the game its directory");
    if ((unsigned)desc->inactive_mods > MRW_INACTIVE_MODS_ALL)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "inactive_mods is not an mrw_inactive_mods");
    return mrw_allocator_resolve(&desc->allocator, error);
}

mrw_game *mrw_game_create_sized(const mrw_game_desc *desc, size_t desc_size, mrw_error *error)
{
    mrw_game_desc copy;
    mrw_read_descriptor(&copy, sizeof copy, desc, desc_size);
    mrw_game *game = check_desc(&copy, error)
                         ? mrw_allocate_zeroed(&copy.allocator, 1, sizeof *game, error)
                         : NULL;
    if (!game)
        return NULL;
    game->desc = copy;
    if (set_up(game, error))
        return game;
    mrw_game_destroy(game);
    return NULL;
}

void mrw_game_destroy(mrw_game *game)
{
    if (!game)
        return;
    mrw_close_game_files(game);
    mrw_release(&game->desc.allocator, game->lookup.matches);
    mrw_index_release(&game->index);
    mrw_arena_release(&game->pure_strings);
    mrw_arena_release(&game->strings);
    mrw_release(&game->desc.allocator, game);
}

const mrw_game_info *mrw_game_get_info(const mrw_game *game)
{
    return &game->info;
}

/* Settings. */

bool mrw_game_set_map(mrw_game *game, const char *map, mrw_error *error)
{
    char path[MRW_NAME_SIZE + 16], name[MRW_NAME_SIZE] = "";
    if (map) {
        bool in_folder = mrw_starts_ignoring_case(map, "maps") && mrw_is_separator(map[4]);
        snprintf(path, sizeof path, "%s%s%s", in_folder ? "" : "maps/", map,
                 mrw_has_ending(map, ".bsp") ? "" : ".bsp");
        const char *flaw = mrw_normalize_name(path, name);
        if (flaw)
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "the map's name \"%.300s\" %s", map, flaw);
    }
    memcpy(game->map, name, sizeof name);
    mrw_find_map_archive(game);
    return true;
}

bool mrw_game_set_mod(mrw_game *game, const char *mod, mrw_error *error)
{
    if (mod && !(mrw_is_folder_name(mod) && mrw_is_installed(game, mod)))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the installation has no mod \"%.300s\"", mod);
    return mount(game, mod ? mod : game->desc.base, false, error);
}

bool mrw_game_set_pure_list(mrw_game *game, mrw_names archives, bool exclusive, mrw_error *error)
{
    if (archives.count > MRW_LIMIT_PURE_ARCHIVES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "a pure list may name at most %u archives",
                        MRW_LIMIT_PURE_ARCHIVES);
    mrw_arena strings = {.allocator = &game->desc.allocator};
    mrw_archive_list list = {.is_exclusive = exclusive && archives.count > 0};
    if (!read_list(&strings, archives, &list, error)) {
        mrw_arena_release(&strings);
        return false;
    }
    mrw_arena_release(&game->pure_strings);
    game->pure_strings = strings;
    game->pure = list;
    mrw_rank_places(game);
    update_cache_file(game);
    return true;
}

bool mrw_game_get_checksum(mrw_game *game, const char *archive, uint32_t *checksum,
                           mrw_error *error)
{
    for (uint32_t i = 0; i < game->index.place_count; i++) {
        const mrw_place *place = &game->index.places[i];
        if (!mrw_equal_ignoring_case(place->label, archive))
            continue;
        bool is_known = mrw_obtain_checksum(&game->index, place);
        update_cache_file(game);
        *checksum = place->listing->checksum;
        return is_known || MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                                    "%.300s: only a sound .pak or .pk3 has a checksum", archive);
    }
    return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the game has no archive %.300s", archive);
}
