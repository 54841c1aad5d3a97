#include "core/effects/steps.h"

#include "core/base/base.h"
#include "core/gpu/stream.h"

#include <stdio.h>

extern const char mrw_steps_vert[], mrw_steps_frag[];

static const struct {
    const char *name;        /* the macro that selects it */
    mrw_sampler samplers[4]; /* all that it declares */
    mrw_blend blend;
} sources[MRW_STEP_COUNT] = {
    {"CLASSIFY",
     {{"u_marks", MRW_UNIT_MARKS},
      {"u_mark_depth", MRW_UNIT_MARK_DEPTH},
      {"u_scene_depth", MRW_UNIT_SCENE_DEPTH},
      {"u_settings", MRW_UNIT_STREAM}},
     MRW_BLEND_OFF},
    {"CLASSIFY_SAMPLES",
     {{"u_marks", MRW_UNIT_MARKS},
      {"u_mark_depth", MRW_UNIT_MARK_DEPTH},
      {"u_scene_depth", MRW_UNIT_SCENE_DEPTH},
      {"u_settings", MRW_UNIT_STREAM}},
     MRW_BLEND_OFF},
    {"PACK_EDGES", {{"u_pixels", MRW_UNIT_PIXELS}}, MRW_BLEND_OFF},
    {"SEARCH_COLUMNS", {{"u_edges", MRW_UNIT_STEP}}, MRW_BLEND_OFF},
    {"PROBE_ROWS", {{"u_columns", MRW_UNIT_COLUMNS}}, MRW_BLEND_OFF},
    {"COMPOSITE",
     {{"u_pixels", MRW_UNIT_PIXELS},
      {"u_columns", MRW_UNIT_COLUMNS},
      {"u_probes", MRW_UNIT_STEP},
      {"u_settings", MRW_UNIT_STREAM}},
     MRW_BLEND_ALPHA},
    {"HIGHLIGHT", {{"u_marks", MRW_UNIT_MARKS}}, MRW_BLEND_ALPHA},
    {"COPY_SAMPLES",
     {{"u_marks", MRW_UNIT_MARKS}, {"u_mark_depth", MRW_UNIT_MARK_DEPTH}},
     MRW_BLEND_OFF},
    {"COPY", {{"u_pixels", MRW_UNIT_MARKS}}, MRW_BLEND_PREMULTIPLIED},
};

static bool compile(mrw_steps *steps, mrw_step step, mrw_error *error)
{
    char preamble[128];
    snprintf(preamble, sizeof preamble, "#version 330 core\n#define %s\n#define PROBE_SPACING %d\n",
             sources[step].name, MRW_PROBE_SPACING);
    mrw_program_source source = {.vertex = (const char *[]){preamble, mrw_steps_vert, NULL},
                                 .fragment = (const char *[]){preamble, mrw_steps_frag, NULL},
                                 .samplers = sources[step].samplers,
                                 .uniforms = (const char *[]){"u_step"},
                                 .uniform_count = 1,
                                 .label = sources[step].name};
    for (size_t i = 0; i < MRW_COUNT_OF(sources[step].samplers); i++)
        source.sampler_count += source.samplers[i].name != NULL;
    return mrw_program_prepare(&steps->programs[step], steps->device, &source, &steps->failure,
                               error);
}

bool mrw_step_prepare(mrw_steps *steps, mrw_step step, mrw_error *error)
{
    return (steps->programs[step].name || compile(steps, step, error)) &&
           mrw_vertex_buffer_prepare(&steps->triangle, steps->device, 3, sizeof(mrw_texel), false,
                                     error);
}

void mrw_steps_release_programs(mrw_steps *steps)
{
    for (int step = 0; step < MRW_STEP_COUNT; step++)
        mrw_program_release(&steps->programs[step], steps->device);
}

void mrw_step_begin_run(const mrw_steps *steps, mrw_step step, mrw_target target)
{
    bool writes_depth = step == MRW_STEP_COPY_SAMPLES;
    /* Otherwise the triangle lies on the near plane, where it passes every depth test. */
    target.depth_range[0] = !writes_depth && target.reversed_depth ? 1 : 0;
    target.depth_range[1] = writes_depth ? 1 : target.depth_range[0];
    mrw_device_begin_run(steps->device, &target, sources[step].blend,
                         writes_depth ? MRW_DEPTH_WRITE : MRW_DEPTH_TEST, &steps->triangle);
}

void mrw_step_bind(const mrw_steps *steps, mrw_texture_unit unit, mrw_texture_kind kind,
                   mrw_gpu_name texture)
{
    steps->device->backend->commands->bind_texture(steps->device->backend, unit, kind, texture);
}

void mrw_step_draw(const mrw_steps *steps, mrw_step step, const mrw_step_uniforms *uniforms)
{
    mrw_device *device = steps->device;
    const mrw_program *program = &steps->programs[step];
    assert(program->name);
    device->backend->commands->use_program(device->backend, program->name);
    mrw_device_set_uniforms(device, program->locations[0], MRW_VALUE_WORD, uniforms,
                            sizeof *uniforms);
    mrw_device_draw_triangles(device, 0, 3);
}

bool mrw_step_blit(mrw_steps *steps, mrw_step step, const mrw_render_target *from, mrw_target to,
                   const mrw_step_uniforms *uniforms, mrw_error *error)
{
    assert(from->color && (from->layout.samples > 0) == (step == MRW_STEP_COPY_SAMPLES));
    if (!mrw_step_prepare(steps, step, error))
        return false;
    mrw_step_begin_run(steps, step, to);
    mrw_step_bind(steps, MRW_UNIT_MARKS, mrw_render_target_kind(from), from->color);
    if (step == MRW_STEP_COPY_SAMPLES)
        mrw_step_bind(steps, MRW_UNIT_MARK_DEPTH, MRW_KIND_MULTISAMPLE, from->depth);
    mrw_step_draw(steps, step, uniforms);
    mrw_device_end_run(steps->device);
    return true;
}
