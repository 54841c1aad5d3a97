/* The default files: a directory, with names matched ignoring case and either kind of slash. */
#ifndef MRW_FILES_DIRECTORY_H
#define MRW_FILES_DIRECTORY_H

#include "core/files/disk.h"

#include <marrow/files.h>

/* `root` must outlive the result. If it is NULL, paths are taken as the system takes them. */
mrw_files mrw_directory_files(char *root);

/* What those files open. An error does not name the path. */
FILE *mrw_directory_open(const char *root, const char *path, uint64_t *size, mrw_error *error);

/* Respells as much of the path as exists, the way that the disk has it. Fails if that could be
 * done in two ways. */
bool mrw_match_case(char *path, mrw_error *error);

#endif
