#include "measure.h"

#include "fail.h"
#include "stock_draw.h"

#include <cli/picture.h>

#include <cglm/mat4.h>

#include <ctype.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Enough for a frame to be one run, at scale 1 and with up to this many models. */
#define QUEUE_BUDGET ((size_t)4 << 20)
#define QUEUE_MODELS 4096

#define TOLERANCE 4           /* in each channel */
#define REQUIRED_PERCENT 99.0 /* of the pixels that either picture covers */

#define FEWEST_ROUNDS 3
#define CALIBRATION_POINTS 16384
#define SCENE_BUDGET_MS 5000
#define STEP_BUDGET_MS 1500 /* for each step of a sweep */

/* A context, a renderer and a scene, all of which it owns. */
typedef struct bench_rig {
    cli_host host;  /* with a game only for a scene file */
    mrw_mock *mock; /* the null backend has these two in place of a context */
    mrw_transform *pose_copy;
    mrw_gl_api gl;
    GLuint timers[2];     /* queries, or zeros if the driver has no timers */
    uint64_t allocations; /* by the renderer, so far */
    bench_scene scene;
    size_t run_length; /* the models between barriers */
    stock_renderer *stock;
} bench_rig;

static const char *renderer_name(const bench_rig *rig)
{
    return rig->host.offscreen ? mrw_offscreen_get_renderer_name(rig->host.offscreen) : "null";
}

static bool draws_pixels(const bench_rig *rig)
{
    return rig->host.offscreen && strcmp(renderer_name(rig), "NOOP") != 0;
}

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
        rig->mock = or_exit(mrw_mock_create(
            &(mrw_mock_desc){.only_gl33 = options->only_gl33, .null_backend = true}));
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
    rig->host.offscreen = mrw_offscreen_create(&desc, &error);
    if (!rig->host.offscreen)
        bench_fail("no GL context", error.message);
    if (!mrw_gl_load(&rig->gl, find_function, rig->host.offscreen))
        bench_fail("the baselines", "cannot load GL's functions");
    GLint timer_bits = 0;
    rig->gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &timer_bits);
    if (timer_bits > 0 && draws_pixels(rig))
        rig->gl.GenQueries(2, rig->timers);
    return mrw_offscreen_get_backend(rig->host.offscreen);
}

static void open_rig(bench_rig *rig, const bench_options *options, const char *name, scene *file)
{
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
        open_renderer(&rig->host, desc);
        rig->scene = bench_file_scene_load(&rig->host, file);
        return;
    }
    /* With no log, since a folder of --models holds much that is passed over. */
    mrw_error error;
    rig->host.renderer = mrw_renderer_create(&desc, &error);
    if (!rig->host.renderer)
        bench_fail("no renderer", error.message);
    rig->scene = bench_scene_load(rig->host.renderer, name, options, size);
}

/* As bench_scene_arrange, and with no barriers. */
static void arrange(bench_rig *rig, size_t count)
{
    bench_scene *shown = &rig->scene;
    stock_destroy(rig->stock);
    bench_scene_clear(shown);
    if (shown->file)
        bench_file_scene_arrange(rig->host.renderer, shown, count);
    else
        bench_scene_arrange(rig->host.renderer, shown, count);
    rig->run_length = shown->entity_count;
    rig->stock = shown->obstacle ? NULL
                                 : stock_create(rig->host.offscreen ? &rig->gl : NULL,
                                                rig->host.renderer, shown);
    free(rig->pose_copy);
    rig->pose_copy = rig->mock ? allocate(shown->bone_count, sizeof *rig->pose_copy) : NULL;
}

static void close_rig(bench_rig *rig)
{
    stock_destroy(rig->stock);
    bench_scene_free(&rig->scene);
    close_host(&rig->host);
    mrw_mock_destroy(rig->mock);
    free(rig->pose_copy);
}

/* Drawing by each path */

