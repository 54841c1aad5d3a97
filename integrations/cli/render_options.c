#include "render_options.h"

#include "animation.h"
#include "paths.h"
#include "view_model.h"

#include <string.h>

#define LARGEST_NUMBER 1e9 /* as in a scene file */

/* Each flag as it was typed, or NULL. */
typedef struct typed {
    const char *size, *frame, *body, *skin, *colors, *frames, *view, *background, *samples;
    const char *shading, *schedule, *filter, *mipmaps, *backend, *profile, *gl33, *stats;
    const char *time, *no_materials, *first_person, *fov, *mirrored;
    const char *fullbright, *two_sided, *no_cull;
    const char *show[MAX_LIST_VALUES + 1];
} typed;

static bool read_viewpoint(const typed *text, portrait *wanted)
{
    wanted->first_person = text->first_person != NULL;
    wanted->mirrored = text->mirrored != NULL;
    wanted->fov = VIEW_MODEL_FOV;
    if (text->first_person && text->view)
        return FAIL("--first-person and --view both place the camera; give one or the other");
    if (text->fov && !text->first_person)
        return FAIL("--fov is the player's field of view; add --first-person");
    return parse_view(text->view, wanted) && parse_number("fov", text->fov, 1, 179, &wanted->fov);
}

static bool read_portrait(const typed *text, render_options *options)
{
    portrait *wanted = &options->portrait;
    if (options->input_is_scene &&
        (wanted->sequence || wanted->weapon_path || text->frame || text->body || text->skin ||
         text->colors || text->frames || text->view || text->first_person || text->mirrored))
        return FAIL("--sequence, --frame, --body, --skin, --colors, --weapon, --view, "
                    "--first-person, --mirrored and --frames are for a model; a scene file sets "
                    "its own");
    uint32_t colors[2] = {0};
    wanted->model_path = options->input;
    wanted->shot_count = options->animates && !options->input_is_scene ? 0 : 1;
    bool valid =
        read_viewpoint(text, wanted) &&
        parse_number("frame", text->frame, -LARGEST_NUMBER, LARGEST_NUMBER, &wanted->frame) &&
        parse_whole_numbers("body", text->body, 0, 0, INT32_MAX, &wanted->body, 1) &&
        parse_whole_numbers("skin", text->skin, 0, 0, INT32_MAX, &wanted->skin, 1) &&
        parse_whole_numbers("colors", text->colors, ',', 0, 255, colors, 2) &&
        parse_whole_numbers("frames", text->frames, 0, 1, MAX_SHOTS, &wanted->shot_count, 1);
    wanted->colors = (mrw_team_colors){(uint8_t)colors[0], (uint8_t)colors[1]};
    return valid;
}

static bool read_canvas(const typed *text, render_options *options)
{
    options->overrides_time = text->time != NULL;
    options->overrides_background = text->background != NULL;
    options->transparent = text->background && strcasecmp(text->background, "none") == 0;
    return parse_number("time", text->time, 0, LARGEST_NUMBER, &options->time) &&
           parse_whole_numbers("size", text->size, 'x', 1, MAX_PICTURE_SIDE, options->size, 2) &&
           parse_whole_numbers("samples", text->samples, 0, 0, 64, &options->offscreen.samples,
                               1) &&
           (options->transparent ||
            parse_color("background", text->background, &options->background));
}

/* The names are in the order of their enums. */
static bool read_choices(const typed *text, render_options *options)
{
    static const char *const shadings[] = {"goldsrc", "xash3d", "svengine", NULL};
    static const char *const schedules[] = {"merged", "per-packet", "immediate", NULL};
    static const char *const filters[] = {"linear", "nearest", NULL};
    static const char *const mipmap_rules[] = {"none", "all", "by-flag", NULL};
    static const char *const profiles[] = {"any", "compatibility", "core", NULL};
    static const char *const parts[] = {"bones",     "hitboxes", "attachments", "normals",
                                        "wireframe", "bounds",   NULL};
    /* The benchmark spells it as an identifier. */
    bool underscored = text->schedule && strcmp(text->schedule, "per_packet") == 0;
    int shading = 0, schedule = 0, filter = 0, mipmaps = 0, backend = 0, profile = 0;
    for (const char *const *given = text->show; *given; given++) {
        if (!parse_set("show", *given, parts, &options->show))
            return false;
    }
    if (!parse_choice("shading", text->shading, shadings, &shading) ||
        !parse_choice("schedule", underscored ? "per-packet" : text->schedule, schedules,
                      &schedule) ||
        !parse_choice("filter", text->filter, filters, &filter) ||
        !parse_choice("mipmaps", text->mipmaps, mipmap_rules, &mipmaps) ||
        !parse_choice("backend", text->backend, backend_names, &backend) ||
        !parse_choice("profile", text->profile, profiles, &profile))
        return false;
    options->renderer = (mrw_renderer_desc){.shading = (mrw_shading)shading,
                                            .schedule = (mrw_schedule)schedule,
                                            .filter = (mrw_filter)filter,
                                            .mipmaps = (mrw_mipmaps)mipmaps};
    options->renderer.honored_flags = (text->fullbright ? MRW_TEXTURE_FULLBRIGHT : 0) |
                                      (text->two_sided ? MRW_TEXTURE_BOTH_SIDES : 0);
    options->culls_nothing = text->no_cull != NULL;
    options->offscreen = (mrw_offscreen_desc){.api = (mrw_offscreen_api)backend,
                                              .profile = (mrw_gl_profile)profile,
                                              .only_gl33 = text->gl33 != NULL};
    return true;
}

