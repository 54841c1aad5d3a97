#include "addons/game_files/pak.h"

#include "addons/game_files/checksum.h"
#include "addons/game_files/limits.h"
#include "core/base/base.h"
#include "core/base/memory.h"

#include <assert.h>
#include <string.h>

typedef struct pak_header {
    char magic[4];
    int32_t directory_offset, directory_size;
} pak_header;

typedef struct pak_entry {
    char name[56];
    int32_t offset, size;
} pak_entry;

static_assert(sizeof(pak_header) == 12 && sizeof(pak_entry) == 64,
              "records must have the size that they have in the file");

static bool lies_within(int32_t offset, int32_t size, uint64_t file_size)
{
    return offset >= 0 && size >= 0 && (uint64_t)offset + (uint64_t)size <= file_size;
}

static bool read_header(FILE *file, uint64_t file_size, pak_header *header, mrw_error *error)
{
    if (fread(header, sizeof *header, 1, file) != 1)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is cut short, within its header");
    if (memcmp(header->magic, "PACK", 4) != 0)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "%s",
                        memcmp(header->magic, "PK", 2) == 0 ? "it is a ZIP; rename it to .pk3"
                                                            : "it is not a .pak archive");
    if (header->directory_size % (int32_t)sizeof(pak_entry) != 0 ||
        !lies_within(header->directory_offset, header->directory_size, file_size))
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "its directory is cut short or damaged");
    if ((uint32_t)header->directory_size / sizeof(pak_entry) > MRW_LIMIT_ARCHIVE_ENTRIES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it has more than %u entries, which is the limit",
                        MRW_LIMIT_ARCHIVE_ENTRIES);
    return true;
}

bool mrw_list_pak(FILE *file, uint64_t file_size, mrw_lister *lister, mrw_error *error)
{
    pak_header header;
    if (!read_header(file, file_size, &header, error))
        return false;
    bool reached = fseek(file, header.directory_offset, SEEK_SET) == 0;
    for (size_t i = 0; i < (size_t)header.directory_size / sizeof(pak_entry); i++) {
        pak_entry entry;
        if (!reached || fread(&entry, sizeof entry, 1, file) != 1)
            return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "reading it failed midway");
        char name[sizeof entry.name + 1] = {0};
        memcpy(name, entry.name, sizeof entry.name);
        if (!lies_within(entry.offset, entry.size, file_size))
            mrw_lister_skip(lister, name, "has a size or offset that leads outside the archive");
        else if (!mrw_lister_add(lister, name, (uint64_t)entry.size, (uint32_t)entry.offset, error))
            return false;
    }
    lister->checksum_state = MRW_CHECKSUM_UNKNOWN;
    return true;
}

static bool add_entry_crc(FILE *file, const mrw_entry *entry, mrw_checksum *sum)
{
    uint8_t block[32 << 10];
    uint32_t crc = 0;
    bool read = fseek(file, (long)entry->position, SEEK_SET) == 0;
    for (size_t left = entry->size, size; read && left > 0; left -= size) {
        size = MRW_MIN(left, sizeof block);
        read = fread(block, size, 1, file) == 1;
        crc = read ? mrw_crc32(crc, block, size) : 0;
    }
    if (entry->size > 0)
        mrw_checksum_add(sum, crc);
    return read;
}

void mrw_checksum_pak(FILE *file, mrw_listing *listing)
{
    const mrw_entry *entries = mrw_listing_entries(listing);
    uint64_t total = 0;
    for (uint32_t i = 0; i < listing->entry_count; i++)
        total += entries[i].size;
    /* Entries may overlap, and would make a small archive take for ever. */
    if (total / 4 > listing->stamp.size) {
        listing->checksum_state = MRW_CHECKSUM_NONE;
        return;
    }
    mrw_checksum sum = {0};
    for (uint32_t i = 0; i < listing->entry_count; i++) {
        if (!add_entry_crc(file, &entries[i], &sum))
            return;
    }
    listing->checksum = mrw_checksum_finish(&sum);
    listing->checksum_state = MRW_CHECKSUM_KNOWN;
}
