/* `marrow render`: the pictures of a scene file or of one model. */
#include "animation.h"
#include "portrait.h"
#include "preset.h"
#include "view_model.h"

#define LARGEST_NUMBER 1e9 /* as in a scene file */

/* One run of the verb. It owns the scene. */
typedef struct job {
    cli_host *host;
    const char *input, *output; /* the second may be NULL */
    bool is_scene_file, animates;
    portrait portrait;
    mrw_renderer_desc renderer;
    mrw_offscreen_desc offscreen;

    /* What takes the place of the scene's own, where the option was given. */
    uint32_t size[2];
    mrw_rgb background;
    bool transparent;
    float start_time;
    uint32_t show;

    scene shown;
    double shot_seconds;
    bool knows_materials; /* their files have been made inputs */
} job;

/* The names are in the order of their enums. */
static void read_choices(job *work)
{
    work->show = set_option(
        "show", NAMES("bones", "hitboxes", "attachments", "normals", "wireframe", "bounds"));
    mrw_renderer_desc *desc = &work->renderer;
    desc->shading = (mrw_shading)choice_option("shading", NAMES("goldsrc", "xash3d", "svengine"));
    /* The benchmark spells it as an identifier. */
    if (option("schedule") && strcmp(option("schedule"), "per_packet") == 0)
        desc->schedule = MRW_SCHEDULE_PER_PACKET;
    else
        desc->schedule =
            (mrw_schedule)choice_option("schedule", NAMES("merged", "per-packet", "immediate"));
    desc->filter = (mrw_filter)choice_option("filter", NAMES("linear", "nearest"));
    desc->mipmaps = (mrw_mipmaps)choice_option("mipmaps", NAMES("none", "all", "by-flag"));
    desc->honored_flags = (option("fullbright") ? MRW_TEXTURE_FULLBRIGHT : 0) |
                          (option("two-sided") ? MRW_TEXTURE_BOTH_SIDES : 0);
    work->offscreen.api = backend_option();
    work->offscreen.profile =
        (mrw_gl_profile)choice_option("profile", NAMES("any", "compatibility", "core"));
    work->offscreen.only_gl33 = option("gl33") != NULL;
}

static void read_canvas(job *work)
{
    work->start_time = (float)number_option("time", 0, LARGEST_NUMBER, 0);
    numbers_option("size", 'x', 1, MAX_PICTURE_SIDE, work->size, 2);
    work->offscreen.samples = whole_option("samples", 0, 64, 0);
    work->transparent = option("background") && strcasecmp(option("background"), "none") == 0;
    if (!work->transparent)
        work->background = color_option("background", work->background);
}

static void read_portrait(job *work)
{
    if (work->is_scene_file &&
        any_option(NAMES("sequence", "frame", "body", "skin", "colors", "weapon", "view",
                         "first-person", "mirrored", "frames")))
        die_of_usage("--sequence, --frame, --body, --skin, --colors, --weapon, --view, "
                     "--first-person, --mirrored and --frames are for a model; a scene file sets "
                     "its own");
    portrait *wanted = &work->portrait;
    *wanted = (portrait){.model_path = work->input,
                         .weapon_path = option("weapon"),
                         .sequence = option("sequence"),
                         .first_person = option("first-person") != NULL,
                         .mirrored = option("mirrored") != NULL};
    if (wanted->first_person && option("view"))
        die_of_usage("--first-person and --view both place the camera; give one or the other");
    if (option("fov") && !wanted->first_person)
        die_of_usage("--fov is the player's field of view; add --first-person");
    read_view_option(wanted);
    wanted->fov = number_option("fov", 1, 179, VIEW_MODEL_FOV);
    wanted->frame = number_option("frame", -LARGEST_NUMBER, LARGEST_NUMBER, 0);
    wanted->body = whole_option("body", 0, INT32_MAX, 0);
    wanted->skin = whole_option("skin", 0, INT32_MAX, 0);
    uint32_t colors[2] = {0};
    numbers_option("colors", ',', 0, 255, colors, 2);
    wanted->colors = (mrw_team_colors){(uint8_t)colors[0], (uint8_t)colors[1]};
    wanted->shot_count =
        whole_option("frames", 1, MAX_SHOTS, work->animates && !work->is_scene_file ? 0 : 1);
}

