/* A framebuffer of Marrow's own, with the textures that it draws into. */
#ifndef MRW_GPU_CANVAS_H
#define MRW_GPU_CANVAS_H

#include "core/gpu/device.h"

typedef struct mrw_canvas_layout {
    uint32_t width, height;
    mrw_format color, depth; /* either may be none */
    uint32_t samples;
} mrw_canvas_layout;

/* Zeroed is none. */
typedef struct mrw_canvas {
    mrw_canvas_layout layout;
    mrw_gpu_name framebuffer, color, depth;
} mrw_canvas;

static inline mrw_texture_kind mrw_canvas_kind(const mrw_canvas *canvas)
{
    return canvas->layout.samples ? MRW_KIND_MULTISAMPLE : MRW_KIND_PLAIN;
}

/* Its contents are undefined. On failure the canvas is none. */
bool mrw_canvas_create(mrw_canvas *canvas, mrw_device *device, mrw_canvas_layout layout,
                       mrw_error *error);

/* Whether it has these formats and samples, and at least this size. */
bool mrw_canvas_holds(const mrw_canvas *canvas, mrw_canvas_layout layout);

/* Replaces it unless it holds the layout. It only grows, and in steps, so as to settle soon. */
bool mrw_canvas_reserve(mrw_canvas *canvas, mrw_device *device, mrw_canvas_layout layout,
                        mrw_error *error);

void mrw_canvas_release(mrw_canvas *canvas, mrw_device *device);

#endif
