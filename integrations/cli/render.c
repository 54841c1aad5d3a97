/* `marrow render`: its arguments, and the pictures of a scene file or of one model. */
#include "animation.h"
#include "paths.h"
#include "portrait.h"
#include "preset.h"
#include "view_model.h"

#include <stdlib.h>
#include <string.h>

/* The parsed arguments. The strings are argv's. */
typedef struct render_options {
    const char *input;
    bool input_is_scene;
    const char *output, *bones_output; /* each may be NULL */
    game_options game;
    const char *presets[MAX_LIST_VALUES + 1];
    bool animates, prints_stats, ignores_materials, culls_nothing;

    uint32_t size[2]; /* zeros keep the scene's */
    bool overrides_background, transparent;
    mrw_rgb background;
    bool overrides_time;
    float time;
    uint32_t show;

    portrait portrait;
    mrw_renderer_desc renderer;
    mrw_offscreen_desc offscreen;
} render_options;

/* Each flag as it was typed, or NULL. */
typedef struct typed {
    const char *size, *frame, *body, *skin, *colors, *frames, *view, *background, *samples;
    const char *shading, *schedule, *filter, *mipmaps, *backend, *profile, *gl33, *stats;
    const char *time, *no_materials, *first_person, *fov, *mirrored, *show;
    const char *fullbright, *two_sided, *no_cull;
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
    return parse_view(text->view, wanted) && parse_number("fov", text->fov, &wanted->fov) &&
           ((wanted->fov >= 1 && wanted->fov <= 179) ||
            FAIL("--fov is \"%s\"; it takes degrees from 1 to 179", text->fov));
}

static bool read_portrait(const typed *text, render_options *options)
{
    portrait *wanted = &options->portrait;
    if (options->input_is_scene &&
        (wanted->sequence || wanted->weapon_path || text->frame || text->body || text->skin ||
         text->colors || text->frames || text->view || options->presets[0] || text->first_person ||
         text->mirrored))
        return FAIL("--sequence, --frame, --body, --skin, --colors, --weapon, --preset, --view, "
                    "--first-person, --mirrored and --frames are for a model; a scene file sets "
                    "its own");
    uint32_t colors[2] = {0};
    wanted->model_path = options->input;
    wanted->shot_count = options->animates && !options->input_is_scene ? 0 : 1;
    bool valid =
        read_viewpoint(text, wanted) && parse_number("frame", text->frame, &wanted->frame) &&
        parse_whole_numbers("body", text->body, 0, 0, INT32_MAX, &wanted->body, 1) &&
        parse_whole_numbers("skin", text->skin, 0, 0, INT32_MAX, &wanted->skin, 1) &&
        parse_whole_numbers("colors", text->colors, ',', 0, 255, colors, 2) &&
        parse_whole_numbers("frames", text->frames, 0, 1, MAX_SHOTS, &wanted->shot_count, 1);
    wanted->colors = (mrw_team_colors){(uint8_t)colors[0], (uint8_t)colors[1]};
    return valid;
}

static bool read_canvas(const typed *text, render_options *options)
{
    uint32_t color[3] = {0};
    options->overrides_background = text->background != NULL;
    options->transparent = text->background && strcasecmp(text->background, "none") == 0;
    bool valid =
        parse_whole_numbers("size", text->size, 'x', 1, MAX_PICTURE_SIDE, options->size, 2) &&
        parse_whole_numbers("samples", text->samples, 0, 0, 64, &options->offscreen.samples, 1) &&
        (options->transparent ||
         parse_whole_numbers("background", text->background, ',', 0, 255, color, 3));
    options->background = (mrw_rgb){(uint8_t)color[0], (uint8_t)color[1], (uint8_t)color[2]};
    return valid;
}