static void read_options(job *work)
{
    work->animates = is_animation_path(work->output);
    work->is_scene_file = has_ending(work->input, ".json");
    if (!any_option(NAMES("output", "bones", "stats")))
        die_of_usage("say where the picture goes, with -o OUT.png");
    check_preset_usage();
    if (work->output && option("bones") && strcmp(work->output, option("bones")) == 0)
        die_of_usage("-o and --bones both name %s; give each a file of its own", work->output);
    read_choices(work);
    read_canvas(work);
    read_portrait(work);
}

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

static void override_scene(job *work)
{
    scene *shown = &work->shown;
    if (option("size"))
        memcpy(shown->size, work->size, sizeof shown->size);
    if (option("background")) {
        shown->background = work->background;
        shown->transparent = work->transparent;
    }
    for (uint32_t i = 0; option("no-cull") && i < shown->entity_count; i++)
        shown->entities[i].draw.culling = MRW_CULL_NONE;
    if (!option("time"))
        work->start_time = shown->pass.time;
    shown->pass.time = work->start_time;
    shown->show = work->show;
}

/* All that can be wrong with the input shows here, before GL is started. */
static bool load(job *work)
{
    scene *shown = &work->shown;
    cli_host *host = work->host;
    if (!work->is_scene_file)
        set_up_portrait(shown, &work->portrait);
    else if (!read_scene_file(shown, work->input))
        return false;
    override_scene(work);

    work->renderer.gamma = shown->gamma;
    work->renderer.honored_flags |= shown->honored_flags;
    work->renderer.placeholder_skins = true;
    open_renderer(host, work->renderer);
    if (!load_scene_models(shown, host))
        return false;
    mrw_set_materials_enabled(host->renderer, !option("no-materials"));
    preset_list presets = {0};
    if (!give_presets(shown, &presets, host) || !check_presets_used(&presets))
        return false;
    if (work->is_scene_file)
        return pose_scene(shown, host->renderer);
    if (!prepare_portrait(shown, &work->portrait, host->renderer))
        return false;
    if (work->animates)
        work->shot_seconds = time_shots(&work->portrait);
    return pose_shot(shown, &work->portrait, 0, host->renderer);
}

/* Fits animation.draw. With a NULL image it only draws. */
static bool draw_shot(void *user, uint32_t shot, picture *image)
{
    job *work = user;
    const cli_host *host = work->host;
    if (shot == 0)
        mrw_reset_stats(host->renderer);
    if (image && work->portrait.shot_count > 1)
        show_progress(shot, work->portrait.shot_count, work->output);
    work->shown.pass.time = work->start_time + (float)(shot * work->shot_seconds);
    bool drawn =
        (work->is_scene_file || pose_shot(&work->shown, &work->portrait, shot, host->renderer)) &&
        draw_scene(&work->shown, host);
    if (drawn && image)
        mrw_offscreen_read(host->offscreen, image->pixels);
    return drawn;
}

static animation describe_animation(job *work)
{
    return (animation){.path = work->output,
                       .width = work->shown.size[0],
                       .height = work->shown.size[1],
                       .frame_count = work->portrait.shot_count,
                       .frame_seconds = work->shot_seconds,
                       .transparent = work->shown.transparent,
                       .background = work->shown.background,
                       .draw = draw_shot,
                       .user = work};
}

static bool check_output(job *work, const char *path)
{
    if (path && !work->knows_materials && path_exists(path)) {
        read_scene_materials(&work->shown, work->host->renderer);
        work->knows_materials = true;
    }
    return check_output_path(path);
}

/* All of them, before the first is written. */
static bool check_outputs(job *work)
{
    const uint32_t count = work->portrait.shot_count;
    bool passed = check_output(work, option("bones"));
    if (work->animates) {
        animation wanted = describe_animation(work);
        return passed && check_output(work, wanted.path) && check_animation(&wanted);
    }
    for (uint32_t shot = 0; passed && work->output && shot < count; shot++)
        passed = check_output(work, number_path(work->output, shot, count));
    return passed && check_picture_path(work->output, work->shown.transparent);
}

