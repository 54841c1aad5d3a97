/* Opening a game, keeping its index current, and its settings. */
#include "addons/game_files/game.h"

#include "addons/game_files/pak.h"
#include "addons/game_files/scan.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/directory.h"

#include <string.h>

static void rank_places(mrw_game *game)
{
    mrw_stand_places(game->index.places, game->index.place_count, &game->precedence);
    mrw_lookup_set_map(&game->lookup, game->map);
}

static void write_cache(const mrw_game *game)
{
    mrw_error cause;
    if (!game->cache_path || mrw_index_cache_write(&game->known, game->cache_path, &cause))
        return;
    mrw_locate_error(&cause, "the index cache %s cannot be written, which only costs time",
                     game->cache_path);
    mrw_log_message(&game->installation.desc.log, MRW_LOG_INFO, cause.message);
}

/* Returns whether there is something new for the cache. */
static bool learn_checksum(const mrw_place *place)
{
    bool is_wanted =
        place->kind == MRW_PLACE_PAK && place->listing->checksum_state == MRW_CHECKSUM_UNKNOWN;
    FILE *file = is_wanted ? mrw_open_unchanged(place, NULL) : NULL;
    if (file) {
        mrw_checksum_pak(file, place->listing);
        fclose(file);
    }
    return file != NULL;
}

/* Those of the .pak archives that the list names together with a checksum. */
static bool learn_listed_checksums(const mrw_game *game, mrw_names list)
{
    bool learned = false;
    for (uint32_t i = 0; i < list.count; i++) {
        mrw_listed_archive archive;
        mrw_read_listed_archive(list.items[i], &archive, NULL);
        for (uint32_t j = 0; archive.has_checksum && j < game->index.place_count; j++) {
            const mrw_place *place = &game->index.places[j];
            if (place->kind == MRW_PLACE_PAK &&
                mrw_equal_ignoring_case(place->archive, mrw_file_name(archive.name)))
                learned |= learn_checksum(place);
        }
    }
    return learned;
}

static bool check_list(mrw_names list, mrw_error *error)
{
    mrw_listed_archive archive;
    for (uint32_t i = 0; i < list.count; i++) {
        if (!mrw_read_listed_archive(list.items[i], &archive, error))
            return false;
    }
    return true;
}

static bool scan(mrw_game *game, const mrw_search_path *search, bool cache_is_sound,
                 mrw_error *error)
{
    mrw_scan fresh = {.installation = &game->installation,
                      .search = search,
                      .known = &game->known,
                      .libzip = &game->open.libzip,
                      .repeats_warnings = !game->index.buckets};
    if (!mrw_scan_installation(&fresh, error)) {
        mrw_index_release(&fresh.index);
        mrw_index_cache_release(&fresh.learned);
        return false;
    }
    bool unchanged = fresh.reused == game->known.count && fresh.reused == fresh.learned.count;
    mrw_index_release(&game->index);
    mrw_index_cache_release(&game->known);
    game->index = fresh.index;
    game->known = fresh.learned;
    game->info.archives = fresh.archives;
    game->info.entries = fresh.index.entry_count;
    game->info.archives_opened += fresh.opened;
    game->precedence.search = *search;
    unchanged &= !learn_listed_checksums(game, game->precedence.core);
    unchanged &= !learn_listed_checksums(game, game->precedence.pure);
    rank_places(game);
    if (!unchanged || !cache_is_sound)
        write_cache(game);
    return true;
}

bool mrw_game_rescan(mrw_game *game, mrw_error *error)
{
    mrw_search_path search;
    return mrw_search_path_build(&search, &game->installation, game->precedence.search.game,
                                 error) &&
           scan(game, &search, true, error);
}

