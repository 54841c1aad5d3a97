/* The full-screen passes of steps.frag, each one triangle over the viewport. */
#ifndef MRW_EFFECTS_STEPS_H
#define MRW_EFFECTS_STEPS_H

#include "core/gpu/render_target.h"
#include "core/shaders/programs.h"

#define MRW_PROBE_SPACING 8

typedef enum mrw_step {
    MRW_STEP_CLASSIFY,
    MRW_STEP_CLASSIFY_SAMPLES,
    MRW_STEP_PACK_EDGES,
    MRW_STEP_SEARCH_COLUMNS,
    MRW_STEP_PROBE_ROWS,
    MRW_STEP_COMPOSITE,
    MRW_STEP_HIGHLIGHT, /* these three read one render target */
    MRW_STEP_COPY_SAMPLES,
    MRW_STEP_COPY,
    MRW_STEP_COUNT
} mrw_step;

/* Their GL objects, each made when it is first needed. The view stack owns it. */
typedef struct mrw_steps {
    mrw_device *device; /* all that a new one needs set */
    mrw_program programs[MRW_STEP_COUNT];
    mrw_error failure; /* of the last that did not compile */
    mrw_vertex_buffer triangle;
} mrw_steps;

/* As steps.frag reads it. */
typedef struct mrw_step_uniforms {
    mrw_rectangle mask, reached, visible;
    int32_t reach;
    uint32_t samples;      /* of the screen */
    float depth_tolerance; /* negative if nothing can hide a pixel */
    uint32_t mark;
    uint32_t reversed_depth;
    float brightest;
    uint32_t padding[2];
} mrw_step_uniforms;

/* Does all that can fail. */
bool mrw_step_prepare(mrw_steps *steps, mrw_step step, mrw_error *error);
void mrw_steps_release_programs(mrw_steps *steps);

/* Begins a run with this step's blending and depth. mrw_device_end_run ends it. */
void mrw_step_begin_run(const mrw_steps *steps, mrw_step step, mrw_target target);
void mrw_step_bind(const mrw_steps *steps, mrw_texture_unit unit, mrw_texture_kind kind,
                   mrw_gpu_name texture);
void mrw_step_draw(const mrw_steps *steps, mrw_step step, const mrw_step_uniforms *uniforms);

/* All of the above, for a step that reads one render target. */
bool mrw_step_blit(mrw_steps *steps, mrw_step step, const mrw_render_target *from, mrw_target to,
                   const mrw_step_uniforms *uniforms, mrw_error *error);

#endif
