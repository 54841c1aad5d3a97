#include "addons/game_files/index.h"

#include "core/base/base.h"
#include "core/io/directory.h"
#include "core/io/replace.h"

#include <errno.h>
#include <stdlib.h>

/* The hash table. */

/* An entry's place in its chain. It repeats part of the entry, since in a large game each other
 * line of memory is a cache miss. */
typedef struct mrw_link {
    uint32_t next, hash, name, place;
} mrw_link;

/* Takes over the caller's reference to the listing, even on failure. */
static bool index_add(mrw_index *index, const mrw_place *place, mrw_error *error)
{
    assert(!index->buckets &&
           place->listing->entry_count <= MRW_LIMIT_GAME_ENTRIES - index->entry_count);
    const mrw_allocator *allocator = index->arena.allocator;
    if (!MRW_RESERVE(allocator, index->places, index->place_capacity, index->place_count + 1,
                     error)) {
        mrw_listing_release(allocator, place->listing);
        return false;
    }
    index->places[index->place_count] = *place;
    index->places[index->place_count].text = mrw_listing_text(place->listing);
    index->places[index->place_count++].first_entry = index->entry_count + 1;
    index->entry_count += place->listing->entry_count;
    return true;
}

/* Needed between adding and searching. */
static bool build_buckets(mrw_index *index, mrw_error *error)
{
    const mrw_allocator *allocator = index->arena.allocator;
    uint32_t bucket_count = 1;
    while (bucket_count < index->entry_count)
        bucket_count *= 2;
    index->bucket_mask = bucket_count - 1;
    index->buckets = mrw_allocate_zeroed(allocator, bucket_count, sizeof *index->buckets, error);
    index->links = mrw_allocate(allocator, index->entry_count + 1, sizeof *index->links, error);
    if (!index->buckets || !index->links)
        return false;

    for (uint32_t number = 1, place = 0; place < index->place_count; place++) {
        const mrw_listing *listing = index->places[place].listing;
        const mrw_entry *entry = mrw_listing_entries(listing), *end = entry + listing->entry_count;
        for (; entry < end; entry++) {
            uint32_t *bucket = &index->buckets[entry->hash & index->bucket_mask];
            index->links[number] = (mrw_link){*bucket, entry->hash, entry->name, place};
            *bucket = number++;
        }
    }
    return true;
}

bool mrw_index_next(const mrw_index *index, uint32_t hash, mrw_index_cursor *cursor)
{
    assert(index->buckets);
    uint32_t number = cursor->place ? cursor->next : index->buckets[hash & index->bucket_mask];
    while (number && index->links[number].hash != hash)
        number = index->links[number].next;
    if (!number)
        return false;
    const mrw_link *link = &index->links[number];
    const mrw_place *place = &index->places[link->place];
    *cursor = (mrw_index_cursor){
        place, mrw_listing_entries(place->listing) + (number - place->first_entry),
        place->text + link->name, link->next};
    return true;
}

void mrw_index_release(mrw_index *index)
{
    const mrw_allocator *allocator = index->arena.allocator;
    for (uint32_t i = 0; i < index->place_count; i++)
        mrw_listing_release(allocator, index->places[i].listing);
    mrw_release(allocator, index->places);
    mrw_release(allocator, index->buckets);
    mrw_release(allocator, index->links);
    mrw_arena_release(&index->arena);
}

/* The cache. Its file is a header, then each listing followed by its checksum. */

/* The start of the cache's file. */
typedef struct file_header {
    char magic[8];
    uint32_t version; /* goes up when a listing's layout, or what is listed, changes */
    uint32_t count;
} file_header;

static const file_header HEADER = {"MRWINDX", 2, 0};

static_assert(sizeof(mrw_listing) == 40 && sizeof(mrw_entry) == 16,
              "32-bit and 64-bit programs share the file");

static bool cache_add(mrw_index_cache *cache, mrw_listing *listing, mrw_error *error)
{
    if (!MRW_RESERVE(cache->allocator, cache->listings, cache->capacity, cache->count + 1, error))
        return false;
    cache->listings[cache->count++] = listing;
    listing->references++;
    return true;
}

