/* What the plugin needs of the operating system. */
#ifndef MRW_CLIENT_PLATFORM_H
#define MRW_CLIENT_PLATFORM_H

#include <marrow/gl.h>

typedef void (*platform_function)(void);

/* Both use the GL library that the engine has loaded, and give NULL if there is none. They fit
 * mrw_gl_desc. `user` points to a platform_function, at first NULL, in which the second may keep
 * the system's own: looking it up is most of what the plugin would add to a frame with
 * no models. */
mrw_gl_function platform_find_gl_function(void *user, const char *name);
void *platform_current_gl_context(void *user);

/* Succeeds also if the folder exists. */
bool platform_make_folder(const char *path);

#ifdef _WIN32
#define PLATFORM_LIBRARY_SUFFIX ".dll"
#else
#define PLATFORM_LIBRARY_SUFFIX ".so"
#endif

/* One line that names the file and the cause. */
typedef struct platform_failure {
    char text[640];
} platform_failure;

void *platform_open_library(const char *path, platform_failure *failure);
void *platform_open_library_beside_plugin(const char *name, platform_failure *failure);
platform_function platform_find_function(void *library, const char *name);
void platform_close_library(void *library);

#endif
