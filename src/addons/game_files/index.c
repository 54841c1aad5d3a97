#include "addons/game_files/game.h"
#include "core/io/replace.h"

#include <errno.h>
#include <stdlib.h>

/* The index. */

static bool build_table(mrw_index *index, mrw_error *error)
{
    uint32_t bucket_count = 1;
    while (bucket_count < index->entry_count)
        bucket_count *= 2;
    index->bucket_mask = bucket_count - 1;
    index->buckets = mrw_arena_allocate(&index->arena, bucket_count, sizeof(uint32_t), error);
    index->links =
        mrw_allocate(index->arena.allocator, index->entry_count + 1, sizeof(mrw_link), error);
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

void mrw_index_release(mrw_index *index)
{
    for (uint32_t i = 0; i < index->place_count; i++)
        mrw_listing_release(index->arena.allocator, index->places[i].listing);
    mrw_release(index->arena.allocator, index->places);
    mrw_release(index->arena.allocator, index->links);
    mrw_arena_release(&index->arena);
    mrw_index_cache_release(&index->cache);
}

FILE *mrw_open_indexed_archive(const mrw_place *place, mrw_error *error)
{
    mrw_stamp stamp = mrw_disk_examine(place->path).stamp;
    FILE *file = NULL;
    if (memcmp(&stamp, &place->listing->stamp, sizeof stamp) != 0)
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "the archive has changed since it was indexed");
    else if (!(file = fopen(place->path, "rb")))
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno));
    return file;
}

bool mrw_obtain_checksum(mrw_index *index, const mrw_place *place)
{
    bool is_wanted =
        place->kind == MRW_PLACE_PAK && place->listing->checksum_state == MRW_CHECKSUM_UNKNOWN;
    FILE *file = is_wanted ? mrw_open_indexed_archive(place, NULL) : NULL;
    if (file) {
        mrw_checksum_pak(file, place->listing);
        fclose(file);
        index->cache.is_stale = true;
    }
    return place->listing->checksum_state == MRW_CHECKSUM_KNOWN;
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
}

/* The scan. */

#define DOWNLOADS "downloads"

/* The working state of one scan, on the stack. */
typedef struct folder_scan {
    mrw_game *game;
    const mrw_search_path *search;
    mrw_index index; /* the new one */
    uint32_t archives, opened, reused;
    mrw_error failure; /* of memory, after which nothing more is added */
    mrw_arena scratch;
    uint32_t root_number;
    const char *root;
    char absolute_root[MRW_MAX_PATH];
} folder_scan;

static void warn(const folder_scan *self, const char *path, const char *cause)
{
    MRW_WARN(&self->game->desc.log, "%.400s: %.600s", path, cause);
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

static bool list_place(folder_scan *self, const mrw_place *place, mrw_listing_builder *builder,
                       mrw_error *error)
{
    if (strcmp(place->label, MRW_INSTALLATION_FOLDER) == 0)
        return mrw_list_loose(place->path, is_foreign_to_installation, builder, error);
    if (!mrw_is_packed(place))
        return mrw_list_loose(place->path, *place->archive ? NULL : is_mounted_apart, builder,
                              error);

    uint64_t size = builder->header.stamp.size;
    if (place->kind == MRW_PLACE_PK3 && !mrw_pk3_reader.open)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "a .pk3 needs libzip, which this Marrow was built without");
    if (size == 0)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "the file is empty");
    if (size > MRW_LIMIT_ARCHIVE_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it is larger than the limit of %u bytes",
                        MRW_LIMIT_ARCHIVE_BYTES);
    FILE *file = fopen(place->path, "rb");
    if (!file)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno));
    self->opened++;
    if (place->kind == MRW_PLACE_PAK) {
        bool listed = mrw_list_pak(file, size, builder, error);
        fclose(file);
        return listed;
    }
    mrw_pk3 *pk3 = mrw_pk3_reader.open(file, size, builder->allocator, error);
    bool listed = pk3 && mrw_pk3_reader.list(pk3, builder, error);
    if (pk3)
        mrw_pk3_reader.close(pk3);
    return listed;
}

