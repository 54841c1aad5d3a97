/* GL's types and constants, and a table of one context's functions. The GL backend shares it with
 * the project's programs, since it is no part of Marrow's API.
 *
 * Threads: the one on which the context is current. */
#ifndef MRW_GL_LOADER_H
#define MRW_GL_LOADER_H

#include <marrow/gl.h>

#ifdef _WIN32
#define MRW_GL_CALL __stdcall
#else
#define MRW_GL_CALL
#endif

/* For this one macro, glcorearb.h would bring in windows.h with all of its own. */
#ifdef APIENTRY
#include <glcorearb.h>
#else
#define APIENTRY MRW_GL_CALL
#include <glcorearb.h>
#undef APIENTRY
#endif

#include "gl_compatibility.h"

MRW_BEGIN_DECLARATIONS

#define MRW_GL_EXTENSIONS(X)                                                                       \
    X(ARB_buffer_storage)                                                                          \
    X(ARB_clip_control)                                                                            \
    X(ARB_multi_bind)                                                                              \
    X(ARB_texture_filter_anisotropic)                                                              \
    X(EXT_texture_filter_anisotropic)                                                              \
    X(KHR_debug)

/* A function that the context lacks is NULL. */
typedef struct mrw_gl_api {
    int version; /* 43 for GL 4.3, or 0 if there is no context */
#define EXTENSION(name) bool name;
    MRW_GL_EXTENSIONS(EXTENSION)
#undef EXTENSION
#define FUNCTION(type, name, is_present) type name;
#include "gl_functions.h"
#undef FUNCTION
} mrw_gl_api;

/* Fills `gl` from the current context. Below GL 3.3 it finds only the version, and fails. */
bool mrw_gl_load(mrw_gl_api *gl, mrw_gl_function (*find)(void *user, const char *name), void *user);

MRW_END_DECLARATIONS

#endif
