/* Which folders of an installation GoldSrc searches for a mod, and in what order. */
#ifndef MRW_GAME_FILES_SEARCH_PATH_H
#define MRW_GAME_FILES_SEARCH_PATH_H

#include "addons/game_files/archive.h"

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

#endif