/* With a reference for the caller. NULL if memory ran out. */
static mrw_listing *obtain_listing(folder_scan *self, const mrw_place *place)
{
    const mrw_game *game = self->game;
    char key[MRW_MAX_PATH] = "";
    mrw_stamp stamp = {0};
    mrw_listing *listing = NULL;
    if (mrw_is_packed(place)) {
        mrw_observe_read(&game->desc.observer, place->path);
        stamp = mrw_disk_examine(place->path).stamp;
        /* A program that has libzip may have written the cache. */
        if ((place->kind == MRW_PLACE_PAK || mrw_pk3_reader.open) &&
            mrw_join_path(key, self->absolute_root, place->label, NULL))
            listing = cache_find(&game->index.cache, key, stamp);
    }
    /* What the cache remembers is warned of at the first scan only. */
    bool warns = !listing || !game->index.buckets;
    mrw_listing_builder builder;
    if (listing) {
        self->reused++;
        listing->references++;
    } else if (mrw_listing_begin(&builder, &game->desc.allocator, key, &self->failure)) {
        mrw_error cause;
        builder.header.stamp = stamp;
        bool listed = list_place(self, place, &builder, &cause);
        /* After any other fault, the same file may fare better next time. */
        if (!listed && cause.code != MRW_ERROR_CORRUPT && cause.code != MRW_ERROR_LIMIT)
            *builder.text = '\0';
        listing = mrw_listing_finish(&builder, listed ? NULL : &cause, &self->failure);
    }
    if (listing && listing->warning && warns)
        warn(self, place->path, mrw_listing_text(listing) + listing->warning);
    return listing;
}

/* Adds `name`, which lies in the folder `parent`, as a place that is otherwise like `place`. */
static void add_place(folder_scan *self, mrw_place place, const char *parent, const char *name)
{
    mrw_index *index = &self->index;
    char path[MRW_MAX_PATH], label[MRW_MAX_PATH];
    mrw_error cause;
    if (!mrw_join_path(label, parent, name, &cause) ||
        !mrw_join_path(path, self->root, label, &cause)) {
        warn(self, label, cause.message);
        return;
    }
    place.path = mrw_arena_copy_text(&index->arena, path, SIZE_MAX, &self->failure);
    if (!place.path || self->failure.code ||
        !MRW_RESERVE(index->arena.allocator, index->places, index->place_capacity,
                     index->place_count + 1, &self->failure))
        return;
    place.root = self->root_number;
    place.label = place.path + strlen(path) - strlen(label);
    place.archive = place.kind == MRW_PLACE_FOLDER ? "" : mrw_file_name(place.label);
    place.listing = obtain_listing(self, &place);
    if (!place.listing)
        return;
    if (place.listing->entry_count > MRW_LIMIT_GAME_ENTRIES - index->entry_count) {
        warn(self, path, "the game already has as many files as it may (it is skipped)");
        mrw_listing_release(index->arena.allocator, place.listing);
        return;
    }
    place.text = mrw_listing_text(place.listing);
    place.first_entry = index->entry_count + 1;
    index->places[index->place_count++] = place;
    index->entry_count += place.listing->entry_count;
    self->archives += *place.archive && place.listing->entry_count > 0;
    if (*place.text)
        cache_add(&index->cache, place.listing, &self->failure);
}

/* One that cannot be listed is empty. If it is mounted, its loose files give the warning. */
static const mrw_disk_item *list_folder(folder_scan *self, const char *label)
{
    char path[MRW_MAX_PATH];
    mrw_error cause;
    const mrw_disk_item *first = NULL;
    if (mrw_join_path(path, self->root, label, NULL) &&
        !mrw_disk_list(path, &self->scratch, &first, &cause) &&
        cause.code == MRW_ERROR_OUT_OF_MEMORY)
        self->failure = cause;
    return first;
}

static void add_archives(folder_scan *self, mrw_place place, const char *parent,
                         const mrw_disk_item *item)
{
    for (; item; item = item->next) {
        place.kind = archive_kind(item->name, item->kind == MRW_DISK_FOLDER);
        if (item->kind != MRW_DISK_OTHER && place.kind != MRW_PLACE_FOLDER)
            add_place(self, place, parent, item->name);
    }
}

