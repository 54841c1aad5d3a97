#include "core/effects/steps.h"

#include "core/base/base.h"
#include "core/gpu/stream.h"

#define GLSL_VERSION "#version 330 core\n"

/* Where the step's program is, or else where it is to be. */
static uint32_t find_program(const mrw_steps *steps, const mrw_step *step)
{
    uint32_t i = 0;
    for (; steps->known[i] && steps->known[i] != step; i++)
        assert(i + 1 < MRW_COUNT_OF(steps->known));
    return i;
}

bool mrw_step_prepare(mrw_steps *steps, const mrw_step *step, mrw_error *error)
{
    const char *common = step->common ? step->common : "";
    mrw_sampler samplers[MRW_STEP_INPUTS];
    mrw_program_source source = {
        .vertex =
            (const char *[]){GLSL_VERSION, "#define VARYING out\n", common, step->vertex, NULL},
        .fragment = (const char *[]){GLSL_VERSION, "#define VARYING in\n", common,
                                     step->fragment[0], step->fragment[1], NULL},
        .samplers = samplers,
        .uniforms = &step->uniform,
        .uniform_count = step->uniform != NULL,
        .label = step->label};
    for (int i = 0; i < MRW_STEP_INPUTS && step->inputs[i].name; i++)
        samplers[source.sampler_count++] =
            (mrw_sampler){step->inputs[i].name, step->inputs[i].unit};
    uint32_t index = find_program(steps, step);
    steps->known[index] = step;
    return mrw_program_prepare(&steps->programs[index], steps->device, &source, &steps->failure,
                               error) &&
           mrw_vertex_buffer_prepare(&steps->corners, steps->device, 6, sizeof(mrw_texel), false,
                                     error);
}

void mrw_steps_release_programs(mrw_steps *steps)
{
    for (size_t i = 0; i < MRW_COUNT_OF(steps->programs); i++)
        mrw_program_release(&steps->programs[i], steps->device);
}

int32_t mrw_step_use(const mrw_steps *steps, const mrw_step *step, const mrw_gpu_name *textures)
{
    mrw_backend *backend = steps->device->backend;
    const mrw_program *program = &steps->programs[find_program(steps, step)];
    assert(program->name);
    backend->commands->use_program(backend, program->name);
    for (int i = 0; i < MRW_STEP_INPUTS && step->inputs[i].name; i++)
        backend->commands->bind_texture(backend, step->inputs[i].unit, step->inputs[i].kind,
                                        textures[i]);
    return program->locations[0];
}

/* The full-screen passes. */

extern const char mrw_steps_vert[], mrw_steps_frag[];

/* A macro of the step's name selects its part of steps.frag. */
#define PART(name)                                                                                 \
    .label = #name, .common = "#define " #name "\n", .vertex = mrw_steps_vert,                     \
    .fragment = {mrw_steps_frag}, .uniform = "u_step"

const mrw_step mrw_screen_steps[MRW_STEP_COUNT] = {
    [MRW_STEP_CLASSIFY] = {PART(CLASSIFY),
                           .inputs = {{"u_marks", MRW_UNIT_MARKS, MRW_KIND_PLAIN},
                                      {"u_mark_depth", MRW_UNIT_MARK_DEPTH, MRW_KIND_PLAIN},
                                      {"u_scene_depth", MRW_UNIT_SCENE_DEPTH, MRW_KIND_PLAIN},
                                      {"u_settings", MRW_UNIT_STREAM, MRW_KIND_BUFFER}}},
    [MRW_STEP_CLASSIFY_SAMPLES] =
        {PART(CLASSIFY_SAMPLES),
         .inputs = {{"u_marks", MRW_UNIT_MARKS, MRW_KIND_MULTISAMPLE},
                    {"u_mark_depth", MRW_UNIT_MARK_DEPTH, MRW_KIND_MULTISAMPLE},
                    {"u_scene_depth", MRW_UNIT_SCENE_DEPTH, MRW_KIND_MULTISAMPLE},
                    {"u_settings", MRW_UNIT_STREAM, MRW_KIND_BUFFER}}},
    [MRW_STEP_PACK_EDGES] = {PART(PACK_EDGES),
                             .inputs = {{"u_pixels", MRW_UNIT_PIXELS, MRW_KIND_PLAIN}}},
    [MRW_STEP_SEARCH_COLUMNS] = {PART(SEARCH_COLUMNS),
                                 .inputs = {{"u_edges", MRW_UNIT_STEP, MRW_KIND_PLAIN}}},
    [MRW_STEP_PROBE_ROWS] = {PART(PROBE_ROWS),
                             .inputs = {{"u_columns", MRW_UNIT_COLUMNS, MRW_KIND_PLAIN}}},
    [MRW_STEP_COMPOSITE] = {PART(COMPOSITE), .blend = MRW_BLEND_ALPHA,
                            .inputs = {{"u_pixels", MRW_UNIT_PIXELS, MRW_KIND_PLAIN},
                                       {"u_columns", MRW_UNIT_COLUMNS, MRW_KIND_PLAIN},
                                       {"u_probes", MRW_UNIT_STEP, MRW_KIND_PLAIN},
                                       {"u_settings", MRW_UNIT_STREAM, MRW_KIND_BUFFER}}},
    [MRW_STEP_HIGHLIGHT] = {PART(HIGHLIGHT), .blend = MRW_BLEND_ALPHA,
                            .inputs = {{"u_marks", MRW_UNIT_MARKS, MRW_KIND_PLAIN}}},
    [MRW_STEP_COPY_SAMPLES] = {PART(COPY_SAMPLES),
                               .inputs = {{"u_marks", MRW_UNIT_MARKS, MRW_KIND_MULTISAMPLE},
                                          {"u_mark_depth", MRW_UNIT_MARK_DEPTH,
                                           MRW_KIND_MULTISAMPLE}}},
    [MRW_STEP_COPY] = {PART(COPY), .blend = MRW_BLEND_PREMULTIPLIED,
                       .inputs = {{"u_pixels", MRW_UNIT_MARKS, MRW_KIND_PLAIN}}},
};

void mrw_step_draw(const mrw_steps *steps, mrw_screen_step which, const mrw_gpu_name *textures,
                   const mrw_step_uniforms *uniforms)
{
    int32_t location = mrw_step_use(steps, &mrw_screen_steps[which], textures);
    mrw_device_set_uniforms(steps->device, location, MRW_VALUE_WORD, uniforms, sizeof *uniforms);
    mrw_device_draw_triangles(steps->device, 0, 3);
}

bool mrw_step_blit(mrw_steps *steps, mrw_screen_step which, const mrw_gpu_name *textures,
                   mrw_target to, const mrw_step_uniforms *uniforms, mrw_error *error)
{
    const mrw_step *step = &mrw_screen_steps[which];
    if (!mrw_step_prepare(steps, step, error))
        return false;
    bool writes_depth = which == MRW_STEP_COPY_SAMPLES;
    /* Otherwise the triangle lies on the near plane, where it passes every depth test. */
    to.depth_range[0] = !writes_depth && to.reversed_depth ? 1 : 0;
    to.depth_range[1] = writes_depth ? 1 : to.depth_range[0];
    mrw_device_begin_run(steps->device, &to, step->blend,
                         writes_depth ? MRW_DEPTH_WRITE : MRW_DEPTH_TEST, &steps->corners);
    mrw_step_draw(steps, which, textures, uniforms);
    mrw_device_end_run(steps->device);
    return true;
}
