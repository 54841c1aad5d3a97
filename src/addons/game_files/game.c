/* A game: opening it, its settings, and reading and saving its files. */
#include "addons/game_files/lookup.h"
#include "core/base/base.h"
#include "core/io/directory.h"

#include <errno.h>
#include <stdlib.h>

/* A .pk3 that the game keeps open after use, since opening it reads its whole directory. */
typedef struct open_pk3 {
    mrw_pk3 *pk3;
    mrw_listing *listing; /* says which it is, across rescans */
    uint32_t readers;
    uint64_t last_use;
} open_pk3;

/* A file that is being read. It holds at most one of the system's. The game owns it. */
typedef struct game_file {
    FILE *file; /* a loose file or a .pak; or else the next two are set */
    open_pk3 *archive;
    mrw_pk3_stream *stream;
    uint64_t left; /* bytes */
} game_file;

/* A path that `locate` gave out, and at which there was no file yet. It is in the game's arena. */
typedef struct pending_file {
    struct pending_file *next;
    uint32_t hash;
    const char *path;
} pending_file;

/* An installation, its index and its settings. The host owns it. */
struct mrw_game {
    mrw_installation installation;
    mrw_arena strings, pure_strings;
    const char *cache_path; /* NULL if there is none */
    mrw_precedence precedence;
    char map[MRW_NAME_SIZE]; /* the name of its .bsp; may be empty */

    mrw_index index;
    mrw_index_cache cache;
    mrw_lookup lookup;
    pending_file *pending;
    mrw_game_info info;

    mrw_directory disk;
    mrw_libzip *libzip;
    game_file files[MRW_LIMIT_OPEN_FILES];
    open_pk3 archives[MRW_LIMIT_OPEN_FILES];
    uint64_t archive_uses;
};

/* Open files. */

static game_file *find_free_file(mrw_game *game, mrw_error *error)
{
    for (game_file *file = game->files; file < game->files + MRW_LIMIT_OPEN_FILES; file++) {
        if (!file->file && !file->stream)
            return file;
    }
    mrw_set_error(error, MRW_ERROR_LIMIT, "%d of the game's files are already open; close one",
                  MRW_LIMIT_OPEN_FILES);
    return NULL;
}

static bool read_file(void *user, void *handle, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    game_file *file = handle;
    if (size > file->left)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "that is more than is left of the file");
    file->left -= size;
    if (file->file)
        return fread(destination, 1, size, file->file) == size ||
               MRW_FAIL(error, MRW_ERROR_UNREADABLE, "reading it failed midway");
    return mrw_pk3_read(file->archive->pk3, file->stream, destination, size, file->left == 0,
                        error) ||
           MRW_FAIL_IN(error, "in %s", mrw_file_name(mrw_listing_text(file->archive->listing)));
}

static void close_file(void *user, void *handle)
{
    (void)user;
    game_file *file = handle;
    if (file->file)
        fclose(file->file);
    if (file->stream) {
        mrw_pk3_close_entry(file->archive->pk3, file->stream);
        file->archive->readers--;
    }
    *file = (game_file){0};
}

static game_file *open_disk_file(mrw_game *game, const char *path, mrw_error *error)
{
    game_file *file = find_free_file(game, error);
    if (file)
        file->file = mrw_directory_open(&game->disk, path, &file->left, error);
    return file && file->file ? file : NULL;
}

/* Fails for a changed archive, in which an entry's position would lead to another file's bytes. */
static FILE *open_unchanged(const mrw_place *place, mrw_error *error)
{
    mrw_stamp stamp = mrw_disk_examine(place->path).stamp;
    FILE *file = NULL;
    if (memcmp(&stamp, &place->listing->stamp, sizeof stamp) != 0)
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "the archive has changed since it was indexed");
    else if (!(file = fopen(place->path, "rb")))
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno));
    return file;
}

static bool open_in_pak(game_file *file, const mrw_match *match, mrw_error *error)
{
    /* The entry may come from the index cache, which is no more to be trusted than the archive. */
    if (match->entry->position + file->left > match->place->listing->stamp.size)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "the index puts it outside the archive");
    file->file = open_unchanged(match->place, error);
    return file->file && (fseek(file->file, (long)match->entry->position, SEEK_SET) == 0 ||
                          MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno)));
}

static void close_archive(const mrw_game *game, open_pk3 *archive)
{
    assert(archive->readers == 0);
    mrw_pk3_close(archive->pk3);
    mrw_listing_release(&game->installation.desc.allocator, archive->listing);
    *archive = (open_pk3){0};
}

