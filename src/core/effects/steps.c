#include "core/effects/steps.h"

#include "core/base/memory.h"
#include "core/gpu/stream.h"

#include <stdio.h>

extern const char mrw_steps_vert[], mrw_steps_frag[];

bool mrw_step_compile(mrw_program *program, mrw_device *device, const mrw_step_source *step,
                      mrw_error *failure, mrw_error *error)
{
    if (program->name)
        return true;
    char preamble[128];
    snprintf(preamble, sizeof preamble, "#version 330 core\n#define %s\n#define PROBE_SPACING %d\n",
             step->name, MRW_PROBE_SPACING);
    mrw_program_source source = {.vertex = (const char *[]){preamble, mrw_steps_vert, NULL},
                                 .fragment = (const char *[]){preamble, mrw_steps_frag, NULL},
                                 .samplers = step->samplers,
                                 .uniforms = (const char *[]){"u_step"},
                                 .uniform_count = 1};
    for (size_t i = 0; i < MRW_COUNT_OF(step->samplers); i++)
        source.sampler_count += step->samplers[i].name != NULL;
    return mrw_program_prepare(program, device, &source, failure, error);
}

void mrw_step_run_open(const mrw_step_run *run, const mrw_target *target, mrw_blend blend,
                       mrw_depth_mode depth)
{
    mrw_backend *backend = run->device->backend;
    mrw_target ranged = *target;
    /* Otherwise the triangle lies on the near plane, where it passes every depth test. */
    ranged.reversed_depth = run->uniforms.reversed_depth;
    ranged.depth_range[0] = depth != MRW_DEPTH_WRITE && ranged.reversed_depth ? 1 : 0;
    ranged.depth_range[1] = depth == MRW_DEPTH_WRITE ? 1 : ranged.depth_range[0];
    backend->commands->save_state(backend, &ranged);
    backend->commands->set_raster(backend,
                                  (mrw_raster){(uint8_t)blend, MRW_FACES_BOTH, (uint8_t)depth});
    backend->commands->bind_vertex_array(backend, run->triangle->vertex_array);
}

void mrw_step_run_bind(const mrw_step_run *run, mrw_texture_unit unit, mrw_texture_kind kind,
                       mrw_gpu_name texture)
{
    run->device->backend->commands->bind_texture(run->device->backend, unit, kind, texture);
}

void mrw_step_run_draw(const mrw_step_run *run, const mrw_program *program)
{
    mrw_backend *backend = run->device->backend;
    backend->commands->use_program(backend, program->name);
    backend->commands->set_uniforms(backend, program->locations[0], MRW_VALUE_WORD, &run->uniforms,
                                    MRW_TEXELS_IN(mrw_step_uniforms));
    backend->commands->draw_triangles(backend, 0, 3);

    mrw_stats *stats = &run->device->stats;
    stats->bytes_uploaded += sizeof run->uniforms;
    stats->triangles_submitted++;
    stats->draw_calls++;
    stats->batch_ends[MRW_END_EFFECT]++;
}

void mrw_step_run_close(const mrw_step_run *run)
{
    run->device->backend->commands->restore_state(run->device->backend);
}
