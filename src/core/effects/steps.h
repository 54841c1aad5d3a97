/* Steps: the small programs that draw all but models, with plain triangles. The core's own are the
 * full-screen passes of steps.frag, and an add-on may bring others. */
#ifndef MRW_EFFECTS_STEPS_H
#define MRW_EFFECTS_STEPS_H

#include "core/draw/programs.h"
#include "core/gpu/render_target.h"

#define MRW_STEP_INPUTS 4

/* A texture that a step reads. */
typedef struct mrw_step_input {
    const char *name;
    mrw_texture_unit unit;
    mrw_texture_kind kind;
} mrw_step_input;

/* A constant, which is known by its address. */
typedef struct mrw_step {
    const char *label;
    const char *common; /* may be NULL; it comes before both stages, and may use VARYING */
    const char *vertex, *fragment[2];
    const char *uniform;                    /* its one array of vectors, or NULL */
    mrw_step_input inputs[MRW_STEP_INPUTS]; /* every sampler that it declares */
    mrw_blend blend;                        /* of a full-screen pass */
} mrw_step;

/* Their GL objects, each made when it is first needed. The view stack owns it. */
typedef struct mrw_steps {
    mrw_device *device; /* all that a new one needs set */
    const mrw_step *known[16];
    mrw_program programs[16];
    mrw_error failure;         /* of the last that did not compile */
    mrw_vertex_buffer corners; /* six, for a step that places them by gl_VertexID */
} mrw_steps;

/* Does all that can fail. It holds until the programs or the GPU's storage are released. */
bool mrw_step_prepare(mrw_steps *steps, const mrw_step *step, mrw_error *error);
void mrw_steps_release_programs(mrw_steps *steps);

/* Within mrw_device_begin_run, binds its program and a texture for each input. Returns the location
 * of its uniform. */
int32_t mrw_step_use(const mrw_steps *steps, const mrw_step *step, const mrw_gpu_name *textures);

/* The full-screen passes, each one triangle over the viewport. */

#define MRW_PROBE_SPACING 8 /* as in steps.frag */

typedef enum mrw_screen_step {
    MRW_STEP_CLASSIFY,
    MRW_STEP_CLASSIFY_SAMPLES,
    MRW_STEP_PACK_EDGES,
    MRW_STEP_SEARCH_COLUMNS,
    MRW_STEP_PROBE_ROWS,
    MRW_STEP_COMPOSITE,
    MRW_STEP_HIGHLIGHT,
    MRW_STEP_COPY_SAMPLES,
    MRW_STEP_COPY,
    MRW_STEP_COUNT
} mrw_screen_step;

extern const mrw_step mrw_screen_steps[MRW_STEP_COUNT];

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

/* The first is for a run that has begun. The second prepares the step, and makes a run for it. */
void mrw_step_draw(const mrw_steps *steps, mrw_screen_step which, const mrw_gpu_name *textures,
                   const mrw_step_uniforms *uniforms);
bool mrw_step_blit(mrw_steps *steps, mrw_screen_step which, const mrw_gpu_name *textures,
                   mrw_target to, const mrw_step_uniforms *uniforms, mrw_error *error);

#endif