/* `first`, if it is not NULL, goes before the others. */
static bool copy_names(mrw_arena *arena, const char *first, mrw_names given, mrw_names *copy,
                       mrw_error *error)
{
    uint32_t offset = first != NULL, count = given.count + offset;
    const char **items = mrw_arena_allocate(arena, count, sizeof *items, error);
    for (uint32_t i = 0; items && i < count; i++) {
        const char *name = i < offset ? first : given.items ? given.items[i - offset] : NULL;
        if (!name)
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "a list of names has a NULL in it");
        items[i] = mrw_arena_copy_text(arena, name, SIZE_MAX, error);
        if (!items[i])
            return false;
    }
    *copy = (mrw_names){items, count};
    return items != NULL;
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
    if (!*last || strlen(last) > MRW_LIMIT_NAME)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s: a game must be a folder within another",
                        directory);
    memcpy(name, last, strlen(last) + 1);
    root[last - root] = '\0';
    return true;
}

/* Each game has its own, so that playing two does not have them evict each other. */
static bool choose_cache(mrw_game *game, const char *root, const char *name, mrw_error *error)
{
    const mrw_game_desc *desc = &game->installation.desc;
    const char *chosen = desc->cache;
    char absolute[MRW_MAX_PATH], path[MRW_MAX_PATH], file[MRW_NAME_SIZE + 32];
    if (!chosen && mrw_disk_resolve(root, absolute) && mrw_disk_cache_folder(path)) {
        snprintf(file, sizeof file, "marrow/%.200s-%08x.index", name,
                 (unsigned)mrw_hash_ignoring_case(absolute));
        chosen = mrw_join_path(path, path, file, NULL) ? path : NULL;
    }
    if (!chosen || desc->without_cache)
        return true;
    game->cache_path = mrw_arena_copy_text(&game->strings, chosen, SIZE_MAX, error);
    return game->cache_path != NULL;
}

static bool set_up(mrw_game *game, mrw_error *error)
{
    mrw_installation *installation = &game->installation;
    mrw_game_desc *desc = &installation->desc;
    game->strings.allocator = game->pure_strings.allocator = game->index.arena.allocator =
        game->known.allocator = game->open.allocator = &desc->allocator;
    game->open.disk.allocator = &desc->allocator;
    game->open.disk.observer = desc->observer;
    game->lookup.index = &game->index;
    game->info.reads_pk3 = mrw_pk3_is_supported(NULL);
    desc->base = desc->base ? desc->base : "valve";

    char root[MRW_MAX_PATH], name[MRW_NAME_SIZE];
    mrw_search_path search;
    if (!split_directory(desc->directory, root, name, error) ||
        !copy_folder_name(game, &desc->base, "base game", error) ||
        !copy_folder_name(game, &desc->language, "language", error) ||
        !copy_names(&game->strings, root, desc->other_roots, &installation->roots, error) ||
        !copy_names(&game->strings, NULL, desc->core, &desc->core, error) ||
        !check_list(desc->core, error) || !choose_cache(game, root, name, error) ||
        !mrw_search_path_build(&search, installation, name, error))
        return false;
    game->precedence.core = desc->core;
    game->precedence.inactive_mods = desc->inactive_mods;
    bool sound = !game->cache_path || mrw_index_cache_read(&game->known, game->cache_path);
    if (!scan(game, &search, sound, error))
        return false;
    if (game->cache_path)
        mrw_observe_read(&desc->observer, game->cache_path);
    return true;
}

/* A slip in a name would leave the game's own files unprotected, and nothing would show it. */
static void warn_of_missing_core(const mrw_game *game)
{
    const mrw_names *core = &game->precedence.core;
    for (size_t i = 0; i < core->count; i++) {
        mrw_listed_archive archive;
        mrw_read_listed_archive(core->items[i], &archive, NULL);
        bool found = false;
        for (uint32_t place = 0; place < game->index.place_count && !found; place++)
            found = mrw_is_listed_archive(&game->index.places[place], &archive);
        mrw_error warning;
        mrw_set_error(&warning, MRW_OK, "the game has no core archive %.400s", core->items[i]);
        if (!found)
            mrw_log_message(&game->installation.desc.log, MRW_LOG_WARNING, warning.message);
    }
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
    game->installation.desc = copy;
    if (!set_up(game, error)) {
        mrw_game_destroy(game);
        return NULL;
    }
    warn_of_missing_core(game);
    return game;
}