static int compare_to_path(const void *path, const void *listing)
{
    return strcmp(path, mrw_listing_text(*(mrw_listing *const *)listing));
}

static int compare_listings(const void *a, const void *b)
{
    return compare_to_path(mrw_listing_text(*(mrw_listing *const *)a), b);
}

/* Needed between adding and finding. */
static void cache_sort(mrw_index_cache *cache)
{
    if (cache->count > 0)
        qsort((void *)cache->listings, cache->count, sizeof(mrw_listing *), compare_listings);
}

/* The listing of this archive as it is now, or NULL. */
static mrw_listing *cache_find(const mrw_index_cache *cache, const char *path, mrw_stamp stamp)
{
    if (cache->count == 0)
        return NULL;
    mrw_listing **found = bsearch(path, (void *)cache->listings, cache->count,
                                  sizeof(mrw_listing *), compare_to_path);
    return found && memcmp(&(*found)->stamp, &stamp, sizeof stamp) == 0 ? *found : NULL;
}

/* Each step can be undone, so a change within one word always shows. */
static uint64_t mix(uint64_t sum, const void *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    sum = (sum ^ word) * 0x9E3779B97F4A7C15u;
    return sum ^ sum >> 32;
}

static uint64_t mix_all(uint64_t sum, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    for (; size >= sizeof sum; size -= sizeof sum, bytes += sizeof sum)
        sum = mix(sum, bytes, sizeof sum);
    return mix(sum, bytes, size);
}

static uint64_t checksum(const mrw_listing *header, const void *body)
{
    return mix_all(mix_all(1, header, sizeof *header), body,
                   (size_t)mrw_listing_size(header) - sizeof *header);
}

/* A checksum can be forged, so nothing that an offset leads to is taken on trust. */
static bool is_sound(const mrw_listing *listing)
{
    const mrw_entry *entries = mrw_listing_entries(listing);
    uint32_t last_offset = listing->warning;
    for (uint32_t i = 0; i < listing->entry_count; i++)
        last_offset = MRW_MAX(last_offset, entries[i].name);
    return last_offset < listing->text_size &&
           mrw_listing_text(listing)[listing->text_size - 1] == '\0';
}

static bool read_listing(mrw_index_cache *cache, FILE *file, uint64_t file_size)
{
    mrw_listing header;
    if (fread(&header, sizeof header, 1, file) != 1 ||
        header.entry_count > MRW_LIMIT_ARCHIVE_ENTRIES ||
        mrw_listing_size(&header) > MRW_MIN(file_size, INT32_MAX))
        return false;
    size_t size = (size_t)mrw_listing_size(&header);
    mrw_listing *listing = mrw_allocate(cache->allocator, 1, size, NULL);
    if (!listing)
        return false;
    *listing = header;
    listing->references = 1;
    uint64_t sum;
    bool added = fread(listing + 1, size - sizeof header, 1, file) == 1 &&
                 fread(&sum, sizeof sum, 1, file) == 1 && sum == checksum(&header, listing + 1) &&
                 is_sound(listing) && cache_add(cache, listing, NULL);
    mrw_listing_release(cache->allocator, listing);
    return added;
}

bool mrw_index_cache_read(mrw_index_cache *cache, const char *path)
{
    mrw_disk_status status = mrw_disk_examine(path);
    FILE *file = status.kind == MRW_DISK_FILE ? fopen(path, "rb") : NULL;
    if (!file)
        return true;
    file_header header;
    bool sound = fread(&header, sizeof header, 1, file) == 1 &&
                 memcmp(&header, &HEADER, offsetof(file_header, count)) == 0;
    for (uint32_t i = 0; sound && i < header.count; i++)
        sound = read_listing(cache, file, status.stamp.size);
    fclose(file);
    cache_sort(cache);
    return sound;
}

