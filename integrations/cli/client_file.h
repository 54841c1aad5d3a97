/* Telling, by their contents, a game's client library from Marrow's plugin, and what each is built
 * for. */
#ifndef MARROW_CLI_CLIENT_FILE_H
#define MARROW_CLI_CLIENT_FILE_H

#include "cli.h"

typedef enum client_kind {
    CLIENT_MISSING,
    CLIENT_GAME,
    CLIENT_MARROW,
    CLIENT_OTHER_PROXY /* it loads a client_orig too */
} client_kind;

typedef enum client_build {
    BUILD_UNKNOWN,
    BUILD_LINUX64,
    BUILD_LINUX32,
    BUILD_WINDOWS32
} client_build;

/* The owner frees `bytes`. */
typedef struct client_file {
    client_kind kind;
    client_build build;
    char *bytes;
    size_t size;
} client_file;

/* Reports a failure, which a missing file is not. */
bool read_client_file(client_file *file, const char *path);

/* Such as "32-bit Linux". */
const char *build_name(client_build build);

/* The plugin for a build: `given` if that is not NULL, or else one that lies where building or
 * installing Marrow puts it. Reports nothing if there is none. */
bool find_plugin(client_file *plugin, client_build build, const char *given);

#endif