static bool save_shot(job *work, uint32_t shot)
{
    const char *path = number_path(work->output, shot, work->portrait.shot_count);
    picture image = new_picture(work->shown.size[0], work->shown.size[1]);
    bool written =
        draw_shot(work, shot, &image) && write_picture(&image, work->shown.transparent, path);
    free(image.pixels);
    return written;
}

static bool draw_shots(job *work)
{
    if (work->animates) {
        animation wanted = describe_animation(work);
        return write_animation(&wanted);
    }
    bool done = true;
    for (uint32_t shot = 0; done && shot < work->portrait.shot_count; shot++)
        done = work->output ? save_shot(work, shot) : draw_shot(work, shot, NULL);
    return done;
}

static bool shoot(job *work)
{
    cli_host *host = work->host;
    work->offscreen.width = work->shown.size[0];
    work->offscreen.height = work->shown.size[1];
    start_gl(host, &work->offscreen);
    if ((!work->is_scene_file && !frame_portrait(&work->shown, &work->portrait, host)) ||
        !draw_shots(work))
        return false;
    clear_progress();
    if (option("stats"))
        print_stats(host->renderer, host->offscreen);
    return true;
}

static bool run_render(cli_host *host, char **operands)
{
    job work = {
        .host = host, .input = operands[0], .output = option("output"), .shot_seconds = 1.0 / 30};
    read_options(&work);
    bool done = load(&work) && check_outputs(&work);
    output bones = {0};
    if (done && option("bones"))
        print_bones(&work.shown, &bones);
    bool draws = work.output || option("stats");
    done = done && (!draws || shoot(&work));
    /* Last, since drawing reads a scene's own images. */
    if (bones.bytes)
        done = finish_output(&bones, done ? option("bones") : NULL);
    free_scene(&work.shown);
    return done;
}

static const flag flags[] = {
    {"output", "OUT.png", "The picture; .gif and .webp are animated"},
    {"size", "WxH", "In pixels; 512x512 for a model"},
    {"background", "R,G,B|none", "A colour, or transparency"},
    {"samples", "N", "Smooth the edges with MSAA, such as 4"},
    {"sequence", "NAME|N", "The model's animation"},
    {"frame", "F", "A frame of it, which may be fractional"},
    {"body", "N", "The packed choice of submodels"},
    {"skin", "N", "The skin family"},
    {"colors", "TOP,BOTTOM", "Team hues from 0 to 255"},
    {"weapon", "MODEL", "A p_ model for it to carry"},
    PRESET_FLAG,
    {"view", "ROUND,ABOVE", "Where it is seen from, in degrees"},
    {"first-person", NULL, "As the game shows a v_ model"},
    {"fov", "DEGREES", "Its field of view, as in the game; 90 by default"},
    {"mirrored", NULL, "Swap left and right: the other hand"},
    {"frames", "N", "N pictures of --sequence, or else of a turntable"},
    {"show", "PART,PART...", "bones, hitboxes, attachments, normals, wireframe, bounds"},
    {"time", "SECONDS", "The clock of noise, glitch and glow shells"},
    NO_MATERIALS_FLAG,
    {"shading", "NAME", "goldsrc (default), xash3d or svengine"},
    {"fullbright", NULL, "Leave skins with that flag unlit, in any look"},
    {"two-sided", NULL, "Show both sides of skins with such a flag"},
    {"no-cull", NULL, "Show both sides of every triangle"},
    {"filter", "NAME", "linear (default) or nearest"},
    {"mipmaps", "NAME", "none (default), all or by-flag"},
    {"schedule", "NAME", "merged (default), per-packet or immediate"},
    BACKEND_FLAG,
    {"profile", "NAME", "compatibility or core; the default tries both"},
    {"gl33", NULL, "Use nothing newer than OpenGL 3.3"},
    REPLACEMENTS_FLAG,
    GAME_FLAGS,
    {"bones", "OUT.json", "Write each entity's bone matrices"},
    {"stats", NULL, "Print the statistics as one JSON object"},
    {0},
};

const verb render_verb = {"render MODEL|SCENE.json -o OUT.png [OPTION]...",
                          "Frames a model by itself, or draws a scene file.",
                          "render gign.mdl --weapon p_ak47.mdl --sequence ref_aim_ak47 -o gign.png",
                          flags,
                          1,
                          run_render};
