#include "backend_gl/offscreen/context.h"

#include "core/base/base.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <gl_loader.h>

#include <dlfcn.h>
#include <stdlib.h>

static mrw_gl_function find_function(const mrw_native_context *native, const char *name)
{
    void *symbol = dlsym(native->library, name);
    mrw_gl_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

/* Its `library` is NULL unless the process has loaded that already. */
static mrw_native_context find_loaded_library(const char *library)
{
    return (mrw_native_context){.library = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD)};
}

/* Also finds the two functions that every platform has. */
static bool load_library(mrw_native_context *native, const char *library,
                         const char *get_proc_address, const char *get_current_context,
                         mrw_error *error)
{
    *native = (mrw_native_context){.library = dlopen(library, RTLD_NOW | RTLD_LOCAL)};
    if (!native->library)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "%s", dlerror());
    native->get_proc_address =
        (mrw_gl_function(*)(const char *))find_function(native, get_proc_address);
    native->get_current_context = (void *(*)(void))find_function(native, get_current_context);
    if (!native->get_proc_address || !native->get_current_context)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "%s lacks %s", library, get_proc_address);
    return true;
}

/* EGL. Displays are never terminated: the whole process shares each, other libraries included. */

#define EGL_LIBRARY "libEGL.so.1"
#define MAX_DEVICES 32

#define CORE(native, type, name) ((type)find_function(native, #name))
#define EXTENSION(native, type, name) ((type)(native)->get_proc_address(#name))

static bool egl_create_on(mrw_native_context *native, EGLenum platform, void *device,
                          bool core_profile)
{
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        EXTENSION(native, PFNEGLGETPLATFORMDISPLAYEXTPROC, eglGetPlatformDisplayEXT);
    EGLDisplay display = get_display ? get_display(platform, device, NULL) : EGL_NO_DISPLAY;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_NONE};
    EGLConfig config;
    EGLint config_count = 0;
    if (display == EGL_NO_DISPLAY ||
        !CORE(native, PFNEGLINITIALIZEPROC, eglInitialize)(display, NULL, NULL) ||
        !CORE(native, PFNEGLCHOOSECONFIGPROC, eglChooseConfig)(display, wanted, &config, 1,
                                                               &config_count) ||
        config_count == 0)
        return false;

    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 3,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 3,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 core_profile ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                              : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                 EGL_NONE};
    /* The bound API belongs to the thread, and only the making of a context depends on it. */
    PFNEGLBINDAPIPROC bind_api = CORE(native, PFNEGLBINDAPIPROC, eglBindAPI);
    EGLenum previous_api = CORE(native, PFNEGLQUERYAPIPROC, eglQueryAPI)();
    if (!bind_api(EGL_OPENGL_API))
        return false;
    native->display = display;
    native->context = CORE(native, PFNEGLCREATECONTEXTPROC,
                           eglCreateContext)(display, config, EGL_NO_CONTEXT, attributes);
    bind_api(previous_api);
    return native->context != EGL_NO_CONTEXT;
}

static bool egl_load(mrw_native_context *native, mrw_error *error)
{
    return load_library(native, EGL_LIBRARY, "eglGetProcAddress", "eglGetCurrentContext", error);
}

/* Mesa's own variable, which other vendors' drivers do not know. */
static bool software_is_forced(void)
{
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE");
    return value && *value && strchr("1tTyY", *value);
}

static bool egl_create_on_gpu(mrw_native_context *native, bool core_profile, mrw_error *error)
{
    if (software_is_forced() || !egl_load(native, error))
        return false;
    PFNEGLQUERYDEVICESEXTPROC list =
        EXTENSION(native, PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT);
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        EXTENSION(native, PFNEGLQUERYDEVICESTRINGEXTPROC, eglQueryDeviceStringEXT);
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list || !describe || !list(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        bool software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (!software && egl_create_on(native, EGL_PLATFORM_DEVICE_EXT, devices[i], core_profile))
            return true;
    }
    return false;
}

static bool egl_create_surfaceless(mrw_native_context *native, bool core_profile, mrw_error *error)
{
    return egl_load(native, error) &&
           (egl_create_on(native, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY,
                          core_profile) ||
            MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                     "EGL has no device with OpenGL 3.3 of this profile"));
}

static bool egl_bind_context(const mrw_native_context *native, EGLContext context)
{
    return CORE(native, PFNEGLMAKECURRENTPROC, eglMakeCurrent)(native->display, EGL_NO_SURFACE,
                                                               EGL_NO_SURFACE, context);
}

static void egl_destroy(mrw_native_context *native)
{
    if (native->get_current_context() == native->context)
        egl_bind_context(native, EGL_NO_CONTEXT);
    CORE(native, PFNEGLDESTROYCONTEXTPROC, eglDestroyContext)(native->display, native->context);
}

