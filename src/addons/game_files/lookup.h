/* Which of a game's files a name means. */
#ifndef MRW_GAME_FILES_LOOKUP_H
#define MRW_GAME_FILES_LOOKUP_H

#include "addons/game_files/index.h"

/* The settings that decide which place comes first. The game owns it, and its lists. */
typedef struct mrw_precedence {
    mrw_search_path search;
    const char *base;
    mrw_names core, pure;
    bool pure_is_exclusive;
    mrw_inactive_mods inactive_mods;
} mrw_precedence;

/* An item of the core or the pure list: "NAME" or "NAME:CHECKSUM". */
typedef struct mrw_listed_archive {
    char name[MRW_NAME_SIZE]; /* empty if it is flawed */
    bool has_checksum;
    uint32_t checksum;
} mrw_listed_archive;

/* Fails if what follows a colon is no checksum. */
bool mrw_read_listed_archive(const char *item, mrw_listed_archive *archive, mrw_error *error);

/* A checksum alone finds a .pk3. A .pak needs its name too, or every one would have to be read. */
bool mrw_is_listed_archive(const mrw_place *place, const mrw_listed_archive *archive);

void mrw_assign_priorities(mrw_place *places, uint32_t count, const mrw_precedence *precedence);

/* A candidate, with all that the rules ask of it. It points into the index. */
typedef struct mrw_match {
    mrw_candidate candidate;
    const mrw_place *place;
    const mrw_entry *entry;
    bool beside_its_model, is_own_document, in_map_archive, case_matches;
    int32_t format; /* more is better */
} mrw_match;

/* The last request and its matches, which it owns. A scan or a new setting empties it. */
typedef struct mrw_lookup {
    const mrw_index *index;
    const mrw_place *map_archive; /* may be NULL */

    /* Of the last request. */
    char name[MRW_NAME_SIZE];
    bool restyles;   /* it is a document, or would replace a model's skins */
    mrw_match model; /* that a document or a companion belongs to; its place may be NULL */
    mrw_match *matches;
    uint32_t count, capacity;
} mrw_lookup;

/* Finding nothing is no failure; a flawed name is. An error does not name the request. */
bool mrw_look_up(mrw_lookup *lookup, const mrw_file_request *request, bool is_sound,
                 mrw_error *error);

/* NULL if there is no candidate, or all are blocked. */
const mrw_match *mrw_lookup_winner(const mrw_lookup *lookup, mrw_error *error);

/* Whether a file of the last request's name would win, if it were put in `place`. */
bool mrw_lookup_would_win(const mrw_lookup *lookup, const mrw_place *place);

/* Finds `map_archive`, and forgets the last request. `map` may be empty. It cannot fail. */
void mrw_lookup_set_map(mrw_lookup *lookup, const char *map);

#endif
