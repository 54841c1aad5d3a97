/* How Marrow reads files. The default reads a directory and ignores letter case; a host with
 * archives or a file system of its own fills in this table instead.
 *
 * Threads: called on the thread that owns the renderer. A callback may call the renderer again,
 * for anything but mrw_renderer_destroy. */
#ifndef MARROW_FILES_H
#define MARROW_FILES_H

#include <marrow/base.h>

typedef struct mrw_files {
    /* Returns any non-NULL handle and the file's size. On failure, returns NULL and fills `error`,
     * which is never NULL: its code starts as MRW_ERROR_NOT_FOUND, and its message is the cause
     * alone, to which Marrow adds the path. */
    void *(*open)(void *user, const char *path, uint64_t *size, mrw_error *error);
    /* Reads the next `size` bytes, all or nothing. */
    bool (*read)(void *user, void *file, void *destination, size_t size);
    void (*close)(void *user, void *file);
    void *user;
    /* May be NULL, and then nothing can be saved. Writes, in at most `size` bytes, where on the
     * disk a file must be put so that `open` finds it under `path` from then on. Neither the file
     * nor its folder need exist. `error` is as for `open`. */
    bool (*locate)(void *user, const char *path, char *located, size_t size, mrw_error *error);
} mrw_files;

/* A file that is already in memory. */
typedef struct mrw_memory_file {
    const char *name;
    const void *data;
    size_t size; /* in bytes */
} mrw_memory_file;

#endif