/* The archive itself, or else the idle one that was used longest ago. While a file is free, there
 * is an idle one. */
static open_pk3 *choose_archive(mrw_game *game, const mrw_listing *listing)
{
    open_pk3 *oldest = game->archives;
    for (open_pk3 *each = oldest; each < game->archives + MRW_LIMIT_OPEN_FILES; each++) {
        if (each->listing == listing)
            return each;
        if (each->readers == 0 && (oldest->readers > 0 || each->last_use < oldest->last_use))
            oldest = each;
    }
    assert(oldest->readers == 0);
    return oldest;
}

static bool open_in_pk3(mrw_game *game, game_file *file, const mrw_match *match, mrw_error *error)
{
    mrw_listing *listing = match->place->listing;
    open_pk3 *archive = choose_archive(game, listing);
    if (archive->listing != listing) {
        close_archive(game, archive);
        FILE *zip = open_unchanged(match->place, error);
        if (zip)
            archive->pk3 = mrw_pk3_open(&game->libzip, zip, listing->stamp.size,
                                        &game->installation.desc.allocator, error);
        if (!archive->pk3)
            return false;
        archive->listing = listing;
        listing->references++;
    }
    archive->last_use = ++game->archive_uses;
    file->archive = archive;
    file->stream = mrw_pk3_open_entry(archive->pk3, match->entry, error);
    archive->readers += file->stream != NULL;
    return file->stream != NULL;
}

static bool open_entry(mrw_game *game, game_file *file, const mrw_match *match, mrw_error *error)
{
    file->left = match->entry->size;
    if (file->left > MRW_LIMIT_ENTRY_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "its stated size is past the limit of %u MiB",
                        MRW_LIMIT_ENTRY_BYTES >> 20);
    if (match->place->kind == MRW_PLACE_PAK)
        return open_in_pak(file, match, error);
    /* Nobody need read an empty file, so its size is put to the test now. */
    char nothing;
    return open_in_pk3(game, file, match, error) &&
           (file->left > 0 ||
            mrw_pk3_read(file->archive->pk3, file->stream, &nothing, 0, true, error));
}

/* Errors name the archive, and not the file. */
static game_file *open_match(mrw_game *game, const mrw_match *match, mrw_error *error)
{
    const mrw_place *place = match->place;
    if (place->kind == MRW_PLACE_FOLDER || place->kind == MRW_PLACE_PK3DIR) {
        char path[MRW_MAX_PATH];
        return mrw_join_path(path, place->path, match->candidate.name, error)
                   ? open_disk_file(game, path, error)
                   : NULL;
    }
    game_file *file = find_free_file(game, error);
    if (!file || open_entry(game, file, match, error))
        return file;
    mrw_locate_error(error, "in %s", place->label);
    close_file(game, file);
    return NULL;
}

/* Keeping the index current. */

static void rank_places(mrw_game *game)
{
    mrw_assign_priorities(game->index.places, game->index.place_count, &game->precedence);
    mrw_lookup_set_map(&game->lookup, game->map);
}

static void write_cache(const mrw_game *game)
{
    mrw_error cause;
    if (game->cache_path && !mrw_index_cache_write(&game->cache, game->cache_path, &cause))
        mrw_write_log(&game->installation.desc.log, MRW_LOG_INFO,
                      "the index cache %.500s cannot be written, which only costs time: %s",
                      game->cache_path, cause.message);
}

/* Returns whether there is something new for the cache. */
static bool compute_checksum(const mrw_place *place)
{
    bool is_wanted =
        place->kind == MRW_PLACE_PAK && place->listing->checksum_state == MRW_CHECKSUM_UNKNOWN;
    FILE *file = is_wanted ? open_unchanged(place, NULL) : NULL;
    if (file) {
        mrw_checksum_pak(file, place->listing);
        fclose(file);
    }
    return file != NULL;
}

