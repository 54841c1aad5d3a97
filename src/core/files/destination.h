/* A file on the disk that is about to be replaced. Errors name neither it nor the path that led to
 * it. */
#ifndef MRW_FILES_DESTINATION_H
#define MRW_FILES_DESTINATION_H

#include "core/files/directory.h"

typedef struct mrw_destination {
    char path[MRW_MAX_PATH]; /* with any link followed */
    intptr_t lock;
    bool is_watched;
    mrw_disk_status opened; /* as it was then, if it is watched */
} mrw_destination;

/* Finds where `files` keeps `path`, and makes the folders on the way. Until the target is closed,
 * other saves into that folder wait, so what is read meanwhile is what gets replaced. */
bool mrw_destination_open(mrw_destination *target, const mrw_files *files, const char *path,
                          mrw_error *error);

/* Writes a new file beside it, which takes its permissions, and then its place in one step. It
 * fails if another program has changed the file since it was opened. A failure leaves the folder as
 * it was. */
bool mrw_destination_replace(const mrw_destination *target, const void *data, size_t size,
                             mrw_error *error);

void mrw_destination_close(mrw_destination *target);

#endif
