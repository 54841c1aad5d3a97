#include "gl_loader.h"

#include <stdlib.h>
#include <string.h>

static bool is_at_least(const mrw_gl_api *gl, int major, int minor)
{
    return gl->major > major || (gl->major == major && gl->minor >= minor);
}

static void read_version(mrw_gl_api *gl)
{
    const char *text = (const char *)gl->GetString(GL_VERSION);
    if (!text)
        return;
    /* OpenGL ES puts its name first. */
    char *end;
    gl->major = (int)strtol(text + strcspn(text, "0123456789"), &end, 10);
    gl->minor = *end == '.' ? (int)strtol(end + 1, NULL, 10) : 0;
    gl->VERSION_3_3 = is_at_least(gl, 3, 3);
    gl->VERSION_4_0 = is_at_least(gl, 4, 0);
    gl->VERSION_4_1 = is_at_least(gl, 4, 1);
    gl->VERSION_4_3 = is_at_least(gl, 4, 3);
    gl->VERSION_4_4 = is_at_least(gl, 4, 4);
    gl->VERSION_4_5 = is_at_least(gl, 4, 5);
    gl->VERSION_4_6 = is_at_least(gl, 4, 6);
}

static void read_extensions(mrw_gl_api *gl)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *found = (const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
#define EXTENSION(name) gl->name = gl->name || (found && strcmp(found, "GL_" #name) == 0);
        MRW_GL_EXTENSIONS(EXTENSION)
    }
}

bool mrw_gl_load(mrw_gl_api *gl, mrw_gl_function (*find)(void *user, const char *name), void *user)
{
    *gl = (mrw_gl_api){.GetString = (PFNGLGETSTRINGPROC)find(user, "glGetString"),
                       .GetStringi = (PFNGLGETSTRINGIPROC)find(user, "glGetStringi"),
                       .GetIntegerv = (PFNGLGETINTEGERVPROC)find(user, "glGetIntegerv")};
    if (!gl->GetString || !gl->GetIntegerv)
        return false;
    read_version(gl);
    if (!gl->VERSION_3_3 || !gl->GetStringi)
        return false;
    read_extensions(gl);

    /* GLX answers to any name at all, so a function is asked for only if it was promised. */
#define FUNCTION(type, name, is_present)                                                           \
    gl->name = (is_present) ? (type)find(user, "gl" #name) : NULL;
#include "gl_functions.h"
    return true;
}
