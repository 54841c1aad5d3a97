/* A game's files while they are being read. Each holds at most one of the system's. */
#ifndef MRW_GAME_FILES_OPEN_FILES_H
#define MRW_GAME_FILES_OPEN_FILES_H

#include "addons/game_files/pk3.h"
#include "addons/game_files/ranking.h"
#include "core/io/directory.h"

/* A .pk3 stays open after use, since opening it reads its whole directory. */
typedef struct mrw_open_pk3 {
    mrw_pk3 *pk3;
    mrw_listing *listing; /* says which it is, across rescans */
    uint32_t readers;
    uint64_t last_use;
} mrw_open_pk3;

typedef struct mrw_open_file {
    FILE *file; /* a loose file or a .pak; or else the next two are set */
    mrw_open_pk3 *archive;
    mrw_pk3_stream *stream;
    uint64_t left; /* bytes */
} mrw_open_file;

typedef struct mrw_open_files {
    const mrw_allocator *allocator;
    mrw_directory disk;
    mrw_libzip *libzip;
    mrw_open_file files[MRW_LIMIT_OPEN_FILES];
    mrw_open_pk3 archives[MRW_LIMIT_OPEN_FILES];
    uint64_t uses;
} mrw_open_files;

/* Errors name the archive, and not the file. */
mrw_open_file *mrw_open_contender(mrw_open_files *open, const mrw_contender *contender,
                                  mrw_error *error);
mrw_open_file *mrw_open_disk_file(mrw_open_files *open, const char *path, mrw_error *error);
bool mrw_read_open_file(mrw_open_file *file, void *destination, size_t size, mrw_error *error);
void mrw_close_open_file(mrw_open_file *file);

/* Fails for a changed archive, in which an entry's position would lead to another file's bytes. */
FILE *mrw_open_unchanged(const mrw_place *place, mrw_error *error);

void mrw_open_files_release(mrw_open_files *open);

#endif
