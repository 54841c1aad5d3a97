#include "paths.h"

#include "fail.h"

#include <buffer.h>
#include <marrow/marrow.h>

#include <math.h>
#include <string.h>

#define QUEUE_BUDGET ((size_t)4 << 20) /* at scale 1: enough for a frame to be one run */

const char *const bench_path_names[BENCH_PATH_COUNT] = {
    "stock_immediate", "stock_arrays", "per_packet", "merged", "floor", "glow_64", "no_effects"};

static void *count_allocation(void *allocations, size_t size)
{
    ++*(uint64_t *)allocations;
    return malloc(size);
}

static void release(void *allocations, void *memory)
{
    (void)allocations;
    free(memory);
}

static mrw_backend *open_backend(bench_rig *rig, const bench_options *options)
{
    if (options->null_backend) {
        rig->mock = mrw_mock_create(
            &(mrw_mock_desc){.only_gl33 = options->only_gl33, .null_backend = true});
        if (!rig->mock)
            bench_fail("the null backend", "out of memory");
        return mrw_mock_get_backend(rig->mock);
    }
    mrw_offscreen_desc desc = {
        .width = BENCH_WIDTH,
        .height = BENCH_HEIGHT,
        .api = options->api,
        .profile = MRW_GL_PROFILE_COMPATIBILITY,
        .only_gl33 = options->only_gl33,
    };
    mrw_error error;
    rig->offscreen = mrw_offscreen_create(&desc, &error);
    if (!rig->offscreen)
        bench_fail("no GL context", error.message);
    return mrw_offscreen_get_backend(rig->offscreen);
}

bench_rig *bench_rig_create(const bench_options *options, size_t scene)
{
    bench_rig *rig = sample_allocate(1, sizeof *rig);
    mrw_renderer_desc desc = {
        .backend = open_backend(rig, options),
        .allocator = {count_allocation, release, &rig->allocations},
        .queue_budget = QUEUE_BUDGET * (size_t)ceil(options->scale),
    };
    mrw_error error;
    rig->renderer = mrw_renderer_create(&desc, &error);
    if (!rig->renderer)
        bench_fail("no renderer", error.message);
    rig->scene = bench_scene_create(rig->renderer, scene, options->scale, options->models);
    rig->stock = stock_create(rig->offscreen, rig->renderer, &rig->scene);
    if (rig->mock)
        rig->pose_copy = sample_allocate(rig->scene.bone_count, sizeof *rig->pose_copy);
    return rig;
}

void bench_rig_destroy(bench_rig *rig)
{
    stock_destroy(rig->stock);
    bench_scene_free(&rig->scene);
    mrw_renderer_destroy(rig->renderer);
    mrw_offscreen_destroy(rig->offscreen);
    mrw_mock_destroy(rig->mock);
    free(rig->pose_copy);
    free(rig);
}

const char *bench_renderer_name(const bench_rig *rig)
{
    return rig->offscreen ? mrw_offscreen_get_renderer_name(rig->offscreen) : "null";
}

bool bench_has_path(const bench_rig *rig, bench_path path)
{
    switch (path) {
    case BENCH_STOCK_IMMEDIATE:
    case BENCH_STOCK_ARRAYS:
        return rig->scene.look == BENCH_STOCK;
    case BENCH_FLOOR:
        return rig->scene.look != BENCH_OUTLINED;
    case BENCH_GLOW_64:
    case BENCH_NO_EFFECTS:
        return rig->scene.look == BENCH_OUTLINED;
    default:
        return true;
    }
}

void bench_prepare(bench_rig *rig, bench_path path)
{
    mrw_error error;
    mrw_schedule schedule =
        path == BENCH_PER_PACKET ? MRW_SCHEDULE_PER_PACKET : MRW_SCHEDULE_MERGED;
    if (path != BENCH_FLOOR && !mrw_set_schedule(rig->renderer, schedule, &error))
        bench_fail(rig->scene.name, error.message);
    if (rig->scene.look == BENCH_OUTLINED)
        bench_set_glow_radius(rig->renderer, &rig->scene, path == BENCH_GLOW_64 ? 64 : 8);
    const mrw_stats *last_frame = mrw_get_stats(rig->renderer);
    if (path == BENCH_FLOOR && !rig->mock && (last_frame->runs != 1 || last_frame->unmerged_runs))
        bench_fail(rig->scene.name, "the frame was not one merged run, so it has no floor");
    mrw_reset_stats(rig->renderer);
    if (rig->offscreen)
        mrw_offscreen_clear(rig->offscreen, BENCH_BACKGROUND, UINT8_MAX);
    bench_finish(rig);
}

static bool draw_scene(mrw_renderer *renderer, const bench_scene *scene, bool with_materials,
                       mrw_error *error)
{
    if (!mrw_begin_pass(renderer, &(mrw_pass_desc){.camera = scene->camera}, error))
        return false;
    for (size_t i = 0; i < scene->entity_count; i++) {
        const bench_entity *entity = &scene->entities[i];
        mrw_draw_desc draw = {
            .model = entity->model->id,
            .bones = entity->bones,
            .light = entity->light,
            .render_mode = entity->render_mode,
            .render_amount = entity->render_amount,
            .team_colors = bench_team_colors[entity->team],
            .entity = entity->number,
            .materials = with_materials ? entity->materials : NULL,
        };
        if (!mrw_draw(renderer, &draw, error))
            return false;
    }
    return mrw_end_pass(renderer, error);
}

uint64_t bench_submit(bench_rig *rig, bench_path path)
{
    if (path == BENCH_STOCK_IMMEDIATE || path == BENCH_STOCK_ARRAYS)
        return stock_draw(rig->stock, path == BENCH_STOCK_ARRAYS ? STOCK_ARRAYS : STOCK_IMMEDIATE);
    if (path == BENCH_FLOOR && rig->mock) {
        memcpy(rig->pose_copy, rig->scene.bones, rig->scene.bone_count * sizeof *rig->pose_copy);
        return 0;
    }
    mrw_error error;
    bool drawn = path == BENCH_FLOOR
                     ? mrw_repeat_run(rig->renderer, &error)
                     : draw_scene(rig->renderer, &rig->scene, path != BENCH_NO_EFFECTS, &error);
    if (!drawn)
        bench_fail(rig->scene.name, error.message);
    return mrw_get_stats(rig->renderer)->draw_calls;
}

void bench_finish(bench_rig *rig)
{
    if (rig->offscreen)
        mrw_offscreen_finish(rig->offscreen);
}
