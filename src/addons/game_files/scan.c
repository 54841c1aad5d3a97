#include "addons/game_files/scan.h"

#include "addons/game_files/loose.h"
#include "addons/game_files/pak.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/directory.h"

#include <errno.h>
#include <string.h>

#define DOWNLOADS "downloads"

typedef struct scanner {
    mrw_scan *scan;
    const mrw_game_desc *desc;
    mrw_error *error;
    mrw_lister lister;
    mrw_arena scratch;
    uint32_t root_number;
    const char *root;
    char absolute_root[MRW_MAX_PATH];
} scanner;

static void warn(const scanner *self, const char *path, const char *cause)
{
    mrw_error warning;
    mrw_set_error(&warning, MRW_OK, "%.400s: %.600s", path, cause);
    mrw_log_message(&self->desc->log, MRW_LOG_WARNING, warning.message);
}

/* `refusal` is NULL if the lister holds the whole place. */
static mrw_listing *finish_listing(scanner *self, const mrw_place *place, mrw_stamp stamp,
                                   const mrw_error *refusal)
{
    if (refusal && refusal->code == MRW_ERROR_OUT_OF_MEMORY) {
        mrw_copy_error(self->error, refusal);
        return NULL;
    }
    mrw_listing *listing = mrw_lister_finish(&self->lister, stamp, refusal, self->error);
    if (listing && listing->warning)
        warn(self, place->path, mrw_listing_text(listing) + listing->warning);
    return listing;
}

static bool list_archive(scanner *self, const mrw_place *place, uint64_t size, mrw_error *error)
{
    if (size == 0)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "the file is empty");
    if (size > MRW_LIMIT_ARCHIVE_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it is larger than the limit of %u bytes",
                        MRW_LIMIT_ARCHIVE_BYTES);
    FILE *file = fopen(place->path, "rb");
    if (!file)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno));
    self->scan->opened++;
    if (place->kind == MRW_PLACE_PAK) {
        bool listed = mrw_list_pak(file, size, &self->lister, error);
        fclose(file);
        return listed;
    }
    mrw_pk3 *pk3 = mrw_pk3_open(self->scan->libzip, file, size, &self->desc->allocator, error);
    bool listed = pk3 && mrw_pk3_list(pk3, &self->lister, error);
    mrw_pk3_close(pk3);
    return listed;
}

/* Sets `*lasts` unless the same file may fare better next time. */
static mrw_listing *obtain_archive(scanner *self, const mrw_place *place, bool *lasts)
{
    char key[MRW_MAX_PATH] = "";
    mrw_error cause;
    mrw_observe_read(&self->desc->observer, place->path);
    mrw_stamp stamp = mrw_disk_examine(place->path).stamp;
    bool readable = mrw_join_path(key, self->absolute_root, place->label, &cause) &&
                    (place->kind != MRW_PLACE_PK3 || mrw_pk3_is_supported(&cause));
    mrw_listing *known = readable ? mrw_index_cache_find(self->scan->known, key, stamp) : NULL;
    if (known) {
        if (known->warning && self->scan->repeats_warnings)
            warn(self, place->path, mrw_listing_text(known) + known->warning);
        self->scan->reused++;
        known->users++;
        *lasts = true;
        return known;
    }
    if (!mrw_lister_begin(&self->lister, key, self->error))
        return NULL;
    bool listed = readable && list_archive(self, place, stamp.size, &cause);
    *lasts = listed || cause.code == MRW_ERROR_CORRUPT || cause.code == MRW_ERROR_LIMIT;
    return finish_listing(self, place, stamp, listed ? NULL : &cause);
}

/* The archives of a mod are places of their own. */
static bool is_mounted_apart(const char *name, bool is_folder)
{
    if (mrw_starts_ignoring_case(name, DOWNLOADS "/"))
        name += strlen(DOWNLOADS "/");
    return !strchr(name, '/') && mrw_archive_kind(name, is_folder) != MRW_PLACE_FOLDER;
}

