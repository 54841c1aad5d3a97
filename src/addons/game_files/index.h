/* The index of a game's files, the cache that keeps it between runs, and the scan that makes
 * both. */
#ifndef MRW_GAME_FILES_INDEX_H
#define MRW_GAME_FILES_INDEX_H

#include "addons/game_files/archive.h"
#include "addons/game_files/pk3.h"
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

/* Every file of every place, in one hash table that knows nothing of rank. The game owns it. */
typedef struct mrw_index {
    mrw_arena arena; /* the places' strings */
    mrw_place *places;
    uint32_t place_count, place_capacity, entry_count;

    /* Entries of one bucket form a chain. Numbers start at 1, so that 0 ends it. */
    uint32_t *buckets, bucket_mask;
    struct mrw_link *links;
} mrw_index;

/* An entry that a search has reached. It points into the index. */
typedef struct mrw_index_cursor {
    const mrw_place *place;
    const mrw_entry *entry;
    const char *name;
    uint32_t next; /* where the search goes on */
} mrw_index_cursor;

/* Goes through the entries that have this hash. `cursor` starts zeroed. */
bool mrw_index_next(const mrw_index *index, uint32_t hash, mrw_index_cursor *cursor);

void mrw_index_release(mrw_index *index);

/* The cache spares opening an archive again: in memory, and in a file between runs. */

/* Archives' listings, sorted by path. The game owns it. */
typedef struct mrw_index_cache {
    const mrw_allocator *allocator;
    mrw_listing **listings; /* it holds a reference to each */
    uint32_t count, capacity;
} mrw_index_cache;

/* Adds what is sound, up to the first damage, and sorts. False if there was any, or another
 * version, or too little memory; true if there is no file. */
bool mrw_index_cache_read(mrw_index_cache *cache, const char *path);

/* On failure the old file stays. */
bool mrw_index_cache_write(const mrw_index_cache *cache, const char *path, mrw_error *error);

void mrw_index_cache_release(mrw_index_cache *cache);

/* The scan, which finds an installation's places and lists each. */

/* What a scan borrows, and what it makes. */
typedef struct mrw_scan {
    const mrw_installation *installation;
    const mrw_search_path *search;
    const mrw_index_cache *old_cache;
    mrw_libzip **libzip;
    bool repeats_warnings; /* of the archives in the old cache */

    /* The results. The caller releases the first two, even after a failure. */
    mrw_index index;
    mrw_index_cache new_cache; /* every archive that is there now, unless its fault may pass */
    uint32_t archives, opened, reused;
} mrw_scan;

/* What cannot be read is logged and skipped. Only memory can fail. */
bool mrw_scan_installation(mrw_scan *scan, mrw_error *error);

#endif
