/* What it takes to put every skin of every model on the GPU, beside their raw size. */
#include "fail.h"
#include "models.h"
#include "report.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* A position, a normal and two coordinates. A vertex that a seam splits counts once. */
#define VERTEX_BYTES 32
#define TRIANGLE_BYTES 6

static double raw_bytes(const mrw_renderer *renderer, mrw_model_id model)
{
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    const mrw_submodel_info *submodel;
    double bytes = 0;
    for (uint32_t part = 0; part < info->body_part_count; part++) {
        for (uint32_t i = 0; (submodel = mrw_model_get_submodel(renderer, model, part, i)); i++)
            bytes +=
                VERTEX_BYTES * submodel->vertex_count + TRIANGLE_BYTES * submodel->triangle_count;
    }
    for (uint32_t i = 0; i < info->texture_count; i++) {
        const mrw_texture_info *texture = mrw_model_get_texture(renderer, model, i);
        bytes += 4 * texture->width * texture->height;
    }
    return bytes;
}

static void draw_everything(mrw_renderer *renderer, mrw_model_id model, const char *measure)
{
    mrw_error error;
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    bool drawn = mrw_begin_pass(renderer, &(mrw_pass_desc){0}, &error);
    for (uint32_t skin = 0; drawn && skin < info->skin_count; skin++) {
        drawn = mrw_begin_parts(renderer, &(mrw_draw_desc){.model = model, .skin = skin}, &error);
        for (uint32_t part = 0; part < info->body_part_count; part++) {
            for (uint32_t i = 0; drawn && mrw_model_get_submodel(renderer, model, part, i); i++)
                drawn = mrw_draw_part(renderer, part, i, MRW_LAYER_SURFACE, &error);
        }
    }
    if (!drawn || !mrw_end_pass(renderer, &error))
        bench_fail(measure, error.message);
}

static void measure_memory(const bench_options *options, double *bytes)
{
    (void)options;
    mrw_mock *mock = or_exit(mrw_mock_create(&(mrw_mock_desc){.null_backend = true}));
    mrw_renderer_desc desc = {.backend = mrw_mock_get_backend(mock)};
    mrw_renderer *renderer = or_exit(mrw_renderer_create(&desc, NULL));
    bench_model_set set =
        bench_model_set_load(renderer, BENCH_EVERYTHING, option("models"), SIZE_MAX);
    bytes[0] = 0;
    for (size_t i = 0; i < set.count; i++) {
        bytes[0] += raw_bytes(renderer, set.models[i].id);
        draw_everything(renderer, set.models[i].id, "memory");
    }
    bytes[1] = (double)mrw_get_gpu_bytes(renderer);
    bench_model_set_free(&set);
    mrw_renderer_destroy(renderer);
    mrw_mock_destroy(mock);
}

const bench_comparison bench_memory = {"memory", {"raw_bytes", "gpu_bytes"}, measure_memory};

/* With its programs compiled, and the driver's own start behind it. */
static mrw_renderer *create_warm_renderer(mrw_offscreen *offscreen)
{
    mrw_error error;
    mrw_renderer *renderer = mrw_renderer_create(
        &(mrw_renderer_desc){.backend = mrw_offscreen_get_backend(offscreen)}, &error);
    if (!renderer || !mrw_compile_programs(renderer, &error))
        bench_fail("uploads", error.message);
    bench_model_set wall = bench_model_set_load(renderer, BENCH_WALLS, NULL, 1);
    draw_everything(renderer, wall.models->id, "uploads");
    mrw_offscreen_finish(offscreen);
    bench_model_set_free(&wall);
    mrw_disconnect(renderer);
    return renderer;
}

/* The times are those of capture, for the first quarter of the models and for the last. */
static void measure_uploads(const bench_options *options, double *figures)
{
    mrw_error error;
    mrw_offscreen *offscreen = mrw_offscreen_create(
        &(mrw_offscreen_desc){.api = options->api, .only_gl33 = options->only_gl33}, &error);
    if (!offscreen)
        bench_fail("no GL context", error.message);
    mrw_renderer *renderer = create_warm_renderer(offscreen);
    const double base = (double)get_peak_memory();
    bench_model_set set =
        bench_model_set_load(renderer, BENCH_EVERYTHING, option("models"), SIZE_MAX);
    const size_t count = set.count;
    mrw_model_id *ids = allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = set.models[i].id;
    bench_model_set_free(&set);
#ifdef __GLIBC__
    malloc_trim(0);
#endif

    double bytes[4] = {0}, nanoseconds[4] = {0};
    size_t quarter = 0;
    mrw_set_timing(renderer, true);
    for (size_t i = 0; i < count; i++) {
        mrw_reset_stats(renderer);
        draw_everything(renderer, ids[i], "uploads");
        mrw_offscreen_finish(offscreen);
        quarter = i * 4 / count;
        bytes[quarter] += raw_bytes(renderer, ids[i]);
        nanoseconds[quarter] += (double)mrw_get_stats(renderer)->capture_ns;
    }
    figures[0] = nanoseconds[0] / bytes[0];
    figures[1] = nanoseconds[quarter] / bytes[quarter];
    figures[2] = bytes[0] + bytes[1] + bytes[2] + bytes[3];
    figures[3] = (double)get_peak_memory() - base;
    free(ids);
    mrw_renderer_destroy(renderer);
    mrw_offscreen_destroy(offscreen);
}

const bench_comparison bench_uploads = {
    "uploads", {"first_ns_a_byte", "last_ns_a_byte", "raw_bytes", "peak_bytes"}, measure_uploads};
