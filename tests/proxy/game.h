/* A game's folder with a proxy installed in it, and the engine's way of loading that. Modules are
 * named without their suffix, and lie in the working folder. */
#ifndef TESTS_PROXY_GAME_H
#define TESTS_PROXY_GAME_H

#include "calls.h"

#ifdef _WIN32
#define MODULE_SUFFIX ".dll"
#define GAME_FOLDER "cl_dlls\\"
#else
#define MODULE_SUFFIX ".so"
#define GAME_FOLDER "cl_dlls/"
#endif

/* Installs `proxy` as the client and `real_client` (or nothing, for NULL) as client_orig, resets
 * the fake engine and the journal, and loads the proxy. */
void game_start(const char *proxy, const char *real_client);
void game_stop(void);

/* Sets MARROW_REAL_CLIENT. The empty string stands for unset. */
void game_name_real_client(const char *path);

/* An export of the proxy, or NULL. */
engine_function game_find(const char *name);

/* Calls the export of that name. */
call_outcome game_call(entry_point entry);

#endif
