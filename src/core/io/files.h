/* Reading whole files, and the rules for a path that a stranger's file or server names. */
#ifndef MRW_IO_FILES_H
#define MRW_IO_FILES_H

#include "core/base/memory.h"
#include "core/io/directory.h"

#include <marrow/files.h>

/* Where whole files come from: memory, or else the file interface. It borrows both. */
typedef struct mrw_source {
    const mrw_files *files;
    const mrw_memory_file *memory;
    size_t memory_count;
    size_t size_limit;        /* bytes that may still be read, over all files */
    bool resident;            /* `memory` is an engine's copy, and all that there is */
    bool companion_may_lack;  /* a model then gets a placeholder for its textures */
    const char *companion_of; /* this and the next are as in mrw_file_request */
    bool is_image;
} mrw_source;

/* The file's name and bytes are copied into `arena`. An error does not name the path. */
bool mrw_source_read(mrw_source *source, const char *path, mrw_arena *arena, mrw_memory_file *file,
                     mrw_error *error);

/* Whether it can be opened. `error` is not NULL. */
bool mrw_probe_file(const mrw_files *files, const mrw_file_request *request, mrw_error *error);

bool mrw_file_starts_with(const mrw_memory_file *file, const char *signature);

/* A terminated UTF-8 copy of a text in UTF-8 or UTF-16, without its byte-order mark. Zeros are left
 * out, so UTF-16 that has no mark reads as the ASCII that it holds. */
char *mrw_decode_text(const mrw_memory_file *file, mrw_arena *arena, mrw_error *error);

/* Paths that a stranger's file or server names */

#define MRW_LIMIT_PATH 128 /* bytes */

typedef enum mrw_path_kind {
    MRW_PATH_IMAGE,
    MRW_PATH_PRESET_IMAGE,
    MRW_PATH_SKIN, /* of a replacement skin */
    MRW_PATH_PRESET,
    MRW_PATH_STRINGS
} mrw_path_kind;

/* The error quotes the path. */
bool mrw_check_game_path(const char *path, mrw_path_kind kind, mrw_error *error);

/* Where the game's files are. It is part of mrw_materials, which owns `directory`. */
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

/* Whether the game has this image, and lets it restyle that model. Callbacks run, likewise. */
bool mrw_probe_game_image(const mrw_game_files *game, const char *path, const char *model,
                          mrw_error *error);

#endif
