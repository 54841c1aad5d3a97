/* An engine with no GL context, whose every function does nothing but the few that must. */
#ifndef TESTS_PROXY_FAKE_ENGINE_H
#define TESTS_PROXY_FAKE_ENGINE_H

#include "abi/client.h"

/* Longer than any of an engine's tables. */
typedef union fake_table {
    engine_function slots[160];
    engine_client_api client;
} fake_table;

extern fake_table fake_engine, fake_studio, fake_render, fake_triangles;

/* All that was printed since the reset. */
extern char fake_console[4096];

void fake_engine_reset(void);

#endif
