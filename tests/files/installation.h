/* An installation in the current folder, and a game on it whose memory and log are watched. */
#ifndef TESTS_FILES_INSTALLATION_H
#define TESTS_FILES_INSTALLATION_H

#include "support/testing.h"

#include <archive_writer.h>

#define NAMES(...)                                                                                 \
    (mrw_names)                                                                                    \
    {                                                                                              \
        (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))                   \
    }

/* Makes a new, empty scratch folder the current one. */
void begin_installation(const char *suite);

/* Writes files, given between spaces as PLACE:NAME, such as "valve/pak0.pak:models/a.mdl". The
 * content of each is that same word. An archive is written anew, with its entries in this order. */
void install(const char *files);

/* A .pak or .pk3, by its ending. */
void install_archive(const char *path, const sample_entry *entries, size_t count);
void install_text(const char *path, const char *text);

/* The caller frees `data`. */
sample_buffer read_whole_file(const char *path);

typedef struct watched_game {
    mrw_game *game;
    mrw_files files;
    const mrw_game_info *info;
    char log[8192]; /* a line for each message */
    test_memory memory;
} watched_game;

extern watched_game watched;

/* The directory is "mod" unless one is given, and is made if it is missing. There is no cache
 * unless one is given. try_game leaves `failing_allocation` as it is, and may fail. */
mrw_game *open_game(mrw_game_desc desc);
mrw_game *try_game(mrw_game_desc desc);

/* Fails on a leak. */
void close_game(void);

/* The content, until the next call; or NULL, with the cause in test_error. */
const char *read_request(mrw_file_request request);
const char *read_name(const char *name);

/* The candidates as PLACE:NAME between spaces, a blocked one after a "!". Until the next call. */
const char *list_candidates(mrw_file_request request);

#endif
