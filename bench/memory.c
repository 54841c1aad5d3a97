/* What the GPU holds once every skin of every model has been drawn, beside their raw size. */
#include "cast.h"
#include "comparisons.h"
#include "fail.h"

#include <marrow/marrow.h>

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

static bool draw_everything(mrw_renderer *renderer, mrw_model_id model, mrw_error *error)
{
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    bool drawn = mrw_begin_pass(renderer, &(mrw_pass_desc){0}, error);
    for (uint32_t skin = 0; drawn && skin < info->skin_count; skin++) {
        drawn = mrw_begin_parts(renderer, &(mrw_draw_desc){.model = model, .skin = skin}, error);
        for (uint32_t part = 0; part < info->body_part_count; part++) {
            for (uint32_t i = 0; drawn && mrw_model_get_submodel(renderer, model, part, i); i++)
                drawn = mrw_draw_part(renderer, part, i, MRW_LAYER_SURFACE, error);
        }
    }
    return drawn && mrw_end_pass(renderer, error);
}

static void measure(const bench_options *options, double bytes[2])
{
    mrw_error error;
    mrw_mock *mock = mrw_mock_create(&(mrw_mock_desc){.null_backend = true});
    mrw_renderer *renderer =
        mock
            ? mrw_renderer_create(&(mrw_renderer_desc){.backend = mrw_mock_get_backend(mock)}, NULL)
            : NULL;
    if (!renderer)
        bench_fail("memory", "out of memory");
    bench_cast cast = bench_cast_load(renderer, BENCH_EVERYTHING, options->models);
    bytes[0] = 0;
    for (size_t i = 0; i < cast.count; i++) {
        bytes[0] += raw_bytes(renderer, cast.models[i].id);
        if (!draw_everything(renderer, cast.models[i].id, &error))
            bench_fail("memory", error.message);
    }
    bytes[1] = (double)mrw_get_gpu_bytes(renderer);
    bench_cast_free(&cast);
    mrw_renderer_destroy(renderer);
    mrw_mock_destroy(mock);
}

const bench_comparison bench_memory = {"memory", {"raw_bytes", "gpu_bytes"}, measure};
