#include "backend_gl/offscreen/platform.h"

#include "core/base/base.h"

#include <GL/osmesa.h>

#define LIBRARY "libOSMesa.so.8"

typedef OSMesaContext (*create_function)(const int *attributes, OSMesaContext shared);
typedef GLboolean (*make_current_function)(OSMesaContext, void *, GLenum, GLsizei, GLsizei);
typedef void (*destroy_function)(OSMesaContext);

static bool create(mrw_native *native, bool core_profile, mrw_error *error)
{
    if (!mrw_native_load(native, LIBRARY, "OSMesaGetProcAddress", "OSMesaGetCurrentContext", error))
        return false;
    const int attributes[] = {OSMESA_PROFILE,
                              core_profile ? OSMESA_CORE_PROFILE : OSMESA_COMPAT_PROFILE,
                              OSMESA_CONTEXT_MAJOR_VERSION,
                              3,
                              OSMESA_CONTEXT_MINOR_VERSION,
                              3,
                              0};
    create_function create_context =
        (create_function)mrw_native_find(native, "OSMesaCreateContextAttribs");
    native->context = create_context ? create_context(attributes, NULL) : NULL;
    return native->context ||
           MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "OSMesa has no OpenGL 3.3 of this profile");
}

static bool bind_context(mrw_native *native, OSMesaContext context)
{
    make_current_function bind =
        (make_current_function)mrw_native_find(native, "OSMesaMakeCurrent");
    return bind(context, context ? &native->pixel : NULL, GL_UNSIGNED_BYTE, 1, 1);
}

static bool make_current(mrw_native *native)
{
    return bind_context(native, native->context);
}

static void destroy(mrw_native *native)
{
    if (native->get_current_context() == native->context)
        bind_context(native, NULL);
    ((destroy_function)mrw_native_find(native, "OSMesaDestroyContext"))(native->context);
}

static void release(void)
{
    mrw_native any = mrw_native_if_loaded(LIBRARY);
    if (any.library && ((void *(*)(void))mrw_native_find(&any, "OSMesaGetCurrentContext"))())
        bind_context(&any, NULL);
}

const mrw_platform mrw_osmesa_platform = {create, make_current, destroy, release};
