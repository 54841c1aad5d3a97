/* Displays are never terminated: each is shared by the whole process, other libraries included. */
#include "backend_gl/offscreen/platform.h"

#include "core/base/base.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <stdlib.h>
#include <string.h>

#define LIBRARY "libEGL.so.1"
#define MAX_DEVICES 32

#define CORE(native, type, name) ((type)mrw_native_find(native, #name))
#define EXTENSION(native, type, name) ((type)(native)->get_proc_address(#name))

static bool create_on(mrw_native *native, EGLenum platform, void *device, bool core_profile)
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

static bool load(mrw_native *native, mrw_error *error)
{
    return mrw_native_load(native, LIBRARY, "eglGetProcAddress", "eglGetCurrentContext", error);
}

/* Mesa's own variable, which other vendors' drivers do not know. */
static bool software_is_forced(void)
{
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE");
    return value && *value && strchr("1tTyY", *value);
}

static bool create_on_gpu(mrw_native *native, bool core_profile, mrw_error *error)
{
    if (software_is_forced() || !load(native, error))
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
        if (!software && create_on(native, EGL_PLATFORM_DEVICE_EXT, devices[i], core_profile))
            return true;
    }
    return false;
}

static bool create_surfaceless(mrw_native *native, bool core_profile, mrw_error *error)
{
    return load(native, error) &&
           (create_on(native, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, core_profile) ||
            MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                     "EGL has no device with OpenGL 3.3 of this profile"));
}

static bool bind_context(const mrw_native *native, EGLContext context)
{
    return CORE(native, PFNEGLMAKECURRENTPROC, eglMakeCurrent)(native->display, EGL_NO_SURFACE,
                                                               EGL_NO_SURFACE, context);
}

static bool make_current(mrw_native *native)
{
    return bind_context(native, native->context);
}

static void destroy(mrw_native *native)
{
    if (native->get_current_context() == native->context)
        bind_context(native, EGL_NO_CONTEXT);
    CORE(native, PFNEGLDESTROYCONTEXTPROC, eglDestroyContext)(native->display, native->context);
}

static void release(void)
{
    mrw_native any = mrw_native_if_loaded(LIBRARY);
    if (any.library)
        any.display = CORE(&any, PFNEGLGETCURRENTDISPLAYPROC, eglGetCurrentDisplay)();
    if (any.display != EGL_NO_DISPLAY)
        bind_context(&any, EGL_NO_CONTEXT);
}

const mrw_platform mrw_egl_gpu_platform = {create_on_gpu, make_current, destroy, release};
const mrw_platform mrw_egl_surfaceless_platform = {create_surfaceless, make_current, destroy,
                                                   release};
