/* A game's state, which its files share: game.c opens it and changes its settings, lookup.c says
 * which file a name means, and file_access.c reads and saves that file. */
#ifndef MRW_GAME_FILES_GAME_H
#define MRW_GAME_FILES_GAME_H

#include "addons/game_files/index.h"
#include "core/base/base.h"
#include "core/io/directory.h"

/* An item of the core or the pure list, which owns it. */
typedef struct mrw_listed_archive {
    const char *given; /* "NAME" or "NAME:CHECKSUM" */
    const char *name;  /* normalized; empty if it is flawed */
    uint32_t checksum;
    bool has_checksum, was_found;
} mrw_listed_archive;

/* The core or the pure list. The game owns it. */
typedef struct mrw_archive_list {
    mrw_arena arena;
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
    mrw_match *matches;
    uint32_t count, capacity;
} mrw_lookup;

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
    mrw_arena strings;
    mrw_names roots; /* the parent of the game's directory, then the others */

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
