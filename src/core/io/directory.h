/* The default files: a directory, with names matched ignoring case and either kind of slash. */
#ifndef MRW_IO_DIRECTORY_H
#define MRW_IO_DIRECTORY_H

#include "core/io/disk.h"

#include <marrow/files.h>

/* A large folder's names, sorted. A directory keeps them until the folder's time of modification
 * changes. */
typedef struct mrw_folder_names {
    mrw_disk_status status;
    mrw_arena arena;
    const char **names;
    size_t count;
} mrw_folder_names;

#define MRW_KEPT_FOLDERS 8

/* The state behind the default files. Its owner frees the kept names with mrw_directory_forget. */
typedef struct mrw_directory {
    const char *root; /* NULL takes paths as the system does */
    mrw_file_observer observer;
    const mrw_allocator *allocator; /* NULL keeps no names */
    mrw_folder_names kept[MRW_KEPT_FOLDERS];
    uint32_t next_kept;
} mrw_directory;

/* `directory` must outlive the result. NULL is like a zeroed one, here and below. */
mrw_files mrw_directory_files(mrw_directory *directory);

/* What those files open. An error does not name the path. */
FILE *mrw_directory_open(mrw_directory *directory, const char *path, uint64_t *size,
                         mrw_error *error);

/* Respells as much of the path as exists, the way that the disk has it. Fails if that could be
 * done in two ways. The root plays no part. */
bool mrw_match_case(mrw_directory *directory, char *path, mrw_error *error);

void mrw_directory_forget(mrw_directory *directory);

static inline void mrw_observe_read(const mrw_file_observer *observer, const char *path)
{
    if (observer->read)
        observer->read(observer->user, path);
}

#endif
