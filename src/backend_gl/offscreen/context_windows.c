/* WGL. A context needs a window, which is never shown. */
#include "backend_gl/offscreen/context.h"

#include "core/base/base.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define LIBRARY "opengl32.dll"

/* From WGL_ARB_create_context and WGL_ARB_create_context_profile. */
#define CONTEXT_MAJOR_VERSION 0x2091
#define CONTEXT_MINOR_VERSION 0x2092
#define CONTEXT_PROFILE_MASK 0x9126
#define CORE_PROFILE_BIT 1
#define COMPATIBILITY_PROFILE_BIT 2

typedef HGLRC(WINAPI *create_function)(HDC device);
typedef HGLRC(WINAPI *create_with_attributes_function)(HDC device, HGLRC shared, const int *list);
typedef BOOL(WINAPI *make_current_function)(HDC device, HGLRC context);
typedef BOOL(WINAPI *delete_function)(HGLRC context);
typedef void *(WINAPI *get_current_function)(void);
typedef mrw_gl_function(WINAPI *get_proc_address_function)(const char *name);

static mrw_gl_function find_export(const char *name)
{
    return (mrw_gl_function)GetProcAddress(GetModuleHandleA(LIBRARY), name);
}

/* The library exports GL 1.1, and the driver has the rest. */
static mrw_gl_function get_proc_address(const char *name)
{
    mrw_gl_function exported = find_export(name);
    return exported ? exported
                    : ((get_proc_address_function)find_export("wglGetProcAddress"))(name);
}

/* Looked up once, since it is asked for in every frame. Each thread would store the same. */
static get_current_function wgl_get_current_context;

static void *get_current_context(void)
{
    return wgl_get_current_context();
}

static bool bind_context(HDC device, HGLRC context)
{
    return ((make_current_function)find_export("wglMakeCurrent"))(device, context);
}

/* If it is current, the thread is left with none. */
static void delete_context(HGLRC context)
{
    if (context)
        ((delete_function)find_export("wglDeleteContext"))(context);
}

static bool create_window(mrw_native_context *native)
{
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL |
                                                     PFD_DOUBLEBUFFER,
                                          .cColorBits = 24};
    native->window = CreateWindowExA(0, "STATIC", "", WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS,
                                     0, 0, 1, 1, NULL, NULL, NULL, NULL);
    native->display = native->window ? GetDC(native->window) : NULL;
    return native->display &&
           SetPixelFormat(native->display, ChoosePixelFormat(native->display, &format), &format);
}

static HGLRC create_with_profile(HDC device, int profile_bit)
{
    const int attributes[] = {
        CONTEXT_MAJOR_VERSION, 3, CONTEXT_MINOR_VERSION, 3, CONTEXT_PROFILE_MASK, profile_bit, 0};
    create_with_attributes_function create =
        (create_with_attributes_function)get_proc_address("wglCreateContextAttribsARB");
    return create ? create(device, NULL, attributes) : NULL;
}

/* The call that takes a version can be found only while an older kind of context is current. */
static HGLRC create_context(HDC device, mrw_gl_profile profile)
{
    HDC previous_device = ((get_current_function)find_export("wglGetCurrentDC"))();
    HGLRC previous = get_current_context(), context = NULL;
    HGLRC legacy = ((create_function)find_export("wglCreateContext"))(device);
    if (legacy && bind_context(device, legacy)) {
        if (profile != MRW_GL_PROFILE_CORE)
            context = create_with_profile(device, COMPATIBILITY_PROFILE_BIT);
        if (!context && profile != MRW_GL_PROFILE_COMPATIBILITY)
            context = create_with_profile(device, CORE_PROFILE_BIT);
    }
    bind_context(previous_device, previous);
    delete_context(legacy);
    return context;
}

bool mrw_native_create(mrw_native_context *native, mrw_offscreen_api api, mrw_gl_profile profile,
                       mrw_error *error)
{
    if (api != MRW_OFFSCREEN_ANY && api != MRW_OFFSCREEN_WGL)
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                        "there is no offscreen GL of that kind: Windows has only WGL");
    native->library = LoadLibraryA(LIBRARY);
    if (!native->library)
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                        "there is no offscreen GL: " LIBRARY " cannot be loaded");
    wgl_get_current_context = (get_current_function)find_export("wglGetCurrentContext");
    native->get_proc_address = get_proc_address;
    native->get_current_context = get_current_context;
    if (!create_window(native))
        return MRW_FAIL(
            error, MRW_ERROR_NO_CONTEXT,
            "there is no offscreen GL: WGL needs a desktop, to make a hidden window on");
    native->context = create_context(native->display, profile);
    return native->context ||
           MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                    "there is no offscreen GL: the graphics driver has no OpenGL 3.3 of this "
                    "profile");
}

bool mrw_native_make_current(mrw_native_context *native)
{
    return bind_context(native->display, native->context);
}

void mrw_native_destroy(mrw_native_context *native)
{
    delete_context(native->context);
    if (native->display)
        ReleaseDC(native->window, native->display);
    if (native->window)
        DestroyWindow(native->window);
}
