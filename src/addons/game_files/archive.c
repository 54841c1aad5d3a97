#include "addons/game_files/archive.h"

#include "core/base/base.h"

/* Names. */

const char *mrw_normalize_name(const char *given, char name[MRW_NAME_SIZE])
{
    size_t used = 0;
    name[0] = '\0';
    if (mrw_path_leaves_root(given))
        return "leads out of the game";
    for (const char *step = given; *step;) {
        size_t length = 0;
        for (; step[length] && !mrw_is_separator(step[length]); length++) {
            if ((unsigned char)step[length] < ' ' || step[length] == 0x7F)
                return "has a control character";
        }
        if (length > 1 || (length == 1 && *step != '.')) {
            if (used + (used > 0) + length > MRW_LIMIT_FILE_NAME)
                return "is longer than 255 bytes";
            if (used > 0)
                name[used++] = '/';
            memcpy(name + used, step, length);
            used += length;
            name[used] = '\0';
        }
        step += length + (step[length] != '\0');
    }
    return used > 0 ? NULL : "is empty";
}

bool mrw_is_folder_name(const char *name)
{
    char normalized[MRW_NAME_SIZE];
    return !strpbrk(name, "/\\") && !mrw_normalize_name(name, normalized);
}

/* FNV-1a, with its well-mixed high half folded into the low bits that choose a bucket. */
uint32_t mrw_hash_stem(const char *name, size_t stem_length)
{
    uint32_t hash = mrw_hash_prefix(name, stem_length);
    return hash ^ hash >> 16;
}

/* Listings. */

void mrw_listing_release(const mrw_allocator *allocator, mrw_listing *listing)
{
    assert(!listing || listing->references > 0);
    if (listing && --listing->references == 0)
        mrw_release(allocator, listing);
}

static bool add_text(mrw_listing_builder *builder, const char *text, mrw_error *error)
{
    uint32_t start = builder->header.text_size, size = (uint32_t)strlen(text) + 1;
    if (!MRW_RESERVE(builder->allocator, builder->text, builder->text_capacity, start + size,
                     error))
        return false;
    memcpy(builder->text + start, text, size);
    builder->header.text_size += size;
    return true;
}

bool mrw_listing_begin(mrw_listing_builder *builder, const mrw_allocator *allocator,
                       const char *path, mrw_error *error)
{
    *builder = (mrw_listing_builder){
        .allocator = allocator, .header = {.references = 1, .checksum_state = MRW_CHECKSUM_NONE}};
    return add_text(builder, path, error);
}

void mrw_listing_skip(mrw_listing_builder *builder, const char *name, const char *flaw)
{
    if (builder->skipped++ == 0)
        mrw_set_error(&builder->warning, MRW_OK, "\"%.100s\" is skipped, since it %s", name, flaw);
}

bool mrw_listing_add(mrw_listing_builder *builder, const char *name, uint64_t size,
                     uint32_t position, mrw_error *error)
{
    if (*name && !*mrw_file_name(name))
        return true;
    char normalized[MRW_NAME_SIZE];
    const char *flaw = mrw_normalize_name(name, normalized);
    if (flaw) {
        mrw_listing_skip(builder, name, flaw);
        return true;
    }
    mrw_listing *header = &builder->header;
    if (!MRW_RESERVE(builder->allocator, builder->entries, builder->entry_capacity,
                     header->entry_count + 1, error))
        return false;
    builder->entries[header->entry_count++] =
        (mrw_entry){mrw_hash_stem(normalized, mrw_stem_length(normalized)), header->text_size,
                    (uint32_t)MRW_MIN(size, UINT32_MAX), position};
    return add_text(builder, normalized, error);
}