static bool read_time(const typed *text, render_options *options)
{
    options->overrides_time = text->time != NULL;
    return parse_number("time", text->time, &options->time) &&
           (options->time >= 0 || FAIL("--time is \"%s\"; it cannot be negative", text->time));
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
    if (!parse_set("show", text->show, parts, &options->show) ||
        !parse_choice("shading", text->shading, shadings, &shading) ||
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
    const char *extension = strrchr(options->input, '.');
    options->animates = is_animation_path(options->output);
    options->input_is_scene = extension && strcasecmp(extension, ".json") == 0;
    options->prints_stats = text->stats != NULL;
    options->ignores_materials = text->no_materials != NULL;
    if (!options->output && !options->bones_output && !options->prints_stats)
        return FAIL("say where the picture goes, with -o OUT.png");
    if (options->ignores_materials && options->presets[0])
        return FAIL("--no-materials would hide --preset; give one or the other");
    if (options->output && options->bones_output &&
        strcmp(options->output, options->bones_output) == 0)
        return FAIL("-o and --bones both name %s; give each a file of its own", options->output);
    return read_choices(text, options) && read_canvas(text, options) && read_time(text, options) &&
           read_portrait(text, options);
}

/* False if the verb is to end at once, with `*status`. */
static bool parse_render_options(render_options *options, int argc, char **argv,
                                 exit_status *status)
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
        {"preset", "FILE.mat:NAME...", "Show a server's material, as players see it",
         options->presets, 0},
        {"view", "ROUND,ABOVE", "Where it is seen from, in degrees", &text.view, 0},
        {"first-person", NULL, "As the game shows a v_ model", &text.first_person, 0},
        {"fov", "DEGREES", "Its field of view, as in the game; 90 by default", &text.fov, 0},
        {"mirrored", NULL, "Swap left and right: the other hand", &text.mirrored, 0},
        {"frames", "N", "N pictures of --sequence, or else of a turntable", &text.frames, 0},
        {"show", "PART,PART", "bones, hitboxes, attachments, normals, wireframe, bounds",
         &text.show, 0},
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
    if (!parse_arguments(&verb, argc, argv, status))
        return false;

    return read_options(&text, options);
}

/* One run of the verb: its options, and all that it has opened. */
typedef struct job {
    render_options options;
    scene shown;
    mrw_renderer *renderer;
    mrw_offscreen *offscreen;
    float start_time;
    double shot_seconds;
} job;

static void print_stats(const mrw_renderer *renderer, const mrw_offscreen *offscreen)
{
    const mrw_stats *stats = mrw_get_stats(renderer);
    const struct {
        const char *key;
        uint64_t value;
    } totals[] = {
        {"packets", stats->packets},
        {"draw_calls", stats->draw_calls},
        {"meshes", stats->meshes},
        {"runs", stats->runs},
        {"unmerged_runs", stats->unmerged_runs},
        {"single_groups", stats->single_groups},
        {"multi_groups", stats->multi_groups},
        {"instanced_draws", stats->instanced_draws},
        {"instances", stats->instances},
        {"triangles_selected", stats->triangles_selected},
        {"triangles_submitted", stats->triangles_submitted},
        {"bytes_uploaded", stats->bytes_uploaded},
        {"gpu_bytes", mrw_get_gpu_bytes(renderer)},
    };
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "renderer", mrw_offscreen_get_renderer_name(offscreen));
    for (size_t i = 0; i < sizeof totals / sizeof *totals; i++)
        cJSON_AddNumberToObject(root, totals[i].key, (double)totals[i].value);

    cJSON *reasons = cJSON_AddObjectToObject(root, "batch_ends");
    for (mrw_batch_end end = 0; mrw_batch_end_name(end); end++)
        cJSON_AddNumberToObject(reasons, mrw_batch_end_name(end), (double)stats->batch_ends[end]);
    reasons = cJSON_AddObjectToObject(root, "rigid_fallbacks");
    for (mrw_rigid_fallback cause = 0; mrw_rigid_fallback_name(cause); cause++)
        cJSON_AddNumberToObject(reasons, mrw_rigid_fallback_name(cause),
                                (double)stats->rigid_fallbacks[cause]);
    print_json(root);
}

/* All that can be wrong with the input shows here, before GL is started. */
static bool load(job *work)
{
    render_options *options = &work->options;
    scene *shown = &work->shown;
    if (!options->input_is_scene)
        set_up_portrait(shown, &options->portrait);
    else if (!read_scene_file(shown, options->input))
        return false;
    if (options->size[0])
        memcpy(shown->size, options->size, sizeof shown->size);
    if (options->overrides_background) {
        shown->background = options->background;
        shown->transparent = options->transparent;
    }

    for (uint32_t i = 0; options->culls_nothing && i < shown->entity_count; i++)
        shown->entities[i].draw.culling = MRW_CULL_NONE;
    if (options->overrides_time)
        shown->pass.time = options->time;
    shown->show = options->show;
    work->start_time = shown->pass.time;
    work->shot_seconds = 1.0 / 30;

    options->renderer.gamma = shown->gamma;
    options->renderer.honored_flags |= shown->honored_flags;
    options->renderer.placeholder_skins = true;
    work->renderer = create_game_renderer(&options->game, options->renderer);
    if (!work->renderer || !load_scene_models(shown, work->renderer, &options->game))
        return false;
    mrw_set_materials_enabled(work->renderer, !options->ignores_materials);
    for (const char **preset = options->presets; *preset; preset++) {
        if (!show_preset(shown, *preset, work->renderer, &options->game))
            return false;
    }
    /* A player sees a preset on a server, where materials are guarded. */
    mrw_set_connected(work->renderer, options->presets[0] != NULL);
    if (options->input_is_scene)
        return pose_scene(shown, work->renderer);
    if (!prepare_portrait(shown, &options->portrait, work->renderer))
        return false;
    if (options->animates)
        work->shot_seconds = time_shots(shown, &options->portrait, work->renderer);
    return pose_shot(shown, &options->portrait, 0, work->renderer);
}