static void finish(bench_rig *rig)
{
    if (rig->host.offscreen)
        mrw_offscreen_finish(rig->host.offscreen);
}

/* Does what is not timed: leaves a cleared frame and an idle driver. */
static void prepare(bench_rig *rig, bench_path path)
{
    mrw_error error;
    mrw_schedule schedule =
        path == BENCH_PER_PACKET ? MRW_SCHEDULE_PER_PACKET : MRW_SCHEDULE_MERGED;
    if (path != BENCH_FLOOR && !mrw_set_schedule(rig->host.renderer, schedule, &error))
        bench_fail(rig->scene.name, error.message);
    if (rig->scene.outlined) {
        bench_set_glow_radius(rig->host.renderer, &rig->scene, path == BENCH_GLOW_64 ? 64 : 8);
        mrw_set_materials_enabled(rig->host.renderer, path != BENCH_NO_EFFECTS);
    }
    mrw_reset_stats(rig->host.renderer);
    if (rig->host.offscreen)
        mrw_offscreen_clear(rig->host.offscreen, rig->scene.background, UINT8_MAX);
    finish(rig);
}

static bool draw_frame(const bench_rig *rig, mrw_error *error)
{
    const bench_scene *shown = &rig->scene;
    if (!mrw_begin_pass(rig->host.renderer, &shown->pass, error))
        return false;
    for (size_t i = 0, barrier = rig->run_length; i < shown->entity_count; i++) {
        if (i == barrier) {
            mrw_barrier(rig->host.renderer);
            barrier += rig->run_length;
        }
        if (!mrw_draw(rig->host.renderer, &shown->entities[i].draw, error))
            return false;
    }
    for (size_t i = 0; shown->show && i < shown->entity_count; i++) {
        const mrw_draw_desc *draw = &shown->entities[i].draw;
        mrw_debug_draw_desc desc = {draw->model, draw->bones, draw->body, shown->show};
        if (!mrw_debug_draw(rig->host.renderer, &desc, error))
            return false;
    }
    return mrw_end_pass(rig->host.renderer, error);
}

/* Returns the number of draw calls in the frame. */
static uint64_t submit(bench_rig *rig, bench_path path)
{
    if (path == BENCH_STOCK_IMMEDIATE || path == BENCH_STOCK_ARRAYS)
        return stock_draw(rig->stock, path == BENCH_STOCK_ARRAYS ? STOCK_ARRAYS : STOCK_IMMEDIATE);
    if (path == BENCH_FLOOR && rig->mock) {
        memcpy(rig->pose_copy, rig->scene.bones, rig->scene.bone_count * sizeof *rig->pose_copy);
        return 0;
    }
    mrw_error error;
    bool drawn =
        path == BENCH_FLOOR ? mrw_repeat_run(rig->host.renderer, &error) : draw_frame(rig, &error);
    if (!drawn)
        bench_fail(rig->scene.name, error.message);
    return mrw_get_stats(rig->host.renderer)->draw_calls;
}

static void draw_untimed(bench_rig *rig, bench_path path)
{
    prepare(rig, path);
    submit(rig, path);
}

/* Draws a merged frame to learn what is in it. Marks the rows of the paths that can draw it as
 * measured, and says in the others why not. */
static void choose_paths(bench_rig *rig, bench_result *result)
{
    const bench_scene *shown = &rig->scene;
    draw_untimed(rig, BENCH_MERGED);
    const mrw_stats *frame = mrw_get_stats(rig->host.renderer);
    double *conditions = result->conditions;
    conditions[BENCH_MODELS] = (double)shown->entity_count;
    conditions[BENCH_TRIANGLES] = (double)frame->triangles_selected;
    conditions[BENCH_FRAME_WIDTH] = shown->size[0];
    conditions[BENCH_FRAME_HEIGHT] = shown->size[1];
    conditions[BENCH_RUN_LENGTH] = (double)rig->run_length;
    conditions[BENCH_PACKETS] = (double)frame->packets;

    bench_row *rows = result->rows;
    for (bench_path path = 0; shown->obstacle && path <= BENCH_STOCK_ARRAYS; path++)
        snprintf(rows[path].skipped, BENCH_REASON_SIZE, "it cannot draw %s", shown->obstacle);
    if (shown->show || frame->silhouettes ||
        (!rig->mock && (frame->runs != 1 || frame->unmerged_runs)))
        strcpy(rows[BENCH_FLOOR].skipped, "the frame is not one merged run");
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++)
        rows[path].measured = !rows[path].skipped[0] && (path <= BENCH_FLOOR || shown->outlined);
}

