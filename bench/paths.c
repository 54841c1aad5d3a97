#include "paths.h"

#include "fail.h"
#include "file_scene.h"

#include <marrow/marrow.h>

#include <math.h>
#include <string.h>

/* Enough for a frame to be one run, at scale 1 and with up to this many models. */
#define QUEUE_BUDGET ((size_t)4 << 20)
#define QUEUE_MODELS 4096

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

static mrw_gl_function find_function(void *offscreen, const char *name)
{
    return mrw_offscreen_get_proc_address(offscreen, name);
}

static mrw_backend *open_backend(bench_rig *rig, const bench_options *options,
                                 const uint32_t size[2])
{
    if (options->null_backend) {
        rig->mock = mrw_mock_create(
            &(mrw_mock_desc){.only_gl33 = options->only_gl33, .null_backend = true});
        if (!rig->mock)
            bench_fail("the null backend", "out of memory");
        return mrw_mock_get_backend(rig->mock);
    }
    mrw_offscreen_desc desc = {
        .width = size[0],
        .height = size[1],
        .api = options->api,
        .profile = MRW_GL_PROFILE_COMPATIBILITY,
        .only_gl33 = options->only_gl33,
    };
    mrw_error error;
    rig->offscreen = mrw_offscreen_create(&desc, &error);
    if (!rig->offscreen)
        bench_fail("no GL context", error.message);
    if (!mrw_gl_load(&rig->gl, find_function, rig->offscreen))
        bench_fail("the baselines", "cannot load GL's functions");
    GLint timer_bits = 0;
    rig->gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &timer_bits);
    if (timer_bits > 0 && bench_draws_pixels(rig))
        rig->gl.GenQueries(2, rig->timers);
    return mrw_offscreen_get_backend(rig->offscreen);
}

bench_rig *bench_rig_create(const bench_options *options, const char *name, scene *file)
{
    bench_rig *rig = allocate(1, sizeof *rig);
    uint32_t built_in_size[2] = {640, 480}, *size = file ? file->size : built_in_size;
    if (options->size[0])
        memcpy(size, options->size, sizeof options->size);
    double load = file ? fmax(1, (double)file->entity_count / QUEUE_MODELS) : 1;
    mrw_renderer_desc desc = {
        .backend = open_backend(rig, options, size),
        .allocator = {count_allocation, release, &rig->allocations},
        .queue_budget = QUEUE_BUDGET * (size_t)ceil(fmin(load * options->scale, 64)),
    };
    if (file) {
        desc.gamma = file->gamma;
        desc.honored_flags = file->honored_flags;
        desc.placeholder_skins = true;
        rig->game = options->game;
        rig->renderer = create_game_renderer(&rig->game, desc);
        if (!rig->renderer)
            exit(STATUS_FAILURE);
        rig->scene = bench_file_scene_load(rig->renderer, file, &rig->game);
        return rig;
    }
    /* With no log, since a folder of --models holds much that is passed over. */
    mrw_error error;
    rig->renderer = mrw_renderer_create(&desc, &error);
    if (!rig->renderer)
        bench_fail("no renderer", error.message);
    rig->scene = bench_scene_load(rig->renderer, name, options, size);
    return rig;
}

void bench_rig_arrange(bench_rig *rig, size_t count)
{
    bench_scene *shown = &rig->scene;
    stock_destroy(rig->stock);
    bench_scene_clear(shown);
    if (shown->file)
        bench_file_scene_arrange(rig->renderer, shown, count);
    else
        bench_scene_arrange(rig->renderer, shown, count);
    rig->run_length = shown->entity_count;
    rig->stock = shown->obstacle[0]
                     ? NULL
                     : stock_create(rig->offscreen ? &rig->gl : NULL, rig->renderer, shown);
    free(rig->pose_copy);
    rig->pose_copy = rig->mock ? allocate(shown->bone_count, sizeof *rig->pose_copy) : NULL;
}

void bench_rig_destroy(bench_rig *rig)
{
    stock_destroy(rig->stock);
    bench_scene_free(&rig->scene);
    mrw_renderer_destroy(rig->renderer);
    close_game(&rig->game);
    mrw_offscreen_destroy(rig->offscreen);
    mrw_mock_destroy(rig->mock);
    free(rig->pose_copy);
    free(rig);
}

