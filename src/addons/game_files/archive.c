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

bool mrw_has_ending(const char *name, const char *ending)
{
    size_t length = strlen(name), ending_length = strlen(ending);
    return length >= ending_length &&
           mrw_equal_ignoring_case(name + length - ending_length, ending);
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
    uint32_t size = (uint32_t)strlen(text) + 1;
    if (!MRW_RESERVE(builder->allocator, builder->text, builder->text_capacity,
                     builder->text_size + size, error))
        return false;
    memcpy(builder->text + builder->text_size, text, size);
    builder->text_size += size;
    return true;
}

bool mrw_listing_begin(mrw_listing_builder *builder, const char *path, mrw_error *error)
{
    builder->entry_count = builder->text_size = builder->skipped = builder->checksum = 0;
    builder->checksum_state = MRW_CHECKSUM_NONE;
    return add_text(builder, path, error);
}

void mrw_listing_skip(mrw_listing_builder *builder, const char *name, const char *flaw)
{
    if (builder->skipped++ == 0)
        mrw_set_error(&builder->first_skipped, MRW_OK, "\"%.100s\" is skipped, since it %s", name,
                      flaw);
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
    if (!MRW_RESERVE(builder->allocator, builder->entries, builder->entry_capacity,
                     builder->entry_count + 1, error))
        return false;
    builder->entries[builder->entry_count++] =
        (mrw_entry){mrw_hash_stem(normalized, mrw_stem_length(normalized)), builder->text_size,
                    (uint32_t)MRW_MIN(size, UINT32_MAX), position};
    return add_text(builder, normalized, error);
}

static bool add_warning(mrw_listing_builder *builder, const mrw_error *refusal, mrw_error *error)
{
    mrw_error warning = builder->first_skipped;
    if (refusal)
        mrw_set_error(&warning, MRW_OK, "%.400s (it is skipped)", refusal->message);
    else if (builder->skipped > 1)
        mrw_set_error(&warning, MRW_OK, "%.400s (%u entries are skipped in all)",
                      builder->first_skipped.message, builder->skipped);
    return add_text(builder, warning.message, error);
}

mrw_listing *mrw_listing_finish(mrw_listing_builder *builder, mrw_stamp stamp,
                                const mrw_error *refusal, mrw_error *error)
{
    assert(builder->text_size > 0);
    if (refusal) {
        builder->entry_count = 0;
        builder->text_size = (uint32_t)strlen(builder->text) + 1;
    }
    uint32_t warning = refusal || builder->skipped > 0 ? builder->text_size : 0;
    if (warning && !add_warning(builder, refusal, error))
        return NULL;

    mrw_listing header = {stamp, builder->entry_count, builder->text_size,     warning,
                          1,     builder->checksum,    builder->checksum_state};
    mrw_listing *listing =
        mrw_allocate(builder->allocator, 1, (size_t)mrw_listing_size(&header), error);
    if (!listing)
        return NULL;
    *listing = header;
    mrw_entry *entries = (mrw_entry *)(listing + 1);
    if (header.entry_count > 0)
        memcpy(entries, builder->entries, header.entry_count * sizeof *entries);
    memcpy(entries + header.entry_count, builder->text, header.text_size);
    return listing;
}

void mrw_listing_builder_release(mrw_listing_builder *builder)
{
    mrw_release(builder->allocator, builder->entries);
    mrw_release(builder->allocator, builder->text);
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

bool mrw_list_pak(FILE *file, uint64_t file_size, mrw_listing_builder *builder, mrw_error *error)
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
            mrw_listing_skip(builder, name, "has a size or offset that leads outside the archive");
        else if (!mrw_listing_add(builder, name, (uint64_t)entry.size, (uint32_t)entry.offset,
                                  error))
            return false;
    }
    builder->checksum_state = MRW_CHECKSUM_UNKNOWN;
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

/* A folder that is being walked, and those above it. */
typedef struct level {
    struct level *parent;
    const mrw_disk_item *next;
    size_t path_length;
    mrw_disk_status status;
} level;

/* One walk through a folder. Its arena owns the levels and the names. */
typedef struct walk {
    mrw_listing_builder *builder;
    mrw_arena arena;
    level *current;
    char path[MRW_MAX_PATH];
    const char *name; /* the end of `path`, from the mounted folder on */
} walk;

static bool is_being_walked(const level *folder, const mrw_disk_status *status)
{
    while (folder && !(status->inode && folder->status.inode == status->inode &&
                       folder->status.device == status->device))
        folder = folder->parent;
    return folder != NULL;
}

static bool descend(walk *self, mrw_error *error)
{
    mrw_disk_status status = mrw_disk_examine(self->path);
    if (is_being_walked(self->current, &status))
        return true;
    level *folder = mrw_arena_allocate(&self->arena, 1, sizeof *folder, error);
    if (!folder)
        return false;
    *folder = (level){self->current, NULL, strlen(self->path), status};
    if (mrw_disk_list(self->path, &self->arena, &folder->next, error))
        self->current = folder;
    else if (!self->current || error->code == MRW_ERROR_OUT_OF_MEMORY)
        return false;
    else
        mrw_listing_skip(self->builder, self->name, "cannot be listed");
    return true;
}

static bool visit(walk *self, const mrw_disk_item *item, mrw_error *error)
{
    /* Normalized, the name would no longer be the disk's. */
    if (strchr(item->name, '\\'))
        mrw_listing_skip(self->builder, self->name, "has a backslash where a folder is meant");
    else if (item->kind == MRW_DISK_FILE || strlen(self->name) > MRW_LIMIT_FILE_NAME)
        return mrw_listing_add(self->builder, self->name, 0, 0, error);
    else if (item->kind == MRW_DISK_FOLDER)
        return descend(self, error);
    return true;
}

static bool walk_folders(walk *self, mrw_loose_filter *leaves_out, mrw_error *error)
{
    for (uint32_t seen = 0; self->current;) {
        const mrw_disk_item *item = self->current->next;
        if (!item) {
            self->current = self->current->parent;
            continue;
        }
        if (++seen > MRW_LIMIT_FOLDER_ENTRIES)
            return MRW_FAIL(error, MRW_ERROR_LIMIT,
                            "it has more than %u files and folders, which is the limit",
                            MRW_LIMIT_FOLDER_ENTRIES);
        self->current->next = item->next;
        self->path[self->current->path_length] = '\0';
        if (!mrw_join_path(self->path, self->path, item->name, error))
            return false;
        bool wanted = !leaves_out || !leaves_out(self->name, item->kind == MRW_DISK_FOLDER);
        if (wanted && !visit(self, item, error))
            return false;
    }
    return true;
}

bool mrw_list_loose(const char *folder, mrw_loose_filter *leaves_out, mrw_listing_builder *builder,
                    mrw_error *error)
{
    walk self = {.builder = builder, .arena.allocator = builder->allocator};
    if (!mrw_join_path(self.path, folder, "", error))
        return false;
    self.name = self.path + strlen(self.path);
    bool walked = descend(&self, error) && walk_folders(&self, leaves_out, error);
    mrw_arena_release(&self.arena);
    return walked;
}
