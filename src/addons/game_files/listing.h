/* What one archive or folder holds, as one block without pointers. The index cache stores these
 * blocks as they are, so reading it takes no work for each entry but checking. */
#ifndef MRW_GAME_FILES_LISTING_H
#define MRW_GAME_FILES_LISTING_H

#include "core/io/disk.h"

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

/* The entries follow it, and then the text, which starts with the archive's absolute path. */
typedef struct mrw_listing {
    mrw_stamp stamp;
    uint32_t entry_count, text_size;
    uint32_t warning; /* an offset into the text; 0 if nothing was skipped */
    uint32_t users;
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

/* The last user frees it. */
void mrw_listing_let_go(const mrw_allocator *allocator, mrw_listing *listing);

/* Makes one listing after another, in the same memory. */
typedef struct mrw_lister {
    const mrw_allocator *allocator;
    mrw_entry *entries;
    char *text;
    uint32_t entry_count, entry_capacity, text_size, text_capacity;
    uint32_t skipped;
    uint32_t checksum;
    mrw_checksum_state checksum_state;
    mrw_error first_skipped;
} mrw_lister;

bool mrw_lister_begin(mrw_lister *lister, const char *path, mrw_error *error);

/* A folder's own entry is passed over, and a flawed name is skipped. Only memory can fail. */
bool mrw_lister_add(mrw_lister *lister, const char *name, uint64_t size, uint32_t position,
                    mrw_error *error);

/* `flaw` is words that follow "it". */
void mrw_lister_skip(mrw_lister *lister, const char *name, const char *flaw);

/* The listing has one user. With a `refusal` it has no entries, and remembers why. */
mrw_listing *mrw_lister_finish(mrw_lister *lister, mrw_stamp stamp, const mrw_error *refusal,
                               mrw_error *error);

void mrw_lister_release(mrw_lister *lister);

#endif
