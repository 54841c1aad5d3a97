/* The index of a game's files, and the cache that spares opening an archive again: in memory, and
 * in a file between runs. */
#ifndef MRW_GAME_FILES_INDEX_H
#define MRW_GAME_FILES_INDEX_H

#include "addons/game_files/search_path.h"

/* What the settings make of a place. In each number, more is better. */
typedef struct mrw_priority {
    mrw_folder_role role;
    mrw_block block;
    bool downloaded;
    bool keeps_own_documents; /* its loose files are the player's, though it is not a mod */
    int32_t search_order;
    int32_t core, pure; /* 0 if it is not on that list */
} mrw_priority;

/* An archive, or a folder of loose files. The index owns its strings and a reference to its
 * listing. */
typedef struct mrw_place {
    mrw_listing *listing;
    const char *text;     /* the listing's */
    uint32_t first_entry; /* the number that the index gives its first */
    mrw_place_kind kind;
    mrw_priority priority;
    uint32_t root;
    bool in_downloads;   /* the folder "downloads" of a mod */
    const char *path;    /* on the disk */
    const char *label;   /* the end of `path`, from the installation on */
    const char *folder;  /* the first step of `label` */
    const char *archive; /* the last step of `label`; "" for loose files */
} mrw_place;

static inline bool mrw_is_packed(const mrw_place *place)
{
    return place->kind == MRW_PLACE_PAK || place->kind == MRW_PLACE_PK3;
}

/* An entry's link in its bucket's chain. It repeats part of the entry, since in a large game each
 * other line of memory is a cache miss. */
typedef struct mrw_link {
    uint32_t next, hash, name, place;
} mrw_link;

/* Archives' listings, sorted by path. The index owns it. */
typedef struct mrw_index_cache {
    const mrw_allocator *allocator;
    mrw_listing **listings; /* it holds a reference to each */
    uint32_t count, capacity;
    bool is_stale; /* its file has something else */
} mrw_index_cache;

/* Every file of every place, in one hash table that knows nothing of rank. The game owns it. */
typedef struct mrw_index {
    mrw_arena arena; /* the places' strings, and the buckets */
    mrw_place *places;
    uint32_t place_count, place_capacity, entry_count;
    uint32_t *buckets, bucket_mask;
    mrw_link *links;       /* by an entry's number, which starts at 1, so that 0 ends a chain */
    mrw_index_cache cache; /* every archive, unless it has a fault that may pass */
} mrw_index;

/* Replaces the game's index with one of what is on the disk now. What cannot be read is logged and
 * skipped. Only memory can fail, and then nothing changes. */
bool mrw_scan_installation(mrw_game *game, const mrw_search_path *search, mrw_error *error);

void mrw_index_release(mrw_index *index);

/* Fails for a changed archive, in which an entry's position would lead to another file's bytes. */
FILE *mrw_open_indexed_archive(const mrw_place *place, mrw_error *error);

/* Whether the archive has a checksum. A .pak is read for it the first time. */
bool mrw_obtain_checksum(mrw_index *index, const mrw_place *place);

/* Adds what is sound, up to the first damage, and sorts. False if there was any, or another
 * version, or too little memory; true if there is no file. */
bool mrw_index_cache_read(mrw_index_cache *cache, const char *path);

/* On failure the old file stays. */
bool mrw_index_cache_write(const mrw_index_cache *cache, const char *path, mrw_error *error);

void mrw_index_cache_release(mrw_index_cache *cache);

#endif
