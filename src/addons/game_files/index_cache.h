/* The listings of archives that need not be opened again: in memory, and in a file between runs. */
#ifndef MRW_GAME_FILES_INDEX_CACHE_H
#define MRW_GAME_FILES_INDEX_CACHE_H

#include "addons/game_files/listing.h"

typedef struct mrw_index_cache {
    const mrw_allocator *allocator;
    mrw_listing **listings; /* it is a user of each */
    uint32_t count, capacity;
} mrw_index_cache;

bool mrw_index_cache_add(mrw_index_cache *cache, mrw_listing *listing, mrw_error *error);

/* Needed between adding and finding. */
void mrw_index_cache_sort(mrw_index_cache *cache);

/* The listing of this archive as it is now, or NULL. */
mrw_listing *mrw_index_cache_find(const mrw_index_cache *cache, const char *path, mrw_stamp stamp);

/* Adds what is sound, up to the first damage, and sorts. False if there was any, or another
 * version, or too little memory; true if there is no file. */
bool mrw_index_cache_read(mrw_index_cache *cache, const char *path);

/* On failure the old file stays. */
bool mrw_index_cache_write(const mrw_index_cache *cache, const char *path, mrw_error *error);

void mrw_index_cache_release(mrw_index_cache *cache);

#endif
