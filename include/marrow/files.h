/* How Marrow reads files. The default reads a directory and ignores letter case; game.h reads a
 * whole game with its archives; a host with a file system of its own fills in this table.
 *
 * Threads: called on the thread that owns the renderer. A callback may call the renderer again,
 * for anything but mrw_renderer_destroy. */
#ifndef MARROW_FILES_H
#define MARROW_FILES_H

#include <marrow/base.h>

MRW_BEGIN_DECLARATIONS

/* What is wanted. All but `path` are hints, for files that have several candidates for a name. */
typedef struct mrw_file_request {
    const char *path;
    /* NULL, or the model whose textures or sequences the file holds, or whose skins it replaces. */
    const char *companion_of;
    bool is_image; /* the same name in another format would do */
} mrw_file_request;

typedef struct mrw_files {
    /* Returns any non-NULL handle and the file's size. On failure, returns NULL and fills `error`,
     * which is never NULL: its code starts as MRW_ERROR_NOT_FOUND, and its message is the cause
     * alone, to which Marrow adds the path. */
    void *(*open)(void *user, const mrw_file_request *request, uint64_t *size, mrw_error *error);
    /* Reads the next `size` bytes, all or nothing. It may put a cause in `error`. */
    bool (*read)(void *user, void *file, void *destination, size_t size, mrw_error *error);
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

/* Is told of each file on the disk that is read, by the path that the system knows it by. A tool
 * can then refuse to write over its own input. `read` must not call Marrow. */
typedef struct mrw_file_observer {
    void (*read)(void *user, const char *path);
    void *user;
} mrw_file_observer;

/* Writes a file on the disk, whole or not at all: a new one is written and flushed beside it, and
 * takes its place and its permissions in one step. A link is followed, and a pipe or a device is
 * simply written to. Its folder must exist. Any thread may call this. */
MRW_API bool mrw_replace_file(const char *path, const void *data, size_t size, mrw_error *error);

/* Gives the next piece of a file, which must last until the next call, or a size of 0 at the end.
 * It fails with the cause in errno. */
typedef bool (*mrw_next_piece)(void *user, const void **data, size_t *size);

/* The same, for a file that is too large to hold in memory. */
MRW_API bool mrw_replace_file_in_pieces(const char *path, mrw_next_piece next, void *user,
                                        mrw_error *error);

MRW_END_DECLARATIONS

#endif
