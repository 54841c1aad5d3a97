/* The safe replace: a file on the disk is either the old one or the whole new one. */
#ifndef MRW_IO_REPLACE_H
#define MRW_IO_REPLACE_H

#include "core/io/directory.h"
#include "core/io/disk.h"

/* A file that is about to be replaced, and the lock on its folder. Whoever opens it closes it.
 * Errors name neither it nor the path that led to it. */
typedef struct mrw_destination {
    char path[MRW_MAX_PATH]; /* with any link followed */
    intptr_t lock;
    bool is_watched, skips_flush;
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
bool mrw_destination_replace_in_pieces(const mrw_destination *target, mrw_next_piece next,
                                       void *user, mrw_error *error);

void mrw_destination_close(mrw_destination *target);

void mrw_disk_make_folders(char *path); /* those on the way to a file */

#endif
