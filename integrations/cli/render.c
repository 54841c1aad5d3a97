/* `marrow render`: the pictures of a scene file or of one model. */
#include "animation.h"
#include "framing.h"
#include "paths.h"
#include "render_options.h"

#include <stdlib.h>
#include <string.h>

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
        shown->pass.time = (float)options->time;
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
    if (!give_presets(shown, &options->presets, work->renderer, &options->game) ||
        !check_presets_used(&options->presets))
        return false;
    if (options->input_is_scene)
        return pose_scene(shown, work->renderer);
    if (!prepare_portrait(shown, &options->portrait, work->renderer))
        return false;
    if (options->animates)
        work->shot_seconds = time_shots(&options->portrait);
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
