/* A way to get a GL context with no window. Its library is loaded at run time, and stays loaded:
 * drivers leave threads and exit handlers behind. */
#ifndef MRW_BACKEND_GL_OFFSCREEN_PLATFORM_H
#define MRW_BACKEND_GL_OFFSCREEN_PLATFORM_H

#include <marrow/gl.h>

typedef struct mrw_native {
    void *library;
    void *display;
    void *context;
    uint32_t pixel; /* OSMesa insists on a buffer, though Marrow draws to a framebuffer object */

    mrw_gl_function (*get_proc_address)(const char *name);
    void *(*get_current_context)(void);
} mrw_native;

typedef struct mrw_platform {
    /* Makes a context of GL 3.3 or later, without making it current. */
    bool (*create)(mrw_native *native, bool core_profile, mrw_error *error);
    bool (*make_current)(mrw_native *native);
    void (*destroy)(mrw_native *native);
    /* Leaves the thread with no context of this platform, whoever made it. */
    void (*release)(void);
} mrw_platform;

extern const mrw_platform mrw_osmesa_platform;
extern const mrw_platform mrw_egl_gpu_platform, mrw_egl_surfaceless_platform;

/* Loads the library, and finds the two functions that every platform has. */
bool mrw_native_load(mrw_native *native, const char *library, const char *get_proc_address,
                     const char *get_current_context, mrw_error *error);

/* Its `library` is NULL unless the process has loaded that already. */
mrw_native mrw_native_if_loaded(const char *library);

mrw_gl_function mrw_native_find(const mrw_native *native, const char *name);

#endif