/* GoldSrc searches the installation itself too. Whole, that would index each mod twice. */
static bool is_foreign_to_installation(const char *name, bool is_folder)
{
    static const char *const assets[] = {"gfx",      "maps",    "materials", "models",
                                         "resource", "sprites", "textures"};
    for (size_t i = 0; i < MRW_COUNT_OF(assets); i++) {
        if (mrw_equal_ignoring_case(name, assets[i]))
            return false;
    }
    return is_folder && !strchr(name, '/');
}

static mrw_listing *obtain_folder(scanner *self, const mrw_place *place)
{
    mrw_loose_filter *leaves_out = NULL;
    if (place->kind == MRW_PLACE_FOLDER)
        leaves_out = strcmp(place->label, MRW_INSTALLATION_FOLDER) == 0 ? is_foreign_to_installation
                                                                        : is_mounted_apart;
    mrw_error cause;
    if (!mrw_lister_begin(&self->lister, "", self->error))
        return NULL;
    bool listed = mrw_list_loose(place->path, leaves_out, &self->lister, &cause);
    return finish_listing(self, place, (mrw_stamp){0, 0}, listed ? NULL : &cause);
}

/* Adds `name`, which lies in the folder `parent`, as a place that is otherwise like `place`. */
static bool add_place(scanner *self, mrw_place place, const char *parent, const char *name)
{
    mrw_scan *scan = self->scan;
    char path[MRW_MAX_PATH], label[MRW_MAX_PATH];
    mrw_error cause;
    if (!mrw_join_path(label, parent, name, &cause) ||
        !mrw_join_path(path, self->root, label, &cause)) {
        warn(self, label, cause.message);
        return true;
    }
    place.path = mrw_arena_copy_text(&scan->index.arena, path, SIZE_MAX, self->error);
    if (!place.path)
        return false;
    place.root = self->root_number;
    place.label = place.path + strlen(path) - strlen(label);
    place.archive = place.kind == MRW_PLACE_FOLDER ? "" : mrw_file_name(place.label);

    bool lasts = false, is_file = place.kind == MRW_PLACE_PAK || place.kind == MRW_PLACE_PK3;
    place.listing = is_file ? obtain_archive(self, &place, &lasts) : obtain_folder(self, &place);
    if (!place.listing)
        return false;
    if (place.listing->entry_count > MRW_LIMIT_GAME_ENTRIES - scan->index.entry_count) {
        warn(self, path, "the game already has as many files as it may (it is skipped)");
        mrw_listing_let_go(&self->desc->allocator, place.listing);
        return true;
    }
    scan->archives += place.kind != MRW_PLACE_FOLDER && place.listing->entry_count > 0;
    return mrw_index_add(&scan->index, &place, self->error) &&
           (!lasts || mrw_index_cache_add(&scan->learned, place.listing, self->error));
}

/* One that cannot be listed is empty. If it is mounted, its loose files give the warning. */
static bool list_folder(scanner *self, const char *label, const mrw_disk_item **first)
{
    char path[MRW_MAX_PATH];
    mrw_error cause;
    *first = NULL;
    if ((mrw_join_path(path, self->root, label, &cause) &&
         mrw_disk_list(path, &self->scratch, first, &cause)) ||
        cause.code != MRW_ERROR_OUT_OF_MEMORY)
        return true;
    mrw_copy_error(self->error, &cause);
    return false;
}

static bool add_archives(scanner *self, mrw_place place, const char *parent,
                         const mrw_disk_item *item)
{
    for (; item; item = item->next) {
        place.kind = mrw_archive_kind(item->name, item->kind == MRW_DISK_FOLDER);
        if (item->kind != MRW_DISK_OTHER && place.kind != MRW_PLACE_FOLDER &&
            !add_place(self, place, parent, item->name))
            return false;
    }
    return true;
}

