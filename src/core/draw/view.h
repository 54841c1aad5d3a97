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
    float time;
    float brightest;   /* that a colour may be */
    float viewport[4]; /* set once a material needs it */
    float clip_plane[4];
} mrw_view_uniforms;

/* How a pass or the renderer's honoured flags change the style of every mesh. */
enum {
    MRW_OVERRIDE_ORDER = 1 << 0, /* depth does not sort triangles, so they keep the file's order */
    MRW_OVERRIDE_FOG = 1 << 1,   /* fog is the lines' colour, so no mesh is spared */
    MRW_OVERRIDE_FULLBRIGHT = 1 << 2,
    MRW_OVERRIDE_TWO_SIDED = 1 << 3,
    MRW_OVERRIDE_DOUBLE_FACE = 1 << 4
};

/* The camera and the target of a pass. A run and a retained packet each have a copy. */
typedef struct mrw_view {
    mrw_view_uniforms uniforms;
    mrw_target target;
    mrw_level level; /* the least that can draw in it */
    uint8_t overrides;
    bool mirrored;
    bool is_finite;
    bool has_steady_host;
} mrw_view;

/* Asks GL if the pass left the viewport to the host. */
mrw_rectangle mrw_view_viewport(const mrw_view *view, mrw_backend *backend);

void mrw_view_set_viewport_uniform(mrw_view *view, mrw_rectangle viewport);

bool mrw_view_build(mrw_view *view, const mrw_pass_desc *desc, mrw_error *error);

/* Rectangles of pixels. */

static inline bool mrw_area_is_empty(mrw_rectangle area)
{
    return area.width <= 0 || area.height <= 0;
}

/* Any of these may be given an empty area. */
mrw_rectangle mrw_area_union(mrw_rectangle a, mrw_rectangle b);
mrw_rectangle mrw_area_intersection(mrw_rectangle a, mrw_rectangle b);
mrw_rectangle mrw_area_grown(mrw_rectangle area, int32_t pixels);
bool mrw_area_contains(mrw_rectangle outer, mrw_rectangle inner);

/* Empty unless the right and top edges lie past the other two. */
mrw_rectangle mrw_area_between(int64_t left, int64_t bottom, int64_t right, int64_t top);

#endif