static void egl_release(void)
{
    mrw_native_context any = find_loaded_library(EGL_LIBRARY);
    if (any.library)
        any.display = CORE(&any, PFNEGLGETCURRENTDISPLAYPROC, eglGetCurrentDisplay)();
    if (any.display != EGL_NO_DISPLAY)
        egl_bind_context(&any, EGL_NO_CONTEXT);
}

/* OSMesa. */

#define OSMESA_LIBRARY "libOSMesa.so.8"

/* Mesa 25.1 removed osmesa.h, and a build from there must still run where the library is. */
typedef struct osmesa_context *OSMesaContext;
enum {
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE,
    OSMESA_COMPAT_PROFILE,
    OSMESA_CONTEXT_MAJOR_VERSION,
    OSMESA_CONTEXT_MINOR_VERSION
};

typedef OSMesaContext (*create_function)(const int *attributes, OSMesaContext shared);
typedef GLboolean (*make_current_function)(OSMesaContext, void *, GLenum, GLsizei, GLsizei);
typedef void (*destroy_function)(OSMesaContext);

static bool osmesa_create(mrw_native_context *native, bool core_profile, mrw_error *error)
{
    if (!load_library(native, OSMESA_LIBRARY, "OSMesaGetProcAddress", "OSMesaGetCurrentContext",
                      error))
        return false;
    const int attributes[] = {OSMESA_PROFILE,
                              core_profile ? OSMESA_CORE_PROFILE : OSMESA_COMPAT_PROFILE,
                              OSMESA_CONTEXT_MAJOR_VERSION,
                              3,
                              OSMESA_CONTEXT_MINOR_VERSION,
                              3,
                              0};
    create_function create_context =
        (create_function)find_function(native, "OSMesaCreateContextAttribs");
    native->context = create_context ? create_context(attributes, NULL) : NULL;
    return native->context ||
           MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "OSMesa has no OpenGL 3.3 of this profile");
}

static bool osmesa_bind_context(mrw_native_context *native, OSMesaContext context)
{
    make_current_function bind = (make_current_function)find_function(native, "OSMesaMakeCurrent");
    return bind(context, context ? &native->pixel : NULL, GL_UNSIGNED_BYTE, 1, 1);
}

static void osmesa_destroy(mrw_native_context *native)
{
    if (native->get_current_context() == native->context)
        osmesa_bind_context(native, NULL);
    ((destroy_function)find_function(native, "OSMesaDestroyContext"))(native->context);
}

static void osmesa_release(void)
{
    mrw_native_context any = find_loaded_library(OSMESA_LIBRARY);
    if (any.library && ((void *(*)(void))find_function(&any, "OSMesaGetCurrentContext"))())
        osmesa_bind_context(&any, NULL);
}

/* The choice between them. */

/* `create` makes a context of GL 3.3 or later. */
static bool try_platform(mrw_native_context *native,
                         bool (*create)(mrw_native_context *, bool core_profile, mrw_error *),
                         mrw_gl_profile profile, mrw_error *error)
{
    return (profile != MRW_GL_PROFILE_CORE && create(native, false, error)) ||
           (profile != MRW_GL_PROFILE_COMPATIBILITY && create(native, true, error));
}

bool mrw_native_create(mrw_native_context *native, mrw_offscreen_api api, mrw_gl_profile profile,
                       mrw_error *error)
{
    if (api == MRW_OFFSCREEN_WGL)
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                        "there is no offscreen GL of that kind: only Windows has WGL");
    mrw_error of_osmesa = {0}, of_egl = {0};
    bool tries_egl = api != MRW_OFFSCREEN_OSMESA;
    if ((tries_egl && try_platform(native, egl_create_on_gpu, profile, NULL)) ||
        (api != MRW_OFFSCREEN_EGL && try_platform(native, osmesa_create, profile, &of_osmesa)) ||
        (tries_egl && try_platform(native, egl_create_surfaceless, profile, &of_egl)))
        return true;
    return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT, "there is no offscreen GL: %.400s%s%.400s",
                    of_osmesa.message, api == MRW_OFFSCREEN_ANY ? "; " : "", of_egl.message);
}

/* Mesa's OSMesa and EGL share one table of functions, and neither notices when the other takes it.
 * So the thread first gives up any context of the other one, whoever made it. */
bool mrw_native_make_current(mrw_native_context *native)
{
    if (native->display) {
        osmesa_release();
        return egl_bind_context(native, native->context);
    }
    egl_release();
    return osmesa_bind_context(native, native->context);
}

void mrw_native_destroy(mrw_native_context *native)
{
    if (native->context)
        (native->display ? egl_destroy : osmesa_destroy)(native);
}
