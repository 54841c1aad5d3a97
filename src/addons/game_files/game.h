/* A game's state, which its files share. game.c opens it and changes its settings, search_path.c
 * says which folders count, index.c what they hold, lookup.c which file a name means, and
 * file_access.c reads and saves that file. */
#ifndef MRW_GAME_FILES_GAME_H
#define MRW_GAME_FILES_GAME_H

#include "addons/game_files/archive.h"
#include "core/base/base.h"
#include "core/io/directory.h"

/* Which folders of an installation GoldSrc searches for a mod, and in what order. */

#define MRW_BASEMOD "basemod"
#define MRW_INSTALLATION_FOLDER "."
#define MRW_DOWNLOADS_SUFFIX "_downloads"

typedef enum mrw_folder_role {
    MRW_FOLDER_INACTIVE,
    MRW_FOLDER_PLAIN,
    MRW_FOLDER_DOWNLOADS,
    MRW_FOLDER_BASEMOD,
    MRW_FOLDER_MOD
} mrw_folder_role;

/* One folder of a search path. */
typedef struct mrw_search_folder {
    char name[MRW_NAME_SIZE];
    mrw_folder_role role;
} mrw_search_folder;

/* The folders that are searched, first to last, as a plain value. */
typedef struct mrw_search_path {
    /* Five for the mod, each fallback and the base game; and four that stand alone. */
    mrw_search_folder folders[5 * (MRW_LIMIT_FALLBACKS + 2) + 4];
    uint32_t count;
    char mod[MRW_NAME_SIZE]; /* the base game if there is none */
} mrw_search_path;

/* A fault in a liblist.gam is logged. Only memory can fail. */
bool mrw_search_path_build(mrw_search_path *search, const mrw_game *game, const char *mod,
                           mrw_error *error);

/* Its position, or `search->count` if it is not searched. */
uint32_t mrw_search_path_find(const mrw_search_path *search, const char *folder);

/* Whether any of the game's roots has it. */
bool mrw_is_installed(const mrw_game *game, const char *folder);

/* The index, and the cache that spares opening an archive again, also between runs. */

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

/* The game. */

/* An item of the core or the pure list, in that list's arena. */
typedef struct mrw_listed_archive {
    const char *given; /* "NAME" or "NAME:CHECKSUM" */
    const char *name;  /* normalized; empty if it is flawed */
    uint32_t checksum;
    bool has_checksum, was_found;
} mrw_listed_archive;

/* The core or the pure list. It is in one of the game's arenas. */
typedef struct mrw_archive_list {
    mrw_listed_archive *items;
    uint32_t count;
    bool is_exclusive;
} mrw_archive_list;

/* A candidate, with all that the rules ask of it. It points into the index. */
typedef struct mrw_match {
    mrw_candidate candidate;
    const mrw_place *place;
    const mrw_entry *entry;
    bool is_image, beside_its_model, is_own_document, in_map_archive, case_matches;
    int32_t format; /* more is better */
} mrw_match;

/* The last request and its matches, which it owns. A scan or a new setting empties it. */
typedef struct mrw_lookup {
    char name[MRW_NAME_SIZE];
    bool is_image;
    bool restyles;   /* it is a document, or would replace a model's skins */
    mrw_match model; /* that a document or a companion belongs to; its place may be NULL */
    /* The same, but a copy that is no download comes first, since an engine may draw that one. */
    mrw_match own_model;
    mrw_match *matches;
    uint32_t count, capacity;
} mrw_lookup;

/* The copy of the model that a document has to be allowed to restyle. */
static inline const mrw_match *mrw_restyled_model(const mrw_lookup *lookup, const mrw_match *match)
{
    return match->place->priority.downloaded ? &lookup->own_model : &lookup->model;
}

/* A path that `locate` gave out, and at which there was no file yet. It is in the game's arena. */
typedef struct mrw_pending_file {
    struct mrw_pending_file *next;
    uint32_t hash;
    const char *path;
} mrw_pending_file;

/* A slot for a file that is being read. The game owns it. */
typedef struct mrw_file_slot {
    bool is_open;
    uint64_t left; /* bytes */
    FILE *file;    /* a loose file or a .pak; NULL for an entry of `pk3` */

    /* The last .pk3 stays open after use, since opening it reads its whole directory. */
    mrw_pk3 *pk3;
    mrw_listing *listing; /* says which it is, across rescans */
    uint64_t last_use;
} mrw_file_slot;

/* An installation, its index and its settings. The host owns it. */
struct mrw_game {
    mrw_game_desc desc; /* `base`, `language` and `cache` are copies; its other strings are gone */
    mrw_arena strings, pure_strings; /* the second holds the pure list, which is replaced */
    mrw_names roots;                 /* the parent of the game's directory, then the others */

    mrw_search_path search;
    mrw_archive_list core, pure;
    char map[MRW_NAME_SIZE];      /* the name of its .bsp; may be empty */
    const mrw_place *map_archive; /* may be NULL */

    mrw_index index;
    mrw_lookup lookup;
    mrw_pending_file *pending;
    mrw_game_info info;

    mrw_directory disk;
    mrw_file_slot slots[MRW_LIMIT_OPEN_FILES];
    uint64_t pk3_uses;
};

/* Gives each place its priority. This is all that a change of mod has to redo. */
void mrw_rank_places(mrw_game *game);

/* Sets `map_archive`, and forgets the last request. */
void mrw_find_map_archive(mrw_game *game);

/* Finding nothing is no failure; a flawed name is. An error does not name the request. */
bool mrw_look_up(mrw_game *game, const mrw_file_request *request, bool is_sound, mrw_error *error);

/* NULL if there is no candidate, or all are blocked. */
const mrw_match *mrw_lookup_winner(const mrw_lookup *lookup, mrw_error *error);

/* Whether a file of the last request's name would win, if it were put loose in `folder`. */
bool mrw_would_win_in(const mrw_game *game, const char *folder);

void mrw_close_game_files(mrw_game *game);

#endif
