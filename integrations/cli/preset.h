/* --preset: a scene as a player sees it once a server has bound a preset's materials. */
#ifndef MARROW_CLI_PRESET_H
#define MARROW_CLI_PRESET_H

#include "scene.h"

/* Gives the material "FILE.mat:NAME" to each entity that has its texture, in place of an earlier
 * one. Reports a failure, such as that none has. */
bool show_preset(scene *shown, const char *preset, mrw_renderer *renderer,
                 const game_options *game);

#endif
