/* Preloaded into the engine, this counts the GL draw calls of the engine and the plugin alike. Both
 * get their GL functions from SDL. */
#include <gl_loader.h>

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

EXPORT uint64_t counted_draw_calls;

/* clang-format off */
#define DRAW_CALLS(X) \
    X(glBegin, (GLenum mode), (mode)) \
    X(glDrawArrays, (GLenum mode, GLint first, GLsizei count), (mode, first, count)) \
    X(glDrawElements, (GLenum mode, GLsizei count, GLenum type, const void *indices), \
      (mode, count, type, indices)) \
    X(glDrawRangeElements, \
      (GLenum mode, GLuint low, GLuint high, GLsizei count, GLenum type, const void *indices), \
      (mode, low, high, count, type, indices)) \
    X(glDrawElementsBaseVertex, \
      (GLenum mode, GLsizei count, GLenum type, const void *indices, GLint base), \
      (mode, count, type, indices, base)) \
    X(glDrawElementsInstancedBaseVertex, \
      (GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei copies, GLint base), \
      (mode, count, type, indices, copies, base)) \
    X(glMultiDrawElementsBaseVertex, \
      (GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices, GLsizei draws, \
       const GLint *bases), \
      (mode, counts, type, indices, draws, bases)) \
    X(glMultiDrawElementsIndirect, \
      (GLenum mode, GLenum type, const void *commands, GLsizei draws, GLsizei stride), \
      (mode, type, commands, draws, stride))
/* clang-format on */

#define DEFINE(name, parameters, arguments)                                                        \
    static mrw_gl_function real_##name;                                                            \
    static void counted_##name parameters                                                          \
    {                                                                                              \
        counted_draw_calls++;                                                                      \
        __typeof__(&counted_##name) real = (__typeof__(&counted_##name))real_##name;               \
        real arguments;                                                                            \
    }
DRAW_CALLS(DEFINE)

EXPORT mrw_gl_function SDL_GL_GetProcAddress(const char *wanted);

mrw_gl_function SDL_GL_GetProcAddress(const char *wanted)
{
    void *address = dlsym(dlopen("libSDL2-2.0.so.0", RTLD_NOW), "SDL_GL_GetProcAddress");
    mrw_gl_function (*find)(const char *name);
    memcpy(&find, &address, sizeof find);
    mrw_gl_function function = find(wanted);

#define REPLACE(name, parameters, arguments)                                                       \
    if (function && strcmp(wanted, #name) == 0) {                                                  \
        real_##name = function;                                                                    \
        return (mrw_gl_function)counted_##name;                                                    \
    }
    DRAW_CALLS(REPLACE)
    return function;
}