mrw_listing *mrw_listing_finish(mrw_listing_builder *builder, const mrw_error *refusal,
                                mrw_error *error)
{
    mrw_listing *header = &builder->header, *listing = NULL;
    assert(header->text_size > 0);
    mrw_error warning = builder->warning;
    if (refusal) {
        header->entry_count = 0;
        header->text_size = (uint32_t)strlen(builder->text) + 1;
        mrw_set_error(&warning, MRW_OK, "%.400s (it is skipped)", refusal->message);
    } else if (builder->skipped > 1) {
        mrw_set_error(&warning, MRW_OK, "%.400s (%u entries are skipped in all)",
                      builder->warning.message, builder->skipped);
    }
    header->warning = *warning.message ? header->text_size : 0;
    if (refusal && refusal->code == MRW_ERROR_OUT_OF_MEMORY)
        mrw_copy_error(error, refusal);
    else if (!header->warning || add_text(builder, warning.message, error))
        listing = mrw_allocate(builder->allocator, 1, (size_t)mrw_listing_size(header), error);
    if (listing) {
        *listing = *header;
        if (header->entry_count > 0)
            memcpy(listing + 1, builder->entries, header->entry_count * sizeof(mrw_entry));
        memcpy((char *)mrw_listing_text(listing), builder->text, header->text_size);
    }
    mrw_release(builder->allocator, builder->entries);
    mrw_release(builder->allocator, builder->text);
    return listing;
}

/* Checksums. */

/* The three rounds of RFC 1320. */
static void digest_block(uint32_t state[4], const uint32_t block[16])
{
    static const uint8_t shifts[3][4] = {{3, 7, 11, 19}, {3, 5, 9, 13}, {3, 9, 11, 15}};
    static const uint8_t swapped[4] = {0, 2, 1, 3};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (uint32_t step = 0; step < 48; step++) {
        uint32_t round = step / 16, row = step % 16 / 4, column = step % 4;
        if (round == 0)
            a += ((b & c) | (~b & d)) + block[step];
        else if (round == 1)
            a += ((b & c) | (b & d) | (c & d)) + block[column * 4 + row] + 0x5A827999u;
        else
            a += (b ^ c ^ d) + block[swapped[column] * 4 + swapped[row]] + 0x6ED9EBA1u;
        uint32_t rotated = a << shifts[round][column] | a >> (32 - shifts[round][column]);
        a = d;
        d = c;
        c = b;
        b = rotated;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

void mrw_checksum_add(mrw_checksum *sum, uint32_t crc)
{
    static const uint32_t start[4] = {0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u};
    if (sum->count == 0)
        memcpy(sum->state, start, sizeof start);
    sum->block[sum->count++ % 16] = crc;
    if (sum->count % 16 == 0)
        digest_block(sum->state, sum->block);
}

uint32_t mrw_checksum_finish(mrw_checksum *sum)
{
    uint64_t bits = (uint64_t)sum->count * 32;
    mrw_checksum_add(sum, 0x80);
    while (sum->count % 16 != 14)
        mrw_checksum_add(sum, 0);
    mrw_checksum_add(sum, (uint32_t)bits);
    mrw_checksum_add(sum, (uint32_t)(bits >> 32));
    return sum->state[0] ^ sum->state[1] ^ sum->state[2] ^ sum->state[3];
}

/* ZIP's. It starts from 0, and goes on from an earlier result. */
static uint32_t update_crc32(uint32_t crc, const uint8_t *bytes, size_t size)
{
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xEDB88320u;
    }
    crc = ~crc;
    for (size_t i = 0; i < size; i++)
        crc = table[(crc ^ bytes[i]) & 0xFF] ^ crc >> 8;
    return ~crc;
}

/* Quake's .pak. */

/* The start of the file. */
typedef struct pak_header {
    char magic[4];
    int32_t directory_offset, directory_size;
} pak_header;

/* One record of its directory. */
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

bool mrw_list_pak(FILE *file, uint64_t file_size, mrw_listing_builder *builder, mrw_error *error)
{
    pak_header header;
    if (fread(&header, sizeof header, 1, file) != 1)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is cut short, within its header");
    if (memcmp(header.magic, "PACK", 4) != 0)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "%s",
                        memcmp(header.magic, "PK", 2) == 0 ? "it is a ZIP; rename it to .pk3"
                                                           : "it is not a .pak archive");
    if (header.directory_size % (int32_t)sizeof(pak_entry) != 0 ||
        !lies_within(header.directory_offset, header.directory_size, file_size))
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "its directory is cut short or damaged");
    if ((uint32_t)header.directory_size / sizeof(pak_entry) > MRW_LIMIT_ARCHIVE_ENTRIES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it has more than %u entries, which is the limit",
                        MRW_LIMIT_ARCHIVE_ENTRIES);

    bool reached = fseek(file, header.directory_offset, SEEK_SET) == 0;
    for (size_t i = 0; i < (size_t)header.directory_size / sizeof(pak_entry); i++) {
        pak_entry entry;
        if (!reached || fread(&entry, sizeof entry, 1, file) != 1)
            return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "reading it failed midway");
        char name[sizeof entry.name + 1] = {0};
        memcpy(name, entry.name, sizeof entry.name);
        if (!lies_within(entry.offset, entry.size, file_size))
            mrw_listing_skip(builder, name, "has a size or offset that leads outside the archive");
        else if (!mrw_listing_add(builder, name, (uint64_t)entry.size, (uint32_t)entry.offset,
                                  error))
            return false;
    }
    builder->header.checksum_state = MRW_CHECKSUM_UNKNOWN;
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
        crc = read ? update_crc32(crc, block, size) : 0;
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

