/* Writes the least that Xash3D and the Half-Life SDK need in order to run a map. */
#ifndef TESTS_ENGINE_GAME_H
#define TESTS_ENGINE_GAME_H

#include "support/testing.h"

#define GAME_FOLDER "valve"

/* Into GAME_FOLDER of the current folder. The generated models are models/player0.mdl and so on,
 * models/weapon0.mdl and so on, and the props and scenery under their own names. The folders of
 * real models are linked into models/ if MARROW_TEST_DATA is set. */
void game_write(const char *engine_folder);

/* Writes a file below GAME_FOLDER. */
void game_write_text(const char *name, const char *text);

/* Links what a glob pattern matches below `folder`. The test fails if there is nothing. */
void game_link_files(const char *folder, const char *pattern, const char *into);

/* Puts tests/plugin/server.c in front of the game's server library, which adds its commands. */
void game_install_material_server(void);

/* Has the engine load this Metamod, which loads the game's server library. */
void game_install_metamod(const char *library);

/* Writes maps/NAME.bsp, with a place for the player to start and `entities` besides. */
void game_write_map(const char *name, const char *entities);

#endif
