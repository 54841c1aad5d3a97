#pragma once

#include "engine.h"

#include <marrow/goldsrc.h>

/* Puts the plugin's hooks into the table of the game's client. `gl` says how to reach GL: a game
 * gives the driver, and a test gives the mock. */
void hook_client(Client &table, const mrw_interceptor_desc &gl);
