/* What all the packets of a pass share. */
#ifndef MRW_DRAW_VIEW_H
#define MRW_DRAW_VIEW_H

#include "core/gpu/commands.h"
#include "core/shaders/interface.h"

/* As common.glsl reads it. */
typedef struct mrw_view_uniforms {
    float clip_from_world[4][4];
    float depth_from_world[4];
    float eye[4];
    float shell_eye[4];
    float right[4];
    float fog_color[3];
    float fog_mode;
    float fog_scale, fog_offset; /* from depth to the amount of fog, which is 0 for none */
    float time, unused;
    float viewport[4]; /* set once a material needs it */
} mrw_view_uniforms;

typedef struct mrw_view {
    mrw_view_uniforms uniforms;
    mrw_target target;
    mrw_level level; /* the least that can draw in it */
    bool mirrored;
    bool is_finite;
    bool has_steady_host;
} mrw_view;

/* Asks GL if the pass left the viewport to the host. */
mrw_rectangle mrw_view_viewport(const mrw_view *view, mrw_backend *backend);

void mrw_view_set_viewport_uniform(mrw_view *view, mrw_rectangle viewport);

bool mrw_view_build(mrw_view *view, const mrw_pass_desc *desc, mrw_error *error);

#endif
