/* The engine's GL context. */
#ifndef MRW_CLIENT_ENGINE_GL_H
#define MRW_CLIENT_ENGINE_GL_H

#include "client/platform.h"

typedef struct engine_gl {
    mrw_gl_function (*get_proc_address)(const char *name); /* Xash3D's own, or NULL */
    platform_function get_context;
    void *context;
    bool context_is_new; /* until the start of a frame has dealt with it */
} engine_gl;

mrw_gl_function engine_gl_find(const engine_gl *gl, const char *name);

/* Asking the system is too slow for every draw, and an engine keeps its context within a view. So
 * call this wherever the engine may have changed it. */
void engine_gl_note_context(engine_gl *gl);

#endif
