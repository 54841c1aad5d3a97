/* What `marrow install` and `marrow uninstall` are made of. Failures are reported.
 *
 * Each step is one rename, and leaves a game that starts. What to do is decided from the files'
 * contents, so a run can follow one that was killed, or an update of the game. */
#ifndef MARROW_CLI_INSTALL_H
#define MARROW_CLI_INSTALL_H

#include "paths.h"

/* One run of either verb: its options, and how far it has come. */
typedef struct installation {
    const char *game;
    const char *plugin; /* NULL for the one that came with this program */
    bool removes;
    uint32_t done;      /* how many plugins it has dealt with */
    bool uses_metahook; /* for the Windows client, which then gets no proxy */
    bool metahook_is_ready;
} installation;

/* The two ways into a game. They are given the mod's `cl_dlls`, and its `metahook`. */
bool update_proxies(installation *work, const char *folder);
bool update_metahook(installation *work, const char *folder);

typedef enum binary_kind {
    BINARY_MISSING,
    BINARY_FOREIGN, /* such as the game's client */
    BINARY_PROXY,
    BINARY_METAHOOK_PLUGIN, /* Marrow.dll */
    BINARY_METAHOOK_ALIAS,  /* the StandaloneView.dll that goes with it */
    BINARY_OTHER_PROXY      /* it loads a client_orig too */
} binary_kind;

typedef enum binary_target {
    TARGET_UNKNOWN,
    TARGET_LINUX64,
    TARGET_LINUX32,
    TARGET_WINDOWS32
} binary_target;

/* A file that may be a library, and what its bytes say it is. The owner frees `bytes`. */
typedef struct binary {
    char path[PATH_SIZE];
    binary_kind kind;
    binary_target target;
    char *bytes;
    size_t size;
} binary;

/* "folder/name", in the letter case that the disk has for each. */
void find_in(char path[PATH_SIZE], const char *folder, const char *name);

/* Finds it so, in place of what `file` held. A missing one is no failure. */
bool read_binary(binary *file, const char *folder, const char *name);

bool mentions(const binary *file, const char *text);
bool has_same_bytes(const binary *first, const binary *second);

/* The one that --plugin names, or else one called `name` that lies where building or installing
 * Marrow puts it. Reports nothing if there is none of that kind and target. */
bool find_plugin(binary *plugin, const installation *work, const char *name, binary_kind kind,
                 binary_target target);

bool write_file(const char *path, const char *bytes, size_t size);
bool move_file(const char *from, const char *to);
bool erase_file(const char *path); /* a missing one is no failure */

#endif
