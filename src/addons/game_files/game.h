/* A game owns the pieces of this folder, and the public calls join them. */
#ifndef MRW_GAME_FILES_GAME_H
#define MRW_GAME_FILES_GAME_H

#include "addons/game_files/index_cache.h"
#include "addons/game_files/lookup.h"
#include "addons/game_files/open_files.h"
#include "addons/game_files/standing.h"

/* A path that `locate` gave out, and at which there was no file yet. */
typedef struct mrw_awaited_file {
    struct mrw_awaited_file *next;
    uint32_t hash;
    const char *path;
} mrw_awaited_file;

struct mrw_game {
    mrw_installation installation;
    mrw_arena strings, pure_strings;
    const char *cache_path; /* NULL if there is none */
    mrw_precedence precedence;
    char map[MRW_NAME_SIZE]; /* the name of its .bsp; may be empty */

    mrw_index index;
    mrw_index_cache known;
    mrw_lookup lookup;
    mrw_open_files open;
    mrw_awaited_file *awaited;
    mrw_game_info info;
};

/* mrw_look_up, after a rescan if a file of that name has been saved since the last. */
bool mrw_game_look_up(mrw_game *game, const mrw_file_request *request, mrw_error *error);

#endif
