/* What replacing a file needs of the system. Those that take no error leave the cause in errno. */
#ifndef MRW_FILES_DISK_WRITING_H
#define MRW_FILES_DISK_WRITING_H

#include "core/files/disk.h"

#define MRW_DISK_LOCK_SECONDS 5

/* Failures are left for the file's creation to report. */
void mrw_disk_make_folder(const char *path);
void mrw_disk_make_folders(char *path); /* those on the way to a file */

/* Makes `path` that of the file itself, if it is a link's. */
bool mrw_disk_follow_link(char path[MRW_MAX_PATH], mrw_error *error);

/* False if another kept the lock for too long. Where nothing can be locked, it succeeds. */
bool mrw_disk_lock(const char *folder, intptr_t *lock);
void mrw_disk_unlock(intptr_t lock);

/* Also false if there is no such file. */
bool mrw_disk_is_read_only(const char *path);

/* A descriptor, or -1. The file must be new, and is given the permissions of `model` if that
 * exists. */
int mrw_disk_create(const char *path, const char *model);

bool mrw_disk_write(int file, const char *bytes, size_t size);
bool mrw_disk_flush(int file);
bool mrw_disk_close(int file);

/* Over any file of the new name, in one step. */
bool mrw_disk_rename(const char *from, const char *to);

#endif