/* Checking that each path draws what `merged` draws: a time means nothing otherwise */

static bool is_covered(const uint8_t pixel[4], mrw_rgb background)
{
    return pixel[0] != background.r || pixel[1] != background.g || pixel[2] != background.b;
}

/* NaN for two empty pictures, since they prove nothing. */
static double percent_agreeing(const picture *first, const picture *second, mrw_rgb background)
{
    uint32_t covered = 0, agreeing = 0;
    for (size_t i = 0; i < pixel_count(first); i++) {
        const uint8_t *a = &first->pixels[4 * i], *b = &second->pixels[4 * i];
        if (!is_covered(a, background) && !is_covered(b, background))
            continue;
        covered++;
        agreeing += abs(a[0] - b[0]) <= TOLERANCE && abs(a[1] - b[1]) <= TOLERANCE &&
                    abs(a[2] - b[2]) <= TOLERANCE;
    }
    return covered ? 100.0 * agreeing / covered : NAN;
}

/* A scene file's path becomes one name within the folder. */
static void save(picture *frame, const char *folder, const bench_result *result, bench_path path)
{
    char *name = format_text("%s-%s.png", result->name, bench_path_names[path]);
    for (unsigned char *at = (unsigned char *)name; at[strlen(".png")]; at++)
        *at = isalnum(*at) || *at == '-' || *at > 127 ? *at : '_';
    or_die(make_folders(folder) && write_picture(frame, false, join_path(folder, name)));
}

static bool judge(const bench_scene *shown, bench_result *result, bench_path path, double percent)
{
    if (path > BENCH_FLOOR || percent >= REQUIRED_PERCENT)
        return true;
    if (isnan(percent)) {
        if (path == BENCH_MERGED)
            report("%s: nothing is in view, so no pixels are drawn or compared", result->name);
        return shown->file != NULL;
    }
    bench_row *row = &result->rows[path];
    char problem[BENCH_REASON_SIZE];
    snprintf(problem, sizeof problem, "it agrees with merged on %.2f%% of the pixels, not %g%%",
             percent, REQUIRED_PERCENT);
    if (!shown->file || path == BENCH_PER_PACKET || path == BENCH_MERGED)
        return FAIL("%s: %s: %s", result->name, bench_path_names[path], problem);
    row->measured = false;
    memcpy(row->skipped, problem, sizeof problem);
    return true;
}

/* Draws each path once, and reports those that differ from the frame that choose_paths left. A
 * baseline that differs on a scene file is skipped instead. With a `folder`, it also writes the
 * frames there. */
static bool check_pictures(bench_rig *rig, bench_result *result, const char *folder)
{
    const bench_scene *shown = &rig->scene;
    picture merged = new_picture(shown->size[0], shown->size[1]);
    picture frame = new_picture(shown->size[0], shown->size[1]);
    mrw_offscreen_read(rig->host.offscreen, merged.pixels);
    bool all_agree = true;
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (!result->rows[path].measured)
            continue;
        draw_untimed(rig, path);
        mrw_offscreen_read(rig->host.offscreen, frame.pixels);
        all_agree &=
            judge(shown, result, path, percent_agreeing(&frame, &merged, shown->background));
        if (folder)
            save(&frame, folder, result, path);
    }
    free(merged.pixels);
    free(frame.pixels);
    return all_agree;
}

