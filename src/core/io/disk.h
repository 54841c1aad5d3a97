/* What finding files needs of the system. */
#ifndef MRW_IO_DISK_H
#define MRW_IO_DISK_H

#include "core/base/memory.h"

#include <stdio.h>

#define MRW_MAX_PATH 4096

typedef enum mrw_disk_kind {
    MRW_DISK_OTHER, /* nothing, a broken link, a pipe or a device */
    MRW_DISK_FILE,
    MRW_DISK_FOLDER
} mrw_disk_kind;

/* A file with the same stamp is taken to have the same content. */
typedef struct mrw_stamp {
    uint64_t size, modified;
} mrw_stamp;

/* What the system says of a path. It is a plain value. */
typedef struct mrw_disk_status {
    mrw_disk_kind kind;
    mrw_stamp stamp;
    uint64_t device, inode; /* zeros where the system has none */
} mrw_disk_status;

/* One name of a folder's listing, in the caller's arena. */
typedef struct mrw_disk_item {
    const struct mrw_disk_item *next;
    const char *name;
    mrw_disk_kind kind;
} mrw_disk_item;

/* This and the next follow links. */
mrw_disk_status mrw_disk_examine(const char *path);

/* In no order, and without names that start with a dot. The folder is closed again on return. */
bool mrw_disk_list(const char *folder, mrw_arena *arena, const mrw_disk_item **first,
                   mrw_error *error);

/* "folder/name", or `name` alone if `folder` is empty. `path` may be `folder`. */
bool mrw_join_path(char path[MRW_MAX_PATH], const char *folder, const char *name, mrw_error *error);

bool mrw_disk_resolve(const char *path, char absolute[MRW_MAX_PATH]);

/* Of the user's caches. */
bool mrw_disk_cache_folder(char path[MRW_MAX_PATH]);

#endif