/* Loose files. */

/* A folder that the walk has found. The walk's arena owns it. */
typedef struct folder {
    const struct folder *parent;
    struct folder *next; /* the one to list after it */
    const char *name;    /* from the mounted folder on */
    mrw_disk_status status;
} folder;

/* One walk through a mounted folder, on the stack. */
typedef struct walk {
    const char *root;
    mrw_loose_filter *leaves_out;
    mrw_listing_builder *builder;
    mrw_arena arena;
    uint32_t seen;
} walk;

static bool visit(walk *self, folder *parent, const mrw_disk_item *item, mrw_error *error)
{
    char name[MRW_MAX_PATH];
    if (++self->seen > MRW_LIMIT_FOLDER_ENTRIES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "it has more than %u files and folders, which is the limit",
                        MRW_LIMIT_FOLDER_ENTRIES);
    if (!mrw_join_path(name, parent->name, item->name, error))
        return false;
    if (self->leaves_out && self->leaves_out(name, item->kind == MRW_DISK_FOLDER))
        return true;
    /* Normalized, the name would no longer be the disk's. */
    if (strchr(item->name, '\\')) {
        mrw_listing_skip(self->builder, name, "has a backslash where a folder is meant");
    } else if (item->kind == MRW_DISK_FILE || strlen(name) > MRW_LIMIT_FILE_NAME) {
        return mrw_listing_add(self->builder, name, 0, 0, error);
    } else if (item->kind == MRW_DISK_FOLDER) {
        folder *found =
            mrw_arena_allocate(&self->arena, 1, sizeof *found + strlen(name) + 1, error);
        if (!found)
            return false;
        *found = (folder){parent, parent->next, .name = memcpy(found + 1, name, strlen(name) + 1)};
        parent->next = found;
    }
    return true;
}

static bool list_folder(walk *self, folder *current, mrw_error *error)
{
    char path[MRW_MAX_PATH];
    if (!mrw_join_path(path, self->root, current->name, error))
        return false;
    mrw_disk_status status = current->status = mrw_disk_examine(path);
    for (const folder *above = current->parent; above && status.inode; above = above->parent) {
        if (above->status.inode == status.inode && above->status.device == status.device)
            return true;
    }
    const mrw_disk_item *item;
    if (!mrw_disk_list(path, &self->arena, &item, error)) {
        mrw_listing_skip(self->builder, current->name, "cannot be listed");
        return current->parent && error->code != MRW_ERROR_OUT_OF_MEMORY;
    }
    while (item && visit(self, current, item, error))
        item = item->next;
    return item == NULL;
}

bool mrw_list_loose(const char *root, mrw_loose_filter *leaves_out, mrw_listing_builder *builder,
                    mrw_error *error)
{
    walk self = {root, leaves_out, builder, .arena.allocator = builder->allocator};
    folder top = {.name = ""}, *next = &top;
    while (next && list_folder(&self, next, error))
        next = next->next;
    mrw_arena_release(&self.arena);
    return next == NULL;
}
