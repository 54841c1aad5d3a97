#include "gl_loader.h"

#include <stdlib.h>
#include <string.h>

static int read_version(const mrw_gl_api *gl)
{
    const char *text = (const char *)gl->GetString(GL_VERSION);
    if (!text)
        return 0;
    /* OpenGL ES puts its name first. */
    char *end;
    int major = (int)strtol(text + strcspn(text, "0123456789"), &end, 10);
    return major * 10 + (*end == '.' ? (int)strtol(end + 1, NULL, 10) : 0);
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
    gl->version = read_version(gl);
    if (gl->version < 33 || !gl->GetStringi)
        return false;
    read_extensions(gl);

    /* GLX answers to any name at all, so a function is asked for only if it was promised. */
#define FUNCTION(type, name, is_present)                                                           \
    gl->name = (is_present) ? (type)find(user, "gl" #name) : NULL;
#include "gl_functions.h"
    return true;
}
