/* A GL context and a framebuffer with no window, for tools, tests and benchmarks. OSMesa and EGL
 * are loaded at run time, so a program runs where either is missing. Windows has WGL instead.
 *
 * Threads: the one that created it. */
#ifndef MARROW_OFFSCREEN_H
#define MARROW_OFFSCREEN_H

#include <marrow/gl.h>

MRW_BEGIN_DECLARATIONS

typedef struct mrw_offscreen mrw_offscreen;

/* With LIBGL_ALWAYS_SOFTWARE=1 in the environment, no GPU is tried. */
typedef enum mrw_offscreen_api {
    MRW_OFFSCREEN_ANY, /* EGL on a GPU, or else OSMesa, or else EGL in software; or WGL */
    MRW_OFFSCREEN_OSMESA,
    MRW_OFFSCREEN_EGL, /* on a GPU if there is one */
    MRW_OFFSCREEN_WGL  /* on a hidden window, so it needs a desktop */
} mrw_offscreen_api;

typedef enum mrw_gl_profile {
    MRW_GL_PROFILE_ANY, /* compatibility if it is there, otherwise core */
    MRW_GL_PROFILE_COMPATIBILITY,
    MRW_GL_PROFILE_CORE
} mrw_gl_profile;

typedef struct mrw_offscreen_desc {
    uint32_t width, height; /* in pixels; 0 means 512 */
    uint32_t samples;       /* for MSAA; 0 and 1 mean none */
    mrw_offscreen_api api;
    mrw_gl_profile profile;
    mrw_allocator allocator;
    mrw_log log;    /* see mrw_gl_set_debug */
    bool only_gl33; /* see mrw_gl_desc */
} mrw_offscreen_desc;

MRW_API mrw_offscreen *mrw_offscreen_create_sized(const mrw_offscreen_desc *desc, size_t desc_size,
                                                  mrw_error *error);

/* Leaves the new context current, with its framebuffer (RGBA8, 24-bit depth, 8-bit stencil) bound
 * and cleared, and the viewport covering it. `desc` may be NULL. */
static inline mrw_offscreen *mrw_offscreen_create(const mrw_offscreen_desc *desc, mrw_error *error)
{
    return mrw_offscreen_create_sized(desc, sizeof *desc, error);
}

/* Destroys the context and its backend. NULL is ignored. */
MRW_API void mrw_offscreen_destroy(mrw_offscreen *offscreen);

/* For mrw_renderer_desc. It belongs to `offscreen`. */
MRW_API mrw_backend *mrw_offscreen_get_backend(mrw_offscreen *offscreen);

/* Needed only when a thread uses several contexts. */
MRW_API bool mrw_offscreen_make_current(mrw_offscreen *offscreen, mrw_error *error);

/* GL_RENDERER, such as "llvmpipe". */
MRW_API const char *mrw_offscreen_get_renderer_name(const mrw_offscreen *offscreen);

/* For making GL calls of one's own. */
MRW_API mrw_gl_function mrw_offscreen_get_proc_address(const mrw_offscreen *offscreen,
                                                       const char *name);

/* The three below need the context to be current. */

/* Clears colour and depth, turning the scissor test off and the write masks on. */
MRW_API void mrw_offscreen_clear(mrw_offscreen *offscreen, mrw_rgb color, uint8_t alpha);

/* Waits until everything has been drawn. */
MRW_API void mrw_offscreen_finish(mrw_offscreen *offscreen);

/* Writes width * height RGBA pixels, top row first. Over a transparent black clear, their colour is
 * premultiplied by their alpha. */
MRW_API void mrw_offscreen_read(mrw_offscreen *offscreen, uint8_t *rgba);

MRW_END_DECLARATIONS

#endif
