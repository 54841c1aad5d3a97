/* Paths, reading, and writing: never over a file that was read, and never in part. Failures are
 * reported, and the paths that are returned are kept. */
#ifndef MARROW_CLI_DISK_H
#define MARROW_CLI_DISK_H

#include "cli.h"

/* An absolute `path` stays as it is. The second puts it in the folder that `file` lies in. */
char *join_path(const char *folder, const char *path);
char *path_beside(const char *file, const char *path);

/* Such as ".mat", in place of the one that it has. */
char *with_ending(const char *path, const char *ending);

/* As much of a path as exists, respelled with the disk's letter case and slashes. */
char *find_on_disk(const char *path);

/* One of several outputs: "out.png" becomes "out_000.png" and on. If `count` is 1 it stays. */
const char *number_path(const char *path, uint32_t number, uint32_t count);

/* Creates the folder, and those on the way to it. */
bool make_folders(const char *path);

/* The whole of a file or a pipe and a terminator, for the caller to free; or NULL. `limit` is a
 * whole number of MiB. */
char *read_file(const char *path, size_t limit, size_t *size);

/* Fits mrw_file_observer. Every file that the program reads must pass through here. */
void note_input(void *unused, const char *path);

/* A file that is being put together in memory. Start it zeroed. */
typedef struct output {
    char *bytes;
    size_t size, capacity;
} output;

void append_bytes(output *file, const void *bytes, size_t size);
MRW_PRINTF(2) void append_text(output *file, const char *format, ...);

/* Refuses a path that leads to an input, by any name or link, or that no file can have.
 * NULL passes. */
bool check_output_path(const char *path);

/* Checks the path and replaces the file. NULL discards the output. */
bool finish_output(output *file, const char *path);

#endif