/* How far a cache has been written. It lives for one call. */
typedef struct cache_writer {
    const mrw_index_cache *cache;
    file_header header;
    uint32_t piece;
    uint64_t sum;
} cache_writer;

/* An mrw_next_piece: the header, then each listing and its checksum. */
static bool next_piece(void *user, const void **data, size_t *size)
{
    cache_writer *self = user;
    uint32_t piece = self->piece++;
    *data = &self->header;
    *size = piece == 0 ? sizeof self->header : 0;
    if (piece == 0 || piece > 2 * self->cache->count)
        return true;
    const mrw_listing *listing = self->cache->listings[(piece - 1) / 2];
    if (piece % 2)
        self->sum = checksum(listing, listing + 1);
    *data = piece % 2 ? (const void *)listing : &self->sum;
    *size = piece % 2 ? (size_t)mrw_listing_size(listing) : sizeof self->sum;
    return true;
}

/* The path may be a slip of the hand: an archive, say, or /dev/null. */
static bool may_replace(const char *path)
{
    mrw_disk_status status = mrw_disk_examine(path);
    if (status.kind != MRW_DISK_FILE)
        return status.inode == 0 && status.kind != MRW_DISK_FOLDER;
    char magic[sizeof HEADER.magic];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(magic, 1, sizeof magic, file);
    fclose(file);
    return memcmp(magic, HEADER.magic, size) == 0 || mrw_has_ending(path, ".index");
}

bool mrw_index_cache_write(const mrw_index_cache *cache, const char *path, mrw_error *error)
{
    if (!may_replace(path))
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "something else has that name");
    /* What a power cut leaves fails the checksums, and only costs time. */
    mrw_destination target = {.skips_flush = true};
    if (!mrw_join_path(target.path, "", path, error))
        return false;
    mrw_disk_make_folders(target.path);
    cache_writer writer = {.cache = cache, .header = HEADER};
    writer.header.count = cache->count;
    return mrw_destination_replace_in_pieces(&target, next_piece, &writer, error);
}

void mrw_index_cache_release(mrw_index_cache *cache)
{
    for (uint32_t i = 0; i < cache->count; i++)
        mrw_listing_release(cache->allocator, cache->listings[i]);
    mrw_release(cache->allocator, (void *)cache->listings);
    *cache = (mrw_index_cache){.allocator = cache->allocator};
}

/* The scan. */

#define DOWNLOADS "downloads"

/* The working state of one scan, on the stack. */
typedef struct scanner {
    mrw_scan *scan;
    const mrw_game_desc *desc;
    mrw_error *error;
    mrw_listing_builder builder;
    mrw_arena scratch;
    uint32_t root_number;
    const char *root;
    char absolute_root[MRW_MAX_PATH];
} scanner;

static void warn(const scanner *self, const char *path, const char *cause)
{
    MRW_WARN(&self->desc->log, "%.400s: %.600s", path, cause);
}

/* `refusal` is NULL if the builder holds the whole place. */
static mrw_listing *finish_listing(scanner *self, const mrw_place *place, mrw_stamp stamp,
                                   const mrw_error *refusal)
{
    if (refusal && refusal->code == MRW_ERROR_OUT_OF_MEMORY) {
        mrw_copy_error(self->error, refusal);
        return NULL;
    }
    mrw_listing *listing = mrw_listing_finish(&self->builder, stamp, refusal, self->error);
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
        bool listed = mrw_list_pak(file, size, &self->builder, error);
        fclose(file);
        return listed;
    }
    mrw_pk3 *pk3 = mrw_pk3_open(self->scan->libzip, file, size, &self->desc->allocator, error);
    bool listed = pk3 && mrw_pk3_list(pk3, &self->builder, error);
    mrw_pk3_close(pk3);
    return listed;
}

