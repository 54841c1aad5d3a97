/* The backend for a GL context that the host owns: OpenGL 3.3 or later, compatibility or core.
 * This header needs no GL header, and Marrow links no GL library.
 *
 * Threads: the one on which the context is current. */
#ifndef MARROW_GL_H
#define MARROW_GL_H

#include <marrow/backend.h>
#include <marrow/base.h>

MRW_BEGIN_DECLARATIONS

typedef void (*mrw_gl_function)(void);

typedef enum mrw_gl_debug {
    MRW_GL_DEBUG_OFF,
    MRW_GL_DEBUG_SERIOUS,
    MRW_GL_DEBUG_ALL
} mrw_gl_debug;

typedef struct mrw_gl_desc {
    /* Required. It must also find the functions of GL 1.1, which wglGetProcAddress does not. */
    mrw_gl_function (*get_proc_address)(void *user, const char *name);
    /* Identifies the current context, so that Marrow never calls into another one. Without it, the
     * context is taken to be current always. */
    void *(*get_current_context)(void *user);
    /* For a host that caches its GL_TEXTURE_2D binding of unit 0. Marrow calls it instead of
     * glBindTexture, with that unit active, for the host's skins and to restore the binding. */
    void (*bind_texture)(void *user, uint32_t texture);
    void *user;

    mrw_allocator allocator;
    mrw_log log;    /* for the driver's debug messages */
    bool only_gl33; /* draws as on GL 3.3, whatever the context offers */

    /* For a host that takes texture names from a counter, without glGenTextures, and so would
     * overwrite Marrow's: theirs then start here. 0, or a core profile, leaves them to GL. */
    size_t first_texture_name;
} mrw_gl_desc;

MRW_API mrw_backend *mrw_gl_create_sized(const mrw_gl_desc *desc, size_t desc_size,
                                         mrw_error *error);

/* Wraps the context that is current. Fails with MRW_ERROR_UNSUPPORTED below GL 3.3. Below 4.3 it
 * draws one pixel of its own, to learn whether the driver can merge draws. */
static inline mrw_backend *mrw_gl_create(const mrw_gl_desc *desc, mrw_error *error)
{
    return mrw_gl_create_sized(desc, sizeof *desc, error);
}

/* Makes no GL call, except to turn off debug output that is still on. For that its context must be
 * current, unless it is gone. NULL is ignored. */
MRW_API void mrw_gl_destroy(mrw_backend *backend);

/* Sends the driver's debug messages to the log. This takes over the context's debug callback until
 * it is turned off. Fails without GL 4.3 or KHR_debug. */
MRW_API bool mrw_gl_set_debug(mrw_backend *backend, mrw_gl_debug level, mrw_error *error);

MRW_END_DECLARATIONS

#endif