/* Those of the .pak archives that the list names together with a checksum. */
static bool compute_listed_checksums(const mrw_game *game, mrw_names list)
{
    bool computed = false;
    for (uint32_t i = 0; i < list.count; i++) {
        mrw_listed_archive archive;
        mrw_read_listed_archive(list.items[i], &archive, NULL);
        for (uint32_t j = 0; archive.has_checksum && j < game->index.place_count; j++) {
            const mrw_place *place = &game->index.places[j];
            if (place->kind == MRW_PLACE_PAK &&
                mrw_equal_ignoring_case(place->archive, mrw_file_name(archive.name)))
                computed |= compute_checksum(place);
        }
    }
    return computed;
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
                      .old_cache = &game->cache,
                      .libzip = &game->libzip,
                      .repeats_warnings = !game->index.buckets};
    if (!mrw_scan_installation(&fresh, error)) {
        mrw_index_release(&fresh.index);
        mrw_index_cache_release(&fresh.new_cache);
        return false;
    }
    bool unchanged = fresh.reused == game->cache.count && fresh.reused == fresh.new_cache.count;
    mrw_index_release(&game->index);
    mrw_index_cache_release(&game->cache);
    game->index = fresh.index;
    game->cache = fresh.new_cache;
    game->info.archives = fresh.archives;
    game->info.entries = fresh.index.entry_count;
    game->info.archives_opened += fresh.opened;
    game->precedence.search = *search;
    game->precedence.base = game->installation.desc.base;
    unchanged &= !compute_listed_checksums(game, game->precedence.core);
    unchanged &= !compute_listed_checksums(game, game->precedence.pure);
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

/* Opening and closing a game. */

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
        game->cache.allocator = game->disk.allocator = &desc->allocator;
    game->disk.observer = desc->observer;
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
    bool sound = !game->cache_path || mrw_index_cache_read(&game->cache, game->cache_path);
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
        if (!found)
            MRW_WARN(&game->installation.desc.log, "the game has no core archive %.400s",
                     core->items[i]);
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
    mrw_directory_forget(&game->disk);
    for (size_t i = 0; i < MRW_LIMIT_OPEN_FILES; i++)
        close_file(game, &game->files[i]);
    for (size_t i = 0; i < MRW_LIMIT_OPEN_FILES; i++)
        close_archive(game, &game->archives[i]);
    mrw_libzip_unload(game->libzip, &allocator);
    mrw_release(&allocator, game->lookup.matches);
    mrw_index_release(&game->index);
    mrw_index_cache_release(&game->cache);
    mrw_arena_release(&game->pure_strings);
    mrw_arena_release(&game->strings);
    mrw_release(&allocator, game);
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
    if (compute_listed_checksums(game, copy))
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
        if (compute_checksum(place))
            write_cache(game);
        *checksum = place->listing->checksum;
        return place->listing->checksum_state == MRW_CHECKSUM_KNOWN ||
               MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "%.300s: only a sound .pak or .pk3 has a checksum", archive);
    }
    return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the game has no archive %.300s", archive);
}

/* Asking a game what it holds. */

/* With a `hash`, only the files of that stem are looked for. */
static bool notice_saved_files(mrw_game *game, const uint32_t *hash, mrw_error *error)
{
    for (pending_file **link = &game->pending; *link;) {
        if ((hash && (*link)->hash != *hash) ||
            mrw_disk_examine((*link)->path).kind != MRW_DISK_FILE)
            link = &(*link)->next;
        else if (mrw_game_rescan(game, error))
            *link = (*link)->next;
        else
            return false;
    }
    return true;
}

/* mrw_look_up, after a rescan if a file of that name has been saved since the last. */
static bool look_up(mrw_game *game, const mrw_file_request *request, mrw_error *error)
{
    char name[MRW_NAME_SIZE];
    if (game->pending && !mrw_normalize_name(request->path, name)) {
        uint32_t hash = mrw_hash_stem(name, mrw_stem_length(name));
        if (!notice_saved_files(game, &hash, error))
            return false;
    }
    return mrw_look_up(&game->lookup, request, false, error);
}

bool mrw_game_find(mrw_game *game, const mrw_file_request *request, mrw_error *error)
{
    game->lookup.count = 0;
    if (!request || !request->path)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the request a path");
    return (look_up(game, request, error) && mrw_lookup_winner(&game->lookup, error)) ||
           MRW_FAIL_IN(error, "%.400s", request->path);
}

bool mrw_game_find_sound(mrw_game *game, const char *name, mrw_error *error)
{
    game->lookup.count = 0;
    if (!name)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "name a sound");
    return (mrw_look_up(&game->lookup, &(mrw_file_request){.path = name}, true, error) &&
            mrw_lookup_winner(&game->lookup, error)) ||
           MRW_FAIL_IN(error, "%.400s", name);
}

const mrw_candidate *mrw_game_get_candidate(const mrw_game *game, uint32_t index)
{
    return index < game->lookup.count ? &game->lookup.matches[index].candidate : NULL;
}

