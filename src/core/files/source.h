/* Reads whole files, from among those given in memory or else through the file interface. */
#ifndef MRW_FILES_SOURCE_H
#define MRW_FILES_SOURCE_H

#include "core/base/arena.h"

#include <marrow/files.h>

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

#endif
