/* The file is a header, then each listing followed by its checksum. */
#include "addons/game_files/index_cache.h"

#include "addons/game_files/names.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/io/replace.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct file_header {
    char magic[8];
    uint32_t version; /* goes up when a listing's layout, or what is listed, changes */
    uint32_t count;
} file_header;

static const file_header HEADER = {"MRWINDX", 2, 0};

static_assert(sizeof(mrw_listing) == 40 && sizeof(mrw_entry) == 16,
              "32-bit and 64-bit programs share the file");

bool mrw_index_cache_add(mrw_index_cache *cache, mrw_listing *listing, mrw_error *error)
{
    mrw_listing **listings =
        mrw_reserve(cache->allocator, (void *)cache->listings, &cache->capacity, cache->count + 1,
                    sizeof(mrw_listing *), error);
    if (!listings)
        return false;
    cache->listings = listings;
    listings[cache->count++] = listing;
    listing->users++;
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

void mrw_index_cache_sort(mrw_index_cache *cache)
{
    if (cache->count > 0)
        qsort((void *)cache->listings, cache->count, sizeof(mrw_listing *), compare_listings);
}

mrw_listing *mrw_index_cache_find(const mrw_index_cache *cache, const char *path, mrw_stamp stamp)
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
    listing->users = 1;
    uint64_t sum;
    bool added = fread(listing + 1, size - sizeof header, 1, file) == 1 &&
                 fread(&sum, sizeof sum, 1, file) == 1 && sum == checksum(&header, listing + 1) &&
                 is_sound(listing) && mrw_index_cache_add(cache, listing, NULL);
    mrw_listing_let_go(cache->allocator, listing);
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
    mrw_index_cache_sort(cache);
    return sound;
}

static bool write_listings(const mrw_index_cache *cache, int file)
{
    file_header header = HEADER;
    header.count = cache->count;
    bool written = mrw_disk_write(file, (const char *)&header, sizeof header);
    for (uint32_t i = 0; written && i < cache->count; i++) {
        const mrw_listing *listing = cache->listings[i];
        uint64_t sum = checksum(listing, listing + 1);
        written = mrw_disk_write(file, (const char *)listing, (size_t)mrw_listing_size(listing)) &&
                  mrw_disk_write(file, (const char *)&sum, sizeof sum);
    }
    /* It is not flushed: what a power cut leaves fails the checksums, and only costs time. */
    return mrw_disk_close(file) && written;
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
    char draft[MRW_MAX_PATH + 16];
    snprintf(draft, sizeof draft, "%s.%08x", path, (unsigned)mrw_clock_ns());
    mrw_disk_make_folders(draft);
    int file = mrw_disk_create(draft, path);
    if (file >= 0 && write_listings(cache, file) && mrw_disk_rename(draft, path))
        return true;
    mrw_set_error(error, MRW_ERROR_UNWRITABLE, "%s", strerror(errno));
    if (file >= 0)
        remove(draft);
    return false;
}

void mrw_index_cache_release(mrw_index_cache *cache)
{
    for (uint32_t i = 0; i < cache->count; i++)
        mrw_listing_let_go(cache->allocator, cache->listings[i]);
    mrw_release(cache->allocator, (void *)cache->listings);
    *cache = (mrw_index_cache){.allocator = cache->allocator};
}