static void add_mod(folder_scan *self, const char *name)
{
    mrw_place place = {.kind = MRW_PLACE_FOLDER};
    place.folder = mrw_arena_copy_text(&self->index.arena, name, SIZE_MAX, &self->failure);
    add_place(self, place, "", name);
    const mrw_disk_item *item = list_folder(self, name);
    add_archives(self, place, name, item);
    place.in_downloads = true;
    for (char label[MRW_MAX_PATH]; item; item = item->next) {
        if (mrw_equal_ignoring_case(item->name, DOWNLOADS) &&
            mrw_join_path(label, name, item->name, NULL))
            add_archives(self, place, label, list_folder(self, label));
    }
}

/* The game may lie among anything, such as in a home folder, so a sibling must show what it is. */
static bool is_mod(folder_scan *self, const char *folder)
{
    const mrw_archive_list *core = &self->game->core;
    bool found = mrw_search_path_find(self->search, folder) < self->search->count;
    for (const mrw_disk_item *item = found ? NULL : list_folder(self, folder); item && !found;
         item = item->next) {
        found = mrw_equal_ignoring_case(item->name, "liblist.gam") ||
                mrw_equal_ignoring_case(item->name, "gameinfo.txt");
        for (uint32_t i = 0; i < core->count && !found; i++)
            found = mrw_equal_ignoring_case(item->name, mrw_file_name(core->items[i].name));
    }
    return found;
}

/* "tfc_hd" and "tfc_downloads" go with "tfc". */
static bool is_variant_of_mod(folder_scan *self, const char *folder)
{
    const char *suffix = strrchr(folder, '_');
    char mod[MRW_NAME_SIZE];
    snprintf(mod, sizeof mod, "%.*s", suffix ? (int)(suffix - folder) : 0, folder);
    return *mod && is_mod(self, mod);
}

static void add_root(folder_scan *self)
{
    const char *mod = self->search->mod;
    bool has_base = false, has_mod = false;
    for (const mrw_disk_item *item = list_folder(self, ""); item; item = item->next) {
        if (item->kind != MRW_DISK_FOLDER)
            continue;
        has_base |= mrw_equal_ignoring_case(item->name, self->game->desc.base);
        has_mod |= mrw_equal_ignoring_case(item->name, mod);
        if (is_mod(self, item->name) || is_variant_of_mod(self, item->name))
            add_mod(self, item->name);
    }
    /* It is hidden, or its parent may be entered but not listed. */
    char path[MRW_MAX_PATH];
    if (!has_mod && mrw_join_path(path, self->root, mod, NULL) &&
        mrw_disk_examine(path).kind == MRW_DISK_FOLDER)
        add_mod(self, mod);
    mrw_place whole = {.kind = MRW_PLACE_FOLDER, .folder = MRW_INSTALLATION_FOLDER};
    if (has_base)
        add_place(self, whole, "", whole.folder);
}

bool mrw_scan_installation(mrw_game *game, const mrw_search_path *search, mrw_error *error)
{
    folder_scan self = {.game = game, .search = search};
    mrw_index_cache *cache = &self.index.cache, *old = &game->index.cache;
    self.scratch.allocator = self.index.arena.allocator = cache->allocator = &game->desc.allocator;
    for (; self.root_number < game->roots.count; self.root_number++) {
        self.root = game->roots.items[self.root_number];
        if (mrw_disk_resolve(self.root, self.absolute_root))
            add_root(&self);
        else
            warn(&self, self.root, "there is no such folder (it is skipped)");
    }
    mrw_arena_release(&self.scratch);
    if (self.failure.code || !build_table(&self.index, &self.failure)) {
        mrw_index_release(&self.index);
        return MRW_FAIL_WITH(error, &self.failure);
    }
    cache_sort(cache);
    cache->is_stale = old->is_stale || self.reused != old->count || self.reused != cache->count;
    mrw_index_release(&game->index);
    game->index = self.index;
    game->info.archives = self.archives;
    game->info.entries = self.index.entry_count;
    game->info.archives_opened += self.opened;
    return true;
}
