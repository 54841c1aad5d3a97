#include "paths.h"
#include "picture.h"
#include "render_options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHOTS_PER_SECOND 30

typedef struct job {
    render_options options;
    scene stage;
    mrw_renderer *renderer;
    mrw_offscreen *offscreen;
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
    scene *stage = &work->stage;
    if (!options->input_is_scene)
        set_up_portrait(stage, &options->portrait);
    else if (!read_scene_file(stage, options->input))
        return false;
    if (options->size[0])
        memcpy(stage->size, options->size, sizeof stage->size);
    if (options->overrides_background) {
        stage->background = options->background;
        stage->transparent = options->transparent;
    }

    if (options->overrides_time)
        stage->pass.time = options->time;

    options->renderer.gamma = stage->gamma;
    options->renderer.placeholder_skins = true;
    work->renderer = create_game_renderer(&options->game, options->renderer);
    if (!work->renderer || !load_scene_models(stage, work->renderer, &options->game))
        return false;
    mrw_set_materials_enabled(work->renderer, !options->ignores_materials);
    if (options->input_is_scene)
        return pose_scene(stage, work->renderer);
    return prepare_portrait(stage, &options->portrait, work->renderer) &&
           pose_shot(stage, &options->portrait, 0, work->renderer);
}

static bool check_output(const job *work, const char *path, bool *knows_materials)
{
    if (path && !*knows_materials && access(path, F_OK) == 0) {
        read_scene_materials(&work->stage, work->renderer);
        *knows_materials = true;
    }
    return check_output_path(path);
}

/* All of them, before the first is written. */
static bool check_outputs(const job *work)
{
    const render_options *options = &work->options;
    bool knows_materials = false,
         passed = check_output(work, options->bones_output, &knows_materials);
    for (uint32_t shot = 0; passed && options->output && shot < options->portrait.shot_count;
         shot++) {
        char *path = number_path(options->output, shot, options->portrait.shot_count);
        passed = check_output(work, path, &knows_materials);
        free(path);
    }
    return passed && check_picture_path(options->output, work->stage.transparent);
}

static bool save_shot(const job *work, uint32_t shot)
{
    char *path = number_path(work->options.output, shot, work->options.portrait.shot_count);
    if (work->options.portrait.shot_count > 1)
        show_progress(shot, work->options.portrait.shot_count, path);
    picture image = new_picture(work->stage.size[0], work->stage.size[1]);
    mrw_offscreen_read(work->offscreen, image.pixels);
    bool written = write_picture(&image, work->stage.transparent, path);
    free(image.pixels);
    free(path);
    return written;
}

static bool shoot(job *work)
{
    render_options *options = &work->options;
    options->offscreen.width = work->stage.size[0];
    options->offscreen.height = work->stage.size[1];
    if (!start_gl(work->renderer, &options->offscreen, &work->offscreen))
        return false;
    const portrait *wanted = options->input_is_scene ? NULL : &options->portrait;
    if (wanted && !frame_portrait(&work->stage, wanted, work->renderer, work->offscreen))
        return false;
    mrw_reset_stats(work->renderer);
    float start = work->stage.pass.time;
    for (uint32_t shot = 0; shot < options->portrait.shot_count; shot++) {
        work->stage.pass.time = start + (float)shot / SHOTS_PER_SECOND;
        if ((wanted && !pose_shot(&work->stage, wanted, shot, work->renderer)) ||
            !draw_scene(&work->stage, work->renderer, work->offscreen) ||
            (options->output && !save_shot(work, shot)))
            return false;
    }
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
        print_bones(&work.stage, &bones);
    done = done && (!draws || shoot(&work));
    /* Last, since drawing reads a scene's own images. */
    if (bones.stream)
        done = finish_output(&bones, done ? options->bones_output : NULL);
    mrw_renderer_destroy(work.renderer);
    mrw_offscreen_destroy(work.offscreen);
    close_game(&work.options.game);
    free_scene(&work.stage);
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}
