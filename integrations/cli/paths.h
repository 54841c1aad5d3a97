/* Names of files and folders. Each string that these return is the caller's to free. */
#ifndef MARROW_CLI_PATHS_H
#define MARROW_CLI_PATHS_H

#include "cli.h"
#include "folders.h"

/* As much of a path as exists, respelled with the disk's letter case and slashes. */
char *find_on_disk(const char *path);

/* One of several outputs: "out.png" becomes "out_000.png" and on. If `count` is 1 it stays. */
char *number_path(const char *path, uint32_t number, uint32_t count);

/* Creates the folder, and those on the way to it. Reports a failure. */
bool make_folders(const char *path, size_t length);

/* The whole of a file or a pipe, and a terminator. Reports a failure, and returns NULL. `limit` is
 * a whole number of MiB. */
char *read_file(const char *path, size_t limit, size_t *size);

#endif