/* Timing the paths in turn, so that a busy machine slows all of them alike */

/* One path's figures in every round. */
typedef struct series {
    double times[BENCH_TIME_COUNT][BENCH_MAX_ROUNDS];
    double counts[BENCH_COUNT_COUNT][BENCH_MAX_ROUNDS];
} series;

/* Turns points round an axis. Old reports are judged by its time, so it must never change. */
static double time_calibration(void)
{
    static vec4 points[CALIBRATION_POINTS];
    static volatile float one = 1, result;
    mat4 turn = {{0, one, 0, 0}, {-one, 0, 0, 0}, {0, 0, one, 0}, {0, 0, 0, one}};
    double start = bench_thread_ms();
    for (size_t pass = 0; pass < 16; pass++) {
        for (size_t i = 0; i < CALIBRATION_POINTS; i++)
            glm_mat4_mulv(turn, points[i], points[i]);
    }
    result = points[(size_t)result][0];
    return bench_thread_ms() - start;
}

/* The queries have a frame to themselves, so that they add to no other time. 0 without timers. */
static double time_on_gpu(bench_rig *rig, bench_path path)
{
    const mrw_gl_api *gl = &rig->gl;
    if (!rig->timers[0]) {
        draw_untimed(rig, path);
        return 0;
    }
    prepare(rig, path);
    gl->QueryCounter(rig->timers[0], GL_TIMESTAMP);
    /* llvmpipe would stamp the time after the draws that are flushed with the query. */
    if (strstr(renderer_name(rig), "llvmpipe"))
        finish(rig);
    submit(rig, path);
    gl->QueryCounter(rig->timers[1], GL_TIMESTAMP);
    GLint64 start, end;
    gl->GetQueryObjecti64v(rig->timers[0], GL_QUERY_RESULT, &start);
    gl->GetQueryObjecti64v(rig->timers[1], GL_QUERY_RESULT, &end);
    return fmax(0, (double)(end - start) / 1e6);
}

static void time_path(bench_rig *rig, bench_path path, series *into, uint32_t round)
{
    /* A game draws the same way frame after frame. So this comes first, and the next frame does
     * not inherit another path's caches. */
    into->times[BENCH_GPU][round] = time_on_gpu(rig, path);
    prepare(rig, path);
    uint64_t allocations = rig->allocations;
    double thread_start = bench_thread_ms(), start = bench_now_ms();
    uint64_t draw_calls = submit(rig, path);
    double submitted = bench_now_ms(), thread_end = bench_thread_ms();
    finish(rig);
    into->times[BENCH_FRAME][round] = bench_now_ms() - start;
    into->times[BENCH_SUBMIT][round] = submitted - start;
    into->times[BENCH_CPU][round] = fmin(thread_end - thread_start, submitted - start);
    into->counts[BENCH_DRAW_CALLS][round] = (double)draw_calls;
    into->counts[BENCH_ALLOCATIONS][round] = (double)(rig->allocations - allocations);
}

static void run_round(bench_rig *rig, const bench_result *result, series *paths, uint32_t round)
{
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (result->rows[path].measured)
            time_path(rig, path, &paths[path], round);
    }
}

static bool has_time(uint32_t done, double budgets_spent)
{
    return done < FEWEST_ROUNDS || (done < BENCH_MAX_ROUNDS && budgets_spent < 1) ||
           (done < BENCH_P99_SAMPLES && budgets_spent / done * BENCH_P99_SAMPLES < 2);
}

