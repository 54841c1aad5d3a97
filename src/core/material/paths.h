/* The rules for a path that a stranger's file or server names, and reading from the
 * game's folder. */
#ifndef MRW_MATERIAL_PATHS_H
#define MRW_MATERIAL_PATHS_H

#include "core/files/directory.h"
#include "core/files/source.h"

typedef enum mrw_path_kind {
    MRW_PATH_IMAGE,
    MRW_PATH_PRESET_IMAGE,
    MRW_PATH_PRESET,
    MRW_PATH_STRINGS
} mrw_path_kind;

/* The error quotes the path. */
bool mrw_check_game_path(const char *path, mrw_path_kind kind, mrw_error *error);

/* Where the game's files are. */
typedef struct mrw_game_files {
    const mrw_files *files;
    char *directory; /* goes before each path; may be NULL */
} mrw_game_files;

/* The path as the renderer's files take it. An error does not name it. */
bool mrw_join_game_path(const mrw_game_files *game, const char *path, char joined[MRW_MAX_PATH],
                        mrw_error *error);

/* The host's callbacks run, and may change `game`. An error does not name the path. */
bool mrw_read_game_file(const mrw_game_files *game, const char *path, size_t size_limit,
                        mrw_arena *arena, mrw_memory_file *file, mrw_error *error);

#endif
