/* What one archive or folder of a game holds: the names of its files, and where each is. */
#ifndef MRW_GAME_FILES_ARCHIVE_H
#define MRW_GAME_FILES_ARCHIVE_H

#include "core/io/disk.h"

#include <marrow/game.h>

/* What a stranger's archives may cost. docs/reference/files.md states the same. */

#define MRW_LIMIT_FILE_NAME 255             /* bytes in a name, and in a folder's own */
#define MRW_LIMIT_ARCHIVE_BYTES 4240000000u /* as in Quake 3 */
#define MRW_LIMIT_ARCHIVE_ENTRIES 65536u    /* as in Xash3D */
#define MRW_LIMIT_ZIP_DIRECTORY_BYTES (16u << 20)
#define MRW_LIMIT_ENTRY_BYTES (256u << 20)
#define MRW_LIMIT_FOLDER_ENTRIES 1048576u /* files and folders below one that is mounted */
#define MRW_LIMIT_GAME_ENTRIES 16777216u
#define MRW_LIMIT_PURE_ARCHIVES 4096u
#define MRW_LIMIT_OPEN_FILES 16
#define MRW_LIMIT_FALLBACKS 8
#define MRW_LIMIT_LIBLIST_BYTES (1u << 20)

/* The names of files within a game. */

#define MRW_NAME_SIZE (MRW_LIMIT_FILE_NAME + 1)

/* Respells it with forward slashes, and without empty or "." steps. Returns NULL, or else its flaw
 * in words that follow "it". */
const char *mrw_normalize_name(const char *given, char name[MRW_NAME_SIZE]);

/* Whether it can be the name of one folder of an installation. */
bool mrw_is_folder_name(const char *name);

/* It leaves out the extension, so that an image's formats, or a model and its document, meet. */
uint32_t mrw_hash_stem(const char *name, size_t stem_length);

/* Listings. The index cache stores them as they are, so reading it takes no work for each entry but
 * checking. */

/* One file of a listing. */
typedef struct mrw_entry {
    uint32_t hash;     /* of the name's stem */
    uint32_t name;     /* an offset into the text */
    uint32_t size;     /* as the archive states it, or UINT32_MAX if more; 0 in a folder */
    uint32_t position; /* the data's offset in a .pak, or the entry's number in a .pk3 */
} mrw_entry;

typedef enum mrw_checksum_state {
    MRW_CHECKSUM_UNKNOWN, /* a .pak must be read whole for it, so it waits until it is wanted */
    MRW_CHECKSUM_KNOWN,
    MRW_CHECKSUM_NONE
} mrw_checksum_state;

/* What one archive or folder holds, as one block without pointers, shared by references. The
 * entries follow it, and then the text, which starts with the path that the cache knows it by. That
 * is empty if it is not to be cached. */
typedef struct mrw_listing {
    mrw_stamp stamp;
    uint32_t entry_count, text_size;
    uint32_t warning; /* an offset into the text; 0 if nothing was skipped */
    uint32_t references;
    uint32_t checksum;
    uint32_t checksum_state; /* mrw_checksum_state */
} mrw_listing;

static inline const mrw_entry *mrw_listing_entries(const mrw_listing *listing)
{
    return (const mrw_entry *)(listing + 1);
}

static inline const char *mrw_listing_text(const mrw_listing *listing)
{
    return (const char *)(mrw_listing_entries(listing) + listing->entry_count);
}

static inline uint64_t mrw_listing_size(const mrw_listing *listing)
{
    return sizeof *listing + (uint64_t)listing->entry_count * sizeof(mrw_entry) +
           listing->text_size;
}

/* The last reference frees it. NULL is ignored. */
void mrw_listing_release(const mrw_allocator *allocator, mrw_listing *listing);

/* A listing under way. It owns its arrays until mrw_listing_finish. */
typedef struct mrw_listing_builder {
    const mrw_allocator *allocator;
    mrw_listing header;
    mrw_entry *entries;
    char *text;
    uint32_t entry_capacity, text_capacity, skipped;
    mrw_error warning; /* of the first that was skipped */
} mrw_listing_builder;

bool mrw_listing_begin(mrw_listing_builder *builder, const mrw_allocator *allocator,
                       const char *path, mrw_error *error);

/* A folder's own entry is passed over, and a flawed name is skipped. Only memory can fail. */
bool mrw_listing_add(mrw_listing_builder *builder, const char *name, uint64_t size,
                     uint32_t position, mrw_error *error);

/* `flaw` is words that follow "it". */
void mrw_listing_skip(mrw_listing_builder *builder, const char *name, const char *flaw);

/* The listing has one reference. With a `refusal` it has no entries, and remembers why. */
mrw_listing *mrw_listing_finish(mrw_listing_builder *builder, const mrw_error *refusal,
                                mrw_error *error);

/* An archive's identity, as in Quake 3: MD4 over the CRC-32s of its entries that are not empty, in
 * the order of its directory, with the digest's four words folded into one. */

/* A checksum under way. Zeroed is empty. */
typedef struct mrw_checksum {
    uint32_t state[4], block[16];
    uint32_t count; /* of words */
} mrw_checksum;

void mrw_checksum_add(mrw_checksum *sum, uint32_t crc);
uint32_t mrw_checksum_finish(mrw_checksum *sum);

/* Quake's .pak: a header, uncompressed files, and a directory. */

/* An error does not name the archive. */
bool mrw_list_pak(FILE *file, uint64_t file_size, mrw_listing_builder *builder, mrw_error *error);

/* Reads the whole archive. If that fails, the checksum stays unknown. */
void mrw_checksum_pak(FILE *file, mrw_listing *listing);

/* Quake 3's .pk3, which is a ZIP. No error here names the archive. */

typedef struct mrw_pk3 mrw_pk3;

/* What can be done with one. All are NULL if Marrow was built without libzip. */
typedef struct mrw_pk3_functions {
    /* Takes the file over, even on failure. */
    mrw_pk3 *(*open)(FILE *file, uint64_t size, const mrw_allocator *allocator, mrw_error *error);
    bool (*list)(mrw_pk3 *pk3, mrw_listing_builder *builder, mrw_error *error);
    /* One entry is open at a time. Close it even on failure. */
    bool (*open_entry)(mrw_pk3 *pk3, const mrw_entry *entry, mrw_error *error);
    /* With `is_last`, it also checks that nothing follows, and the CRC. */
    bool (*read)(mrw_pk3 *pk3, void *destination, size_t size, bool is_last, mrw_error *error);
    void (*close_entry)(mrw_pk3 *pk3);
    void (*close)(mrw_pk3 *pk3);
} mrw_pk3_functions;

extern const mrw_pk3_functions mrw_pk3_reader;

/* The loose files below a folder. */

/* Says whether a name is left out, with all that is below it. */
typedef bool mrw_loose_filter(const char *name, bool is_folder);

/* Follows links, but not round in a circle. `leaves_out` may be NULL. */
bool mrw_list_loose(const char *root, mrw_loose_filter *leaves_out, mrw_listing_builder *builder,
                    mrw_error *error);

#endif
