/* What the plugin needs of the operating system. */
#ifndef MRW_CLIENT_PLATFORM_H
#define MRW_CLIENT_PLATFORM_H

#include <marrow/gl.h>

#include <stdio.h>
#include <string.h>

typedef void (*platform_function)(void);

/* Both use the GL library that the engine has loaded, and give NULL if there is none. They fit
 * mrw_gl_desc. `user` points to a platform_function, at first NULL, in which the second may keep
 * the system's own: looking it up is most of what the plugin would add to a frame with
 * no models. */
mrw_gl_function platform_find_gl_function(void *user, const char *name);
void *platform_current_gl_context(void *user);

/* An export of the library that holds `neighbor`, or NULL. */
platform_function platform_find_function_beside(platform_function neighbor, const char *name);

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
    bool is_encrypted;
} platform_failure;

/* Old builds of GoldSrc have clients in a format of their own. Closes `file`, which may be NULL. */
static inline void platform_note_encryption(platform_failure *failure, FILE *file, const char *name)
{
    static const uint8_t mark[] = {0x78, 0x56, 0x34, 0x12};
    uint8_t start[64 + sizeof mark];
    if (!file)
        return;
    failure->is_encrypted =
        fread(start, sizeof start, 1, file) == 1 && memcmp(&start[64], mark, sizeof mark) == 0;
    fclose(file);
    if (failure->is_encrypted)
        snprintf(failure->text, sizeof failure->text, "%.600s is encrypted", name);
}

void *platform_open_library(const char *path, platform_failure *failure);
void *platform_open_library_beside_plugin(const char *name, platform_failure *failure);
platform_function platform_find_function(void *library, const char *name);
void platform_close_library(void *library);

/* In a message box, if the engine has loaded a library that has one. */
void platform_show_error(const char *text);

#endif