static bool read_options(const typed *text, render_options *options)
{
    options->animates = is_animation_path(options->output);
    options->input_is_scene = has_ending(options->input, ".json");
    options->prints_stats = text->stats != NULL;
    options->ignores_materials = text->no_materials != NULL;
    if (!options->output && !options->bones_output && !options->prints_stats)
        return FAIL("say where the picture goes, with -o OUT.png");
    if (options->ignores_materials && options->presets.names[0])
        return FAIL("--no-materials would hide --preset; give one or the other");
    if (options->output && options->bones_output &&
        strcmp(options->output, options->bones_output) == 0)
        return FAIL("-o and --bones both name %s; give each a file of its own", options->output);
    return read_choices(text, options) && read_canvas(text, options) &&
           read_portrait(text, options);
}

bool parse_render_options(render_options *options, int argc, char **argv, exit_status *status)
{
    typed text = {0};
    *options = (render_options){0};
    portrait *wanted = &options->portrait;
    const flag flags[] = {
        {"output", "OUT.png", "The picture; .gif and .webp are animated", &options->output, 'o'},
        {"size", "WxH", "In pixels; 512x512 for a model", &text.size, 0},
        {"background", "R,G,B|none", "A colour, or transparency", &text.background, 0},
        {"samples", "N", "Smooth the edges with MSAA, such as 4", &text.samples, 0},
        {"sequence", "NAME|N", "The model's animation", &wanted->sequence, 0},
        {"frame", "F", "A frame of it, which may be fractional", &text.frame, 0},
        {"body", "N", "The packed choice of submodels", &text.body, 0},
        {"skin", "N", "The skin family", &text.skin, 0},
        {"colors", "TOP,BOTTOM", "Team hues from 0 to 255", &text.colors, 0},
        {"weapon", "MODEL", "A p_ model for it to carry", &wanted->weapon_path, 0},
        PRESET_FLAG(&options->presets),
        {"view", "ROUND,ABOVE", "Where it is seen from, in degrees", &text.view, 0},
        {"first-person", NULL, "As the game shows a v_ model", &text.first_person, 0},
        {"fov", "DEGREES", "Its field of view, as in the game; 90 by default", &text.fov, 0},
        {"mirrored", NULL, "Swap left and right: the other hand", &text.mirrored, 0},
        {"frames", "N", "N pictures of --sequence, or else of a turntable", &text.frames, 0},
        {"show", "PART,PART...", "bones, hitboxes, attachments, normals, wireframe, bounds",
         text.show, 0},
        {"time", "SECONDS", "The clock of noise, glitch and glow shells", &text.time, 0},
        {"no-materials", NULL, "Give everything the stock look", &text.no_materials, 0},
        {"shading", "NAME", "goldsrc (default), xash3d or svengine", &text.shading, 0},
        {"fullbright", NULL, "Leave skins with that flag unlit, in any look", &text.fullbright, 0},
        {"two-sided", NULL, "Show both sides of skins with such a flag", &text.two_sided, 0},
        {"no-cull", NULL, "Show both sides of every triangle", &text.no_cull, 0},
        {"filter", "NAME", "linear (default) or nearest", &text.filter, 0},
        {"mipmaps", "NAME", "none (default), all or by-flag", &text.mipmaps, 0},
        {"schedule", "NAME", "merged (default), per-packet or immediate", &text.schedule, 0},
        {"backend", "NAME", BACKEND_HELP, &text.backend, 0},
        {"profile", "NAME", "compatibility or core; the default tries both", &text.profile, 0},
        {"gl33", NULL, "Use nothing newer than OpenGL 3.3", &text.gl33, 0},
        REPLACEMENTS_FLAG(&options->game),
        GAME_FLAGS(&options->game),
        {"bones", "OUT.json", "Write each entity's bone matrices", &options->bones_output, 0},
        {"stats", NULL, "Print the statistics as one JSON object", &text.stats, 0},
        {0},
    };
    const syntax verb = {"render MODEL|SCENE.json -o OUT.png [OPTION]...",
                         "Frames a model by itself, or draws a scene file.",
                         "render gign.mdl --weapon p_ak47.mdl --sequence ref_aim_ak47 -o gign.png",
                         flags,
                         &options->input,
                         1};
    return parse_arguments(&verb, argc, argv, status) && read_options(&text, options);
}
