/* What the plugin needs of the operating system, on the model engine's context. */
#include "plugin/play.h"

#include "client/platform.h"

#include <errno.h>
#include <sys/stat.h>

static void MRW_GL_CALL link_program(GLuint program)
{
    play.links++;
    engine.gl.LinkProgram(program);
}

static const GLubyte *MRW_GL_CALL get_string(GLenum name)
{
    const char *claimed = play.options.gl_version;
    return name == GL_VERSION && claimed ? (const GLubyte *)claimed : engine.gl.GetString(name);
}

mrw_gl_function platform_find_gl_function(void *user, const char *name)
{
    if (strcmp(name, "glLinkProgram") == 0)
        return (mrw_gl_function)link_program;
    if (strcmp(name, "glGetString") == 0)
        return (mrw_gl_function)get_string;
    return model_engine_find_gl(user, name);
}

void *platform_current_gl_context(void *user)
{
    (void)user;
    return engine.offscreen;
}

static void *create_interface(const char *name, int *failed)
{
    const char *known = play.options.engine_interface;
    *failed = !known || strcmp(name, known) != 0;
    return *failed ? NULL : &play;
}

platform_function platform_find_function_beside(platform_function neighbor, const char *name)
{
    REQUIRE(neighbor && strcmp(name, "CreateInterface") == 0);
    return (platform_function)create_interface;
}

bool platform_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}