void mrw_game_destroy(mrw_game *game)
{
    if (!game)
        return;
    mrw_allocator allocator = game->installation.desc.allocator;
    mrw_open_files_release(&game->open);
    mrw_release(&allocator, game->lookup.contenders);
    mrw_index_release(&game->index);
    mrw_index_cache_release(&game->known);
    mrw_arena_release(&game->pure_strings);
    mrw_arena_release(&game->strings);
    mrw_release(&allocator, game);
}

const mrw_game_info *mrw_game_get_info(const mrw_game *game)
{
    return &game->info;
}

bool mrw_game_set_map(mrw_game *game, const char *map, mrw_error *error)
{
    char path[MRW_NAME_SIZE + 16], name[MRW_NAME_SIZE] = "";
    if (map) {
        bool in_folder = mrw_starts_ignoring_case(map, "maps") && mrw_is_separator(map[4]);
        snprintf(path, sizeof path, "%s%s%s", in_folder ? "" : "maps/", map,
                 mrw_has_ending(map, ".bsp") ? "" : ".bsp");
        const char *flaw = mrw_tidy_name(path, name);
        if (flaw)
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "the map's name \"%.300s\" %s", map, flaw);
    }
    memcpy(game->map, name, sizeof name);
    mrw_lookup_set_map(&game->lookup, game->map);
    return true;
}

static bool is_indexed(const mrw_game *game, const char *folder)
{
    for (uint32_t i = 0; i < game->index.place_count; i++) {
        if (mrw_equal_ignoring_case(game->index.places[i].folder, folder))
            return true;
    }
    char path[MRW_MAX_PATH];
    return strcmp(folder, MRW_INSTALLATION_FOLDER) == 0 ||
           !mrw_find_folder(&game->installation, folder, path);
}

bool mrw_game_set_mod(mrw_game *game, const char *mod, mrw_error *error)
{
    char path[MRW_MAX_PATH];
    if (mod && !(mrw_is_folder_name(mod) && mrw_find_folder(&game->installation, mod, path)))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the installation has no mod \"%.300s\"", mod);
    mrw_search_path search;
    if (!mrw_search_path_build(&search, &game->installation,
                               mod ? mod : game->installation.desc.base, error))
        return false;
    bool indexed = true;
    for (uint32_t i = 0; indexed && i < search.count; i++)
        indexed = is_indexed(game, search.folders[i].name);
    if (!indexed)
        return scan(game, &search, true, error);
    game->precedence.search = search;
    rank_places(game);
    return true;
}

bool mrw_game_set_pure_list(mrw_game *game, mrw_names archives, bool exclusive, mrw_error *error)
{
    if (archives.count > MRW_LIMIT_PURE_ARCHIVES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "a pure list may name at most %u archives",
                        MRW_LIMIT_PURE_ARCHIVES);
    mrw_arena strings = {.allocator = game->strings.allocator};
    mrw_names copy;
    if (!copy_names(&strings, NULL, archives, &copy, error) || !check_list(copy, error)) {
        mrw_arena_release(&strings);
        return false;
    }
    mrw_arena_release(&game->pure_strings);
    game->pure_strings = strings;
    game->precedence.pure = copy;
    game->precedence.pure_is_exclusive = exclusive && copy.count > 0;
    if (learn_listed_checksums(game, copy))
        write_cache(game);
    rank_places(game);
    return true;
}

bool mrw_game_get_checksum(mrw_game *game, const char *archive, uint32_t *checksum,
                           mrw_error *error)
{
    for (uint32_t i = 0; i < game->index.place_count; i++) {
        const mrw_place *place = &game->index.places[i];
        if (!mrw_equal_ignoring_case(place->label, archive))
            continue;
        if (learn_checksum(place))
            write_cache(game);
        *checksum = place->listing->checksum;
        return place->listing->checksum_state == MRW_CHECKSUM_KNOWN ||
               MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "%.300s: only a sound .pak or .pk3 has a checksum", archive);
    }
    return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the game has no archive %.300s", archive);
}