static void summarize(series *paths, uint32_t rounds, bench_result *result)
{
    double running = 0, submitting = 0;
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        bench_row *row = &result->rows[path];
        for (uint32_t round = 0; round < rounds; round++) {
            running += paths[path].times[BENCH_CPU][round];
            submitting += paths[path].times[BENCH_SUBMIT][round];
        }
        for (bench_time time = 0; time < BENCH_TIME_COUNT; time++)
            row->times[time] = bench_summarize(paths[path].times[time], rounds);
        if (row->times[BENCH_GPU].of[BENCH_MEDIAN] == 0)
            row->times[BENCH_GPU] = bench_summarize(NULL, 0);
        for (bench_count count = 0; count < BENCH_COUNT_COUNT; count++)
            row->counts[count] = bench_median(paths[path].counts[count], rounds);
    }
    result->conditions[BENCH_ROUNDS] = rounds;
    result->conditions[BENCH_CPU_SHARE] = running / submitting;
}

/* Fills in the rows that are marked as measured. `rounds` of 0 means as many as fit the budget, or
 * enough for a 99th percentile if those fit it twice over. */
static void time_paths(bench_rig *rig, bench_result *result, uint32_t rounds, double budget_ms)
{
    series *paths = allocate(BENCH_PATH_COUNT, sizeof *paths);
    double calibration[BENCH_MAX_ROUNDS];
    /* First frames upload, compile and grow buffers. Where there are pictures, theirs did that. */
    if (!draws_pixels(rig))
        run_round(rig, result, paths, 0);
    double start = bench_now_ms();
    uint32_t done = 0;
    for (; rounds ? done < rounds : has_time(done, (bench_now_ms() - start) / budget_ms); done++) {
        run_round(rig, result, paths, done);
        calibration[done] = time_calibration();
    }
    summarize(paths, done, result);
    result->calibration = bench_summarize(calibration, done);
    free(paths);
}

/* llvmpipe allocates and frees megabytes for each frame. Whether glibc then returns them to the
 * system depends on the heap's layout, and the page faults can triple any path's time. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
#endif
}

/* Measures the scene as it is arranged. False if a picture is wrong. */
static bool run_step(bench_rig *rig, const bench_options *options, bench_report *run)
{
    run->results = grow(run->results, run->count, sizeof *run->results);
    bench_result *result = memset(&run->results[run->count++], 0, sizeof *result);
    mrw_make_printable(result->scene, sizeof result->scene, rig->scene.name);
    const char *name = result->scene;
    if (options->sweep != BENCH_SWEEP_NONE)
        name = format_text("%s:%s=%zu", name, bench_sweep_names[options->sweep], rig->run_length);
    mrw_make_printable(result->name, sizeof result->name, name);
    choose_paths(rig, result);
    bool pictures_agree = !draws_pixels(rig) || check_pictures(rig, result, option("pictures"));
    time_paths(rig, result, options->rounds, options->sweep ? STEP_BUDGET_MS : SCENE_BUDGET_MS);
    if (!option("json"))
        bench_print_result(run, result);
    return pictures_agree;
}

/* A sweep doubles what it varies, from 1 until it is as in the whole scene. */
bool bench_run_scene(const bench_options *options, const char *name, scene *file, bench_report *run)
{
    keep_freed_memory();
    bench_rig *rig = &(bench_rig){0};
    open_rig(rig, options, name, file);
    mrw_make_printable(run->renderer, sizeof run->renderer, renderer_name(rig));
    if (option("pictures") && !draws_pixels(rig))
        bench_fail("--pictures", "this driver draws nothing; unset GALLIUM_NOOP");
    size_t count = (size_t)ceil((double)rig->scene.count * options->scale);
    bool pictures_agree = true;
    for (size_t step = 1; options->sweep == BENCH_SWEEP_MODELS && step < count; step *= 2) {
        arrange(rig, step);
        pictures_agree &= run_step(rig, options, run);
    }
    arrange(rig, count);
    const size_t models = rig->scene.entity_count;
    for (size_t step = 1; options->sweep == BENCH_SWEEP_BARRIERS && step < models; step *= 2) {
        rig->run_length = step;
        pictures_agree &= run_step(rig, options, run);
    }
    rig->run_length = models;
    pictures_agree &= run_step(rig, options, run);
    close_rig(rig);
    return pictures_agree;
}
