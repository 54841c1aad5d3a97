/* A GL context with no window to see, from EGL or OSMesa, or on Windows from WGL. The library is
 * loaded at run time, and stays loaded: drivers leave threads and exit handlers behind. */
#ifndef MRW_BACKEND_GL_OFFSCREEN_CONTEXT_H
#define MRW_BACKEND_GL_OFFSCREEN_CONTEXT_H

#include <marrow/offscreen.h>

/* A context and the library that made it. Zeroed is none. An mrw_offscreen owns it. */
typedef struct mrw_native_context {
    void *library;
    void *window;  /* WGL's */
    void *display; /* EGL's, or the window's device context; OSMesa has none */
    void *context;
    uint32_t pixel; /* OSMesa insists on a buffer, though Marrow draws to a framebuffer object */

    mrw_gl_function (*get_proc_address)(const char *name);
    void *(*get_current_context)(void);
} mrw_native_context;

/* It must be destroyed even after a failure. */
bool mrw_native_create(mrw_native_context *native, mrw_offscreen_api api, mrw_gl_profile profile,
                       mrw_error *error);
bool mrw_native_make_current(mrw_native_context *native);
void mrw_native_destroy(mrw_native_context *native);

#endif
