#include "client/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* The names of GLX's or EGL's library and functions. */
typedef struct window_system {
    const char *library, *get_current_context, *get_proc_address;
} window_system;

static const window_system window_systems[] = {
    {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
    {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
};

static platform_function find_and_close(void *library, const char *name)
{
    if (!library)
        return NULL;
    platform_function function = platform_find_function(library, name);
    dlclose(library);
    return function;
}

/* The library is pinned, so that the function stays valid if the engine closes it for a restart. */
static platform_function find_in_loaded(const char *library_name, const char *name)
{
    return find_and_close(dlopen(library_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE), name);
}

static void *ask_for_context(platform_function get)
{
    return get ? ((void *(*)(void))get)() : NULL;
}

/* Both libraries can be loaded at once, so the one in use is the one that has a context. */
static const window_system *find_current(platform_function *get_context)
{
    for (size_t i = 0; i < sizeof window_systems / sizeof *window_systems; i++) {
        const window_system *system = &window_systems[i];
        *get_context = find_in_loaded(system->library, system->get_current_context);
        if (ask_for_context(*get_context))
            return system;
    }
    return NULL;
}

mrw_gl_function platform_find_gl_function(void *user, const char *name)
{
    (void)user;
    platform_function get_context;
    const window_system *system = find_current(&get_context);
    platform_function find =
        system ? find_in_loaded(system->library, system->get_proc_address) : NULL;
    return find ? ((mrw_gl_function(*)(const char *))find)(name) : NULL;
}

void *platform_current_gl_context(void *user)
{
    platform_function *get = user;
    void *context = ask_for_context(*get);
    return context || !find_current(get) ? context : ask_for_context(*get);
}

platform_function platform_find_function_beside(platform_function neighbor, const char *name)
{
    void *address;
    memcpy(&address, &neighbor, sizeof address);
    Dl_info library;
    void *handle =
        dladdr(address, &library) ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return find_and_close(handle, name);
}

void platform_show_error(const char *text)
{
    const uint32_t error_icon = 0x10;
    platform_function show = find_in_loaded("libSDL2-2.0.so.0", "SDL_ShowSimpleMessageBox");
    if (show)
        ((int (*)(uint32_t, const char *, const char *, void *))show)(error_icon, "Marrow", text,
                                                                      NULL);
}

bool platform_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

void *platform_open_library(const char *path, platform_failure *failure)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    snprintf(failure->text, sizeof failure->text, "%s", dlerror());
    platform_note_encryption(failure, fopen(path, "rb"), path);
    return NULL;
}

void *platform_open_library_beside_plugin(const char *name, platform_failure *failure)
{
    Dl_info plugin;
    dladdr(window_systems, &plugin);
    const char *slash = strrchr(plugin.dli_fname, '/');
    int folder_length = slash ? (int)(slash + 1 - plugin.dli_fname) : 0;
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%.*s%s", folder_length, plugin.dli_fname, name);
    return platform_open_library(path, failure);
}

platform_function platform_find_function(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    platform_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

void platform_close_library(void *library)
{
    dlclose(library);
}
