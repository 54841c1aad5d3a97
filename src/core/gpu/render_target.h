/* A framebuffer of Marrow's own, with the textures that it draws into. */
#ifndef MRW_GPU_RENDER_TARGET_H
#define MRW_GPU_RENDER_TARGET_H

#include "core/gpu/device.h"

/* The size and formats of a render target. */
typedef struct mrw_render_target_layout {
    uint32_t width, height;
    mrw_format color, depth; /* either may be none */
    uint32_t samples;
} mrw_render_target_layout;

/* A framebuffer and its textures. Whoever draws into it owns it. Zeroed is none. */
typedef struct mrw_render_target {
    mrw_render_target_layout layout;
    mrw_gpu_name framebuffer, color, depth;
} mrw_render_target;

/* Its contents are undefined. On failure the target is none. */
bool mrw_render_target_create(mrw_render_target *target, mrw_device *device,
                              mrw_render_target_layout layout, mrw_error *error);

/* Whether it has these formats and samples, and at least this size. */
bool mrw_render_target_holds(const mrw_render_target *target, mrw_render_target_layout layout);

/* Replaces it unless it holds the layout. It only grows, and in steps, so as to settle soon. */
bool mrw_render_target_reserve(mrw_render_target *target, mrw_device *device,
                               mrw_render_target_layout layout, mrw_error *error);

void mrw_render_target_release(mrw_render_target *target, mrw_device *device);

#endif