const char *bench_renderer_name(const bench_rig *rig)
{
    return rig->offscreen ? mrw_offscreen_get_renderer_name(rig->offscreen) : "null";
}

bool bench_draws_pixels(const bench_rig *rig)
{
    return rig->offscreen && strcmp(bench_renderer_name(rig), "NOOP") != 0;
}

void bench_choose_paths(bench_rig *rig, bench_result *result)
{
    const bench_scene *shown = &rig->scene;
    bench_draw(rig, BENCH_MERGED);
    const mrw_stats *frame = mrw_get_stats(rig->renderer);
    double *conditions = result->conditions;
    conditions[BENCH_MODELS] = (double)shown->entity_count;
    conditions[BENCH_TRIANGLES] = (double)frame->triangles_selected;
    conditions[BENCH_FRAME_WIDTH] = shown->size[0];
    conditions[BENCH_FRAME_HEIGHT] = shown->size[1];
    conditions[BENCH_RUN_LENGTH] = (double)rig->run_length;
    conditions[BENCH_PACKETS] = (double)frame->packets;

    bench_row *rows = result->rows;
    for (bench_path path = 0; shown->obstacle[0] && path <= BENCH_STOCK_ARRAYS; path++)
        snprintf(rows[path].skipped, BENCH_REASON_SIZE, "it cannot draw %s", shown->obstacle);
    if (shown->show || frame->silhouettes ||
        (!rig->mock && (frame->runs != 1 || frame->unmerged_runs)))
        strcpy(rows[BENCH_FLOOR].skipped, "the frame is not one merged run");
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++)
        rows[path].measured = !rows[path].skipped[0] && (path <= BENCH_FLOOR || shown->outlined);
}

void bench_prepare(bench_rig *rig, bench_path path)
{
    mrw_error error;
    mrw_schedule schedule =
        path == BENCH_PER_PACKET ? MRW_SCHEDULE_PER_PACKET : MRW_SCHEDULE_MERGED;
    if (path != BENCH_FLOOR && !mrw_set_schedule(rig->renderer, schedule, &error))
        bench_fail(rig->scene.name, error.message);
    if (rig->scene.outlined) {
        bench_set_glow_radius(rig->renderer, &rig->scene, path == BENCH_GLOW_64 ? 64 : 8);
        mrw_set_materials_enabled(rig->renderer, path != BENCH_NO_EFFECTS);
    }
    mrw_reset_stats(rig->renderer);
    if (rig->offscreen)
        mrw_offscreen_clear(rig->offscreen, rig->scene.background, UINT8_MAX);
    bench_finish(rig);
}

static bool draw_frame(const bench_rig *rig, mrw_error *error)
{
    const bench_scene *shown = &rig->scene;
    if (!mrw_begin_pass(rig->renderer, &shown->pass, error))
        return false;
    for (size_t i = 0, barrier = rig->run_length; i < shown->entity_count; i++) {
        if (i == barrier) {
            mrw_barrier(rig->renderer);
            barrier += rig->run_length;
        }
        if (!mrw_draw(rig->renderer, &shown->entities[i].draw, error))
            return false;
    }
    for (size_t i = 0; shown->show && i < shown->entity_count; i++) {
        const mrw_draw_desc *draw = &shown->entities[i].draw;
        mrw_debug_draw_desc desc = {draw->model, draw->bones, draw->body, shown->show};
        if (!mrw_debug_draw(rig->renderer, &desc, error))
            return false;
    }
    return mrw_end_pass(rig->renderer, error);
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
    bool drawn =
        path == BENCH_FLOOR ? mrw_repeat_run(rig->renderer, &error) : draw_frame(rig, &error);
    if (!drawn)
        bench_fail(rig->scene.name, error.message);
    return mrw_get_stats(rig->renderer)->draw_calls;
}

void bench_draw(bench_rig *rig, bench_path path)
{
    bench_prepare(rig, path);
    bench_submit(rig, path);
}

void bench_finish(bench_rig *rig)
{
    if (rig->offscreen)
        mrw_offscreen_finish(rig->offscreen);
}
