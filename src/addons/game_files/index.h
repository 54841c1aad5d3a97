/* Every file of every place, in one table that knows nothing of rank. */
#ifndef MRW_GAME_FILES_INDEX_H
#define MRW_GAME_FILES_INDEX_H

#include "addons/game_files/listing.h"
#include "addons/game_files/search_path.h"

/* What the settings make of a place. In each number, more is better. */
typedef struct mrw_standing {
    mrw_folder_role role;
    mrw_block block;
    bool downloaded;
    bool keeps_own_documents; /* its loose files are the player's, though it is not a mod */
    int32_t search_order;
    int32_t core, pure; /* 0 if it is not on that list */
} mrw_standing;

typedef struct mrw_place {
    mrw_listing *listing;
    const char *text;     /* the listing's */
    uint32_t first_entry; /* the number that the index gives its first */
    mrw_place_kind kind;
    mrw_standing standing;
    uint32_t root;
    bool in_downloads;   /* the folder "downloads" of a mod */
    const char *path;    /* on the disk */
    const char *label;   /* the end of `path`, from the installation on */
    const char *folder;  /* the first step of `label` */
    const char *archive; /* the last step of `label`; "" for loose files */
} mrw_place;

typedef struct mrw_index {
    mrw_arena arena; /* the places' strings */
    mrw_place *places;
    uint32_t place_count, place_capacity, entry_count;

    /* Entries of one bucket form a chain. Numbers start at 1, so that 0 ends it. */
    uint32_t *buckets, bucket_mask;
    struct mrw_link *links;
} mrw_index;

typedef struct mrw_hit {
    const mrw_place *place;
    const mrw_entry *entry;
    const char *name;
    uint32_t next; /* where the search goes on */
} mrw_hit;

/* Takes over the caller's use of the listing, even on failure. */
bool mrw_index_add(mrw_index *index, const mrw_place *place, mrw_error *error);

/* Needed between adding and searching. */
bool mrw_index_link(mrw_index *index, mrw_error *error);

/* Goes through the entries that have this hash. `hit` starts zeroed. */
bool mrw_index_next(const mrw_index *index, uint32_t hash, mrw_hit *hit);

void mrw_index_release(mrw_index *index);

#endif