static bool add_mod(scanner *self, const char *name)
{
    mrw_place place = {.kind = MRW_PLACE_FOLDER};
    place.folder = mrw_arena_copy_text(&self->scan->index.arena, name, SIZE_MAX, self->error);
    const mrw_disk_item *item, *downloads;
    if (!place.folder || !add_place(self, place, "", name) || !list_folder(self, name, &item) ||
        !add_archives(self, place, name, item))
        return false;
    place.in_downloads = true;
    for (char label[MRW_MAX_PATH]; item; item = item->next) {
        if (mrw_equal_ignoring_case(item->name, DOWNLOADS) &&
            mrw_join_path(label, name, item->name, NULL) &&
            !(list_folder(self, label, &downloads) && add_archives(self, place, label, downloads)))
            return false;
    }
    return true;
}

static bool is_searched(const scanner *self, const char *folder)
{
    return mrw_search_path_find(self->scan->search, folder) < self->scan->search->count;
}

static bool marks_mod(const scanner *self, const char *file)
{
    for (size_t i = 0; i < self->desc->core.count; i++) {
        if (mrw_equal_ignoring_case(file, mrw_file_name(self->desc->core.items[i])))
            return true;
    }
    return mrw_equal_ignoring_case(file, "liblist.gam") ||
           mrw_equal_ignoring_case(file, "gameinfo.txt");
}

/* The game may lie among anything, such as in a home folder, so a sibling must show what it is. */
static bool recognise_mod(scanner *self, const char *folder, bool *is_mod)
{
    const mrw_disk_item *item = NULL;
    *is_mod = is_searched(self, folder);
    if (!*is_mod && !list_folder(self, folder, &item))
        return false;
    for (; item && !*is_mod; item = item->next)
        *is_mod = marks_mod(self, item->name);
    return true;
}

/* "tfc_hd" and "tfc_downloads" go with "tfc". */
static bool add_if_mod(scanner *self, const char *folder)
{
    bool is_mod;
    if (!recognise_mod(self, folder, &is_mod))
        return false;
    const char *suffix = strrchr(folder, '_');
    if (!is_mod && suffix && suffix > folder) {
        char owner[MRW_NAME_SIZE];
        snprintf(owner, sizeof owner, "%.*s", (int)(suffix - folder), folder);
        if (!recognise_mod(self, owner, &is_mod))
            return false;
    }
    return !is_mod || add_mod(self, folder);
}

static bool add_root(scanner *self)
{
    const mrw_disk_item *first;
    if (!mrw_disk_resolve(self->root, self->absolute_root)) {
        warn(self, self->root, "there is no such folder (it is skipped)");
        return true;
    }
    if (!list_folder(self, "", &first))
        return false;
    bool has_base = false, has_game = false;
    for (const mrw_disk_item *item = first; item; item = item->next) {
        if (item->kind != MRW_DISK_FOLDER)
            continue;
        has_base |= mrw_equal_ignoring_case(item->name, self->desc->base);
        has_game |= mrw_equal_ignoring_case(item->name, self->scan->search->game);
        if (!add_if_mod(self, item->name))
            return false;
    }
    /* It is hidden, or its parent may be entered but not listed. */
    char path[MRW_MAX_PATH];
    if (!has_game && mrw_join_path(path, self->root, self->scan->search->game, NULL) &&
        mrw_disk_examine(path).kind == MRW_DISK_FOLDER && !add_mod(self, self->scan->search->game))
        return false;
    mrw_place whole = {.kind = MRW_PLACE_FOLDER, .folder = MRW_INSTALLATION_FOLDER};
    return !has_base || add_place(self, whole, "", whole.folder);
}

bool mrw_scan_installation(mrw_scan *scan, mrw_error *error)
{
    const mrw_installation *installation = scan->installation;
    const mrw_allocator *allocator = &installation->desc.allocator;
    scan->index.arena.allocator = scan->learned.allocator = allocator;
    scanner self = {.scan = scan,
                    .desc = &installation->desc,
                    .error = error,
                    .lister.allocator = allocator,
                    .scratch.allocator = allocator};
    bool scanned = true;
    for (; scanned && self.root_number < installation->roots.count; self.root_number++) {
        self.root = installation->roots.items[self.root_number];
        scanned = add_root(&self);
    }
    mrw_lister_release(&self.lister);
    mrw_arena_release(&self.scratch);
    mrw_index_cache_sort(&scan->learned);
    return scanned && mrw_index_link(&scan->index, error);
}
