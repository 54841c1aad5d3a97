/* Loads the game's own client library, and finds its functions. */
#ifndef MRW_CLIENT_REAL_CLIENT_H
#define MRW_CLIENT_REAL_CLIENT_H

#include "client/exports.h"
#include "client/platform.h"

/* More than any engine's or client's tables have, so that a newer client has room to write. */
#define REAL_CLIENT_SPARE_SLOTS 96

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are the parts of a declaration. */
#define REAL_CLIENT_MEMBER(kind, result, name, parameters, arguments) result(*name) parameters;

/* A function is NULL if the client lacks it, and all are if it did not load. */
typedef struct real_client {
    union {
        struct {
            CLIENT_EXPORTS(REAL_CLIENT_MEMBER)
        };
        engine_function functions[CLIENT_EXPORT_COUNT];
    };
    engine_function extensions[CLIENT_EXTENSION_COUNT];

    void *library;
    platform_failure failure; /* why there is no library */

    /* A secured client keeps pointers to these. */
    engine_function security_services[REAL_CLIENT_SPARE_SLOTS];
    engine_function security_hooks[REAL_CLIENT_SPARE_SLOTS];
} real_client;

/* `client` starts zeroed, and must not move. */
void real_client_load(real_client *client);

void real_client_unload(real_client *client);

#endif