/* Sets `*cacheable` unless the same file may fare better next time. */
static mrw_listing *obtain_archive(scanner *self, const mrw_place *place, bool *cacheable)
{
    char key[MRW_MAX_PATH] = "";
    mrw_error cause;
    mrw_observe_read(&self->desc->observer, place->path);
    mrw_stamp stamp = mrw_disk_examine(place->path).stamp;
    bool readable = mrw_join_path(key, self->absolute_root, place->label, &cause) &&
                    (place->kind != MRW_PLACE_PK3 || mrw_pk3_is_supported(&cause));
    mrw_listing *cached = readable ? cache_find(self->scan->old_cache, key, stamp) : NULL;
    if (cached) {
        if (cached->warning && self->scan->repeats_warnings)
            warn(self, place->path, mrw_listing_text(cached) + cached->warning);
        self->scan->reused++;
        cached->references++;
        *cacheable = true;
        return cached;
    }
    if (!mrw_listing_begin(&self->builder, key, self->error))
        return NULL;
    bool listed = readable && list_archive(self, place, stamp.size, &cause);
    *cacheable = listed || cause.code == MRW_ERROR_CORRUPT || cause.code == MRW_ERROR_LIMIT;
    return finish_listing(self, place, stamp, listed ? NULL : &cause);
}

/* MRW_PLACE_FOLDER for anything that is not named like an archive. */
static mrw_place_kind archive_kind(const char *file_name, bool is_folder)
{
    if (is_folder)
        return mrw_has_ending(file_name, ".pk3dir") ? MRW_PLACE_PK3DIR : MRW_PLACE_FOLDER;
    if (mrw_has_ending(file_name, ".pk3"))
        return MRW_PLACE_PK3;
    return mrw_has_ending(file_name, ".pak") ? MRW_PLACE_PAK : MRW_PLACE_FOLDER;
}

/* The archives of a mod are places of their own. */
static bool is_mounted_apart(const char *name, bool is_folder)
{
    if (mrw_starts_ignoring_case(name, DOWNLOADS "/"))
        name += strlen(DOWNLOADS "/");
    return !strchr(name, '/') && archive_kind(name, is_folder) != MRW_PLACE_FOLDER;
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
    if (!mrw_listing_begin(&self->builder, "", self->error))
        return NULL;
    bool listed = mrw_list_loose(place->path, leaves_out, &self->builder, &cause);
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

    bool cacheable = false, is_file = place.kind == MRW_PLACE_PAK || place.kind == MRW_PLACE_PK3;
    place.listing =
        is_file ? obtain_archive(self, &place, &cacheable) : obtain_folder(self, &place);
    if (!place.listing)
        return false;
    if (place.listing->entry_count > MRW_LIMIT_GAME_ENTRIES - scan->index.entry_count) {
        warn(self, path, "the game already has as many files as it may (it is skipped)");
        mrw_listing_release(&self->desc->allocator, place.listing);
        return true;
    }
    scan->archives += place.kind != MRW_PLACE_FOLDER && place.listing->entry_count > 0;
    return index_add(&scan->index, &place, self->error) &&
           (!cacheable || cache_add(&scan->new_cache, place.listing, self->error));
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
    return MRW_FAIL_WITH(self->error, &cause);
}

static bool add_archives(scanner *self, mrw_place place, const char *parent,
                         const mrw_disk_item *item)
{
    for (; item; item = item->next) {
        place.kind = archive_kind(item->name, item->kind == MRW_DISK_FOLDER);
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
        char mod[MRW_NAME_SIZE];
        snprintf(mod, sizeof mod, "%.*s", (int)(suffix - folder), folder);
        if (!recognise_mod(self, mod, &is_mod))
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
    scan->index.arena.allocator = scan->new_cache.allocator = allocator;
    scanner self = {.scan = scan,
                    .desc = &installation->desc,
                    .error = error,
                    .builder.allocator = allocator,
                    .scratch.allocator = allocator};
    bool scanned = true;
    for (; scanned && self.root_number < installation->roots.count; self.root_number++) {
        self.root = installation->roots.items[self.root_number];
        scanned = add_root(&self);
    }
    mrw_listing_builder_release(&self.builder);
    mrw_arena_release(&self.scratch);
    cache_sort(&scan->new_cache);
    return scanned && build_buckets(&scan->index, error);
}
