/* From a request to its candidates, best first. */
#ifndef MRW_GAME_FILES_LOOKUP_H
#define MRW_GAME_FILES_LOOKUP_H

#include "addons/game_files/ranking.h"

typedef struct mrw_lookup {
    const mrw_index *index;
    const mrw_place *map_archive; /* may be NULL */

    /* Of the last request. */
    char name[MRW_NAME_SIZE];
    mrw_contender model; /* that a document or a companion belongs to; its place may be NULL */
    mrw_contender *contenders;
    uint32_t count, capacity;
} mrw_lookup;

/* Finding nothing is no failure; a flawed name is. An error does not name the request. */
bool mrw_look_up(mrw_lookup *lookup, const mrw_file_request *request, mrw_error *error);

/* NULL if there is no candidate, or all are blocked. */
const mrw_contender *mrw_lookup_winner(const mrw_lookup *lookup, mrw_error *error);

/* Whether a file of the last request's name would win, if it were put in `place`. */
bool mrw_lookup_would_win(const mrw_lookup *lookup, const mrw_place *place);

/* Finds `map_archive`, and forgets the last request. `map` may be empty. It cannot fail. */
void mrw_lookup_set_map(mrw_lookup *lookup, const char *map);

#endif
