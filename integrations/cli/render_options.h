/* The arguments of `marrow render`. */
#ifndef MARROW_CLI_RENDER_OPTIONS_H
#define MARROW_CLI_RENDER_OPTIONS_H

#include "portrait.h"
#include "preset.h"

/* The parsed arguments. The strings are argv's. */
typedef struct render_options {
    const char *input;
    bool input_is_scene;
    const char *output, *bones_output; /* each may be NULL */
    game_options game;
    preset_list presets;
    bool animates, prints_stats, ignores_materials, culls_nothing;

    uint32_t size[2]; /* zeros keep the scene's */
    bool overrides_background, transparent;
    mrw_rgb background;
    bool overrides_time;
    double time;
    uint32_t show;

    portrait portrait;
    mrw_renderer_desc renderer;
    mrw_offscreen_desc offscreen;
} render_options;

/* False if the verb is to end at once, with `*status`. */
bool parse_render_options(render_options *options, int argc, char **argv, exit_status *status);

#endif
