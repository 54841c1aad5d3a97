/* Compiles and draws the steps of steps.frag, each one triangle over the viewport. */
#ifndef MRW_EFFECTS_STEPS_H
#define MRW_EFFECTS_STEPS_H

#include "core/gpu/blank_array.h"
#include "core/shaders/programs.h"

#define MRW_PROBE_SPACING 8

/* As steps.frag reads it. */
typedef struct mrw_step_uniforms {
    mrw_rectangle mask, reached, visible;
    int32_t reach;
    uint32_t samples;      /* of the screen */
    float depth_tolerance; /* negative if nothing can hide a pixel */
    uint32_t mark;
    uint32_t reversed_depth, padding[3];
} mrw_step_uniforms;

typedef struct mrw_step_run {
    mrw_device *device;
    const mrw_blank_array *triangle;
    mrw_step_uniforms uniforms;
} mrw_step_run;

typedef struct mrw_step_source {
    const char *name;        /* the macro that selects it */
    mrw_sampler samplers[4]; /* all that it declares */
} mrw_step_source;

/* As mrw_program_prepare does. */
bool mrw_step_compile(mrw_program *program, mrw_device *device, const mrw_step_source *step,
                      mrw_error *failure, mrw_error *error);

void mrw_step_run_open(const mrw_step_run *run, const mrw_target *target, mrw_blend blend,
                       mrw_depth_mode depth);
void mrw_step_run_bind(const mrw_step_run *run, mrw_texture_unit unit, mrw_texture_kind kind,
                       mrw_gpu_name texture);
void mrw_step_run_draw(const mrw_step_run *run, const mrw_program *program);
void mrw_step_run_close(const mrw_step_run *run);

#endif
