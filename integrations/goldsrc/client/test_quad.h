/* r_test_quad: a square of four colours in a corner of the screen. It is a studio model and goes
 * the whole way from the reader to the shaders, so it shows whether Marrow can draw at all. */
#ifndef MRW_CLIENT_TEST_QUAD_H
#define MRW_CLIENT_TEST_QUAD_H

#include "client/plugin.h"

void test_quad_draw(client_plugin *plugin);

#endif