/* Fits animation.draw. With a NULL image it only draws. */
static bool draw_shot(void *user, uint32_t shot, picture *image)
{
    job *work = user;
    const render_options *options = &work->options;
    if (shot == 0)
        mrw_reset_stats(work->renderer);
    if (image && options->portrait.shot_count > 1)
        show_progress(shot, options->portrait.shot_count, options->output);
    work->shown.pass.time = work->start_time + (float)(shot * work->shot_seconds);
    bool drawn = (options->input_is_scene ||
                  pose_shot(&work->shown, &options->portrait, shot, work->renderer)) &&
                 draw_scene(&work->shown, work->renderer, work->offscreen);
    if (drawn && image)
        mrw_offscreen_read(work->offscreen, image->pixels);
    return drawn;
}

static animation describe_animation(job *work)
{
    return (animation){.path = work->options.output,
                       .width = work->shown.size[0],
                       .height = work->shown.size[1],
                       .frame_count = work->options.portrait.shot_count,
                       .frame_seconds = work->shot_seconds,
                       .transparent = work->shown.transparent,
                       .background = work->shown.background,
                       .draw = draw_shot,
                       .user = work};
}

static bool check_output(const job *work, const char *path, bool *knows_materials)
{
    if (path && !*knows_materials && path_exists(path)) {
        read_scene_materials(&work->shown, work->renderer);
        *knows_materials = true;
    }
    return check_output_path(path);
}

/* All of them, before the first is written. */
static bool check_outputs(job *work)
{
    const render_options *options = &work->options;
    bool knows_materials = false,
         passed = check_output(work, options->bones_output, &knows_materials);
    if (options->animates) {
        animation wanted = describe_animation(work);
        return passed && check_output(work, wanted.path, &knows_materials) &&
               check_animation(&wanted);
    }
    for (uint32_t shot = 0; passed && options->output && shot < options->portrait.shot_count;
         shot++) {
        char *path = number_path(options->output, shot, options->portrait.shot_count);
        passed = check_output(work, path, &knows_materials);
        free(path);
    }
    return passed && check_picture_path(options->output, work->shown.transparent);
}

static bool save_shot(job *work, uint32_t shot)
{
    char *path = number_path(work->options.output, shot, work->options.portrait.shot_count);
    picture image = new_picture(work->shown.size[0], work->shown.size[1]);
    bool written =
        draw_shot(work, shot, &image) && write_picture(&image, work->shown.transparent, path);
    free(image.pixels);
    free(path);
    return written;
}

static bool draw_shots(job *work)
{
    if (work->options.animates) {
        animation wanted = describe_animation(work);
        return write_animation(&wanted);
    }
    bool done = true;
    for (uint32_t shot = 0; done && shot < work->options.portrait.shot_count; shot++)
        done = work->options.output ? save_shot(work, shot) : draw_shot(work, shot, NULL);
    return done;
}

static bool shoot(job *work)
{
    render_options *options = &work->options;
    options->offscreen.width = work->shown.size[0];
    options->offscreen.height = work->shown.size[1];
    if (!start_gl(work->renderer, &options->offscreen, &work->offscreen))
        return false;
    if ((!options->input_is_scene &&
         !frame_portrait(&work->shown, &options->portrait, work->renderer, work->offscreen)) ||
        !draw_shots(work))
        return false;
    clear_progress();
    if (options->prints_stats)
        print_stats(work->renderer, work->offscreen);
    return true;
}

exit_status run_render(int argc, char **argv)
{
    job work = {0};
    exit_status status;
    if (!parse_render_options(&work.options, argc, argv, &status))
        return status;

    const render_options *options = &work.options;
    bool draws = options->output || options->prints_stats;
    output bones = {0};
    bool done = load(&work) && check_outputs(&work);
    if (done && options->bones_output)
        print_bones(&work.shown, &bones);
    done = done && (!draws || shoot(&work));
    /* Last, since drawing reads a scene's own images. */
    if (bones.bytes)
        done = finish_output(&bones, done ? options->bones_output : NULL);
    mrw_renderer_destroy(work.renderer);
    mrw_offscreen_destroy(work.offscreen);
    close_game(&work.options.game);
    free_scene(&work.shown);
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}
