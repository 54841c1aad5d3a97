/* Files that commands write. A server can send commands too, so they stay in the game's folder. */
#ifndef MRW_CLIENT_OUTPUT_FILE_H
#define MRW_CLIENT_OUTPUT_FILE_H

#include "client/plugin.h"

#include <marrow/diagnostics.h>

/* One word that is a plain file name on every system. */
typedef struct output_name {
    char text[65];
} output_name;

/* Says what is wrong with `word`, and then leaves `name` alone. */
bool output_read_name(const client_plugin *plugin, const char *word, output_name *name);

typedef struct output_path {
    char text[1024]; /* empty if it would not fit */
} output_path;

/* In the game's folder. `folder` is empty, or ends in a slash. */
output_path output_make_path(const client_plugin *plugin, const char *folder, const char *name,
                             const char *suffix);

/* True if there is no such file, or it starts with `signature`. Otherwise it says that the file is
 * left alone. */
bool output_may_replace(const client_plugin *plugin, const output_path *path,
                        const char *signature);

typedef bool output_filler(const void *source, mrw_writer writer, mrw_error *error);

/* Writes the whole file, or says why not and leaves any earlier one as it was. */
bool output_write(const client_plugin *plugin, const output_path *path, output_filler *fill,
                  const void *source);

#endif