/* The names that mrw_game_list is to visit. It owns copies, since a visitor may rescan. */
typedef struct name_list {
    mrw_arena arena;
    const char **names;
    uint32_t count, capacity;
} name_list;

static bool add_name(name_list *list, const char *name, mrw_error *error)
{
    if (!MRW_RESERVE(list->arena.allocator, list->names, list->capacity, list->count + 1, error))
        return false;
    list->names[list->count] = mrw_arena_copy_text(&list->arena, name, SIZE_MAX, error);
    return list->names[list->count++] != NULL;
}

static bool gather_names(const mrw_index *index, const char *folder, const char *ending,
                         name_list *list, mrw_error *error)
{
    size_t length = strlen(folder);
    for (const mrw_place *place = index->places; place < index->places + index->place_count;
         place++) {
        const mrw_listing *listing = place->listing;
        for (uint32_t i = 0; !place->priority.block && i < listing->entry_count; i++) {
            const char *name = mrw_listing_text(listing) + mrw_listing_entries(listing)[i].name;
            if (mrw_starts_ignoring_case(name, folder) && (length == 0 || name[length] == '/') &&
                mrw_has_ending(name, ending) && !add_name(list, name, error))
                return false;
        }
    }
    return true;
}

static int in_order(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = mrw_compare_names(first, second);
    return order ? order : strcmp(first, second);
}

static bool visit_names(mrw_game *game, const name_list *list, mrw_name_visitor *visit, void *user,
                        mrw_error *error)
{
    for (uint32_t i = 0; i < list->count; i++) {
        char name[MRW_NAME_SIZE];
        if ((i > 0 && mrw_equal_ignoring_case(list->names[i], list->names[i - 1])) ||
            mrw_normalize_name(list->names[i], name))
            continue;
        if (!mrw_look_up(&game->lookup, &(mrw_file_request){.path = name}, false, error))
            return false;
        const mrw_match *winner = mrw_lookup_winner(&game->lookup, NULL);
        if (winner && !visit(user, memcpy(name, winner->candidate.name, strlen(name))))
            break;
    }
    return true;
}

bool mrw_game_list(mrw_game *game, const char *folder, const char *ending, mrw_name_visitor *visit,
                   void *user, mrw_error *error)
{
    if (!visit)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the listing a visitor");
    char normalized[MRW_NAME_SIZE] = "";
    const char *flaw = folder && *folder ? mrw_normalize_name(folder, normalized) : NULL;
    if (flaw)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%.400s: the name %s", folder, flaw);
    name_list list = {.arena.allocator = game->strings.allocator};
    bool listed = notice_saved_files(game, NULL, error) &&
                  gather_names(&game->index, normalized, ending ? ending : "", &list, error);
    if (listed && list.names) {
        qsort((void *)list.names, list.count, sizeof *list.names, in_order);
        listed = visit_names(game, &list, visit, user, error);
    }
    mrw_release(list.arena.allocator, (void *)list.names);
    mrw_arena_release(&list.arena);
    return listed;
}

/* The file interface, on a game. */

static bool is_spelled_for_disk(const char *path)
{
    return path && (mrw_path_leaves_root(path) || (path[0] == '.' && mrw_is_separator(path[1])));
}

static bool is_on_disk(mrw_game *game, const char *path, size_t length, const char *ending)
{
    char located[MRW_MAX_PATH];
    snprintf(located, sizeof located, "%.*s%s", (int)length, path, ending);
    return mrw_match_case(&game->disk, located, NULL) &&
           mrw_disk_examine(located).kind != MRW_DISK_OTHER;
}

/* Looks the request up, unless it is plainly the disk's. A model of the game's is never given a
 * document or a companion that merely lies in the current folder. */
static bool route(mrw_game *game, const mrw_file_request *request, bool *to_disk, mrw_error *error)
{
    const char *path = request->path;
    bool may = game->installation.desc.allows_disk_paths && !request->is_image;
    *to_disk = may && is_spelled_for_disk(path);
    if (*to_disk || !look_up(game, request, error))
        return *to_disk;
    *to_disk =
        may && !game->lookup.model.place && !mrw_lookup_winner(&game->lookup, NULL) &&
        (is_on_disk(game, path, strlen(path), "") ||
         (mrw_has_ending(path, ".mat") && is_on_disk(game, path, mrw_stem_length(path), ".mdl")));
    return true;
}

/* A model without a document is nothing to remark on, so this would otherwise go unseen. */
static void note_blocked_document(const mrw_game *game)
{
    const mrw_lookup *lookup = &game->lookup;
    if (lookup->count == 0 || lookup->matches->candidate.block != MRW_BLOCK_MODEL)
        return;
    mrw_write_log(&game->installation.desc.log, MRW_LOG_INFO,
                  "%s in %.300s may not restyle the model in %.300s (it is ignored)", lookup->name,
                  lookup->matches->candidate.place, lookup->model.candidate.place);
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    mrw_game *game = user;
    bool to_disk;
    if (!route(game, request, &to_disk, error))
        return NULL;
    game_file *file = NULL;
    if (to_disk)
        file = open_disk_file(game, request->path, error);
    else if (mrw_lookup_winner(&game->lookup, error))
        file = open_match(game, game->lookup.matches, error);
    else
        note_blocked_document(game);
    if (file)
        *size = file->left;
    return file;
}

static bool would_win_in(const mrw_game *game, const char *folder)
{
    mrw_place place = {.kind = MRW_PLACE_FOLDER, .label = folder, .folder = folder, .archive = ""};
    mrw_assign_priorities(&place, 1, &game->precedence);
    return mrw_lookup_would_win(&game->lookup, &place);
}

/* A file is changed where it already is, and a new one belongs to the game. None is ever made
 * in basemod, where it would change every mod. */
static const char *choose_folder(const mrw_game *game, mrw_error *error)
{
    const mrw_match *winner = mrw_lookup_winner(&game->lookup, NULL);
    const char *folder = game->precedence.search.game;
    if (winner && (winner->place->priority.role == MRW_FOLDER_MOD || winner->is_own_document ||
                   (winner->place->priority.role == MRW_FOLDER_BASEMOD &&
                    winner->place->kind == MRW_PLACE_FOLDER)))
        folder = winner->place->folder;
    if (would_win_in(game, folder))
        return folder;
    if (!winner || winner->place->priority.pure)
        mrw_set_error(error, MRW_ERROR_UNWRITABLE,
                      "the server's pure list would outrank it, wherever it were saved");
    else
        mrw_set_error(error, MRW_ERROR_UNWRITABLE,
                      "saved in %.200s, it would lose to the one in %.200s, and not be read",
                      folder, winner->candidate.place);
    return NULL;
}

static bool add_pending_file(mrw_game *game, const char *path, mrw_error *error)
{
    for (const pending_file *each = game->pending; each; each = each->next) {
        if (strcmp(each->path, path) == 0)
            return true;
    }
    const char *name = game->lookup.name;
    const char *copy = mrw_arena_copy_text(&game->strings, path, SIZE_MAX, error);
    pending_file *file = copy ? mrw_arena_allocate(&game->strings, 1, sizeof *file, error) : NULL;
    if (!file)
        return false;
    *file = (pending_file){game->pending, mrw_hash_stem(name, mrw_stem_length(name)), copy};
    game->pending = file;
    return true;
}

static bool locate_in_game(mrw_game *game, char path[MRW_MAX_PATH], mrw_error *error)
{
    const char *folder = choose_folder(game, error), *name = game->lookup.name;
    if (!folder)
        return false;
    const mrw_match *winner = mrw_lookup_winner(&game->lookup, NULL);
    if (winner && winner->place->kind == MRW_PLACE_FOLDER && winner->place->root == 0 &&
        mrw_equal_ignoring_case(winner->place->folder, folder) &&
        mrw_equal_ignoring_case(winner->candidate.name, name))
        return mrw_join_path(path, winner->place->path, winner->candidate.name, error);
    return mrw_join_path(path, game->installation.roots.items[0], folder, error) &&
           mrw_join_path(path, path, name, error) && mrw_match_case(NULL, path, error) &&
           add_pending_file(game, path, error);
}

static bool locate(void *user, const char *name, char *located, size_t size, mrw_error *error)
{
    mrw_game *game = user;
    bool is_image = mrw_has_ending(name, ".png") || mrw_has_ending(name, ".tga"), to_disk;
    mrw_file_request request = {.path = name, .is_image = is_image && !is_spelled_for_disk(name)};
    char path[MRW_MAX_PATH];
    if (!route(game, &request, &to_disk, error) || (!to_disk && !locate_in_game(game, path, error)))
        return false;
    return mrw_directory_files(NULL).locate(NULL, to_disk ? name : path, located, size, error);
}

mrw_files mrw_game_get_files(mrw_game *game)
{
    return (mrw_files){open_file, read_file, close_file, game, locate};
}
