/* The fixed-function state that the interceptor reads, kept with no context behind it. */
#include "fake_engine/engine.h"

#include <string.h>

#define MAX_SETTINGS 128

typedef struct setting {
    GLenum name;
    size_t count;
    float values[16];
} setting;

static struct {
    setting settings[MAX_SETTINGS + 1], pushed[MAX_SETTINGS + 1];
    GLuint last_texture;
} fake;

static setting *find(GLenum name)
{
    setting *found = fake.settings;
    while (found->name && found->name != name && found < fake.settings + MAX_SETTINGS)
        found++;
    mrw_fake_expect(found < fake.settings + MAX_SETTINGS, "GL", "over 128 settings are in use");
    if (!found->name || found->name != name)
        *found = (setting){.name = name, .count = 1};
    return found;
}

static void set_several(GLenum name, const float *values, size_t count)
{
    find(name)->count = count;
    memcpy(find(name)->values, values, count * sizeof *values);
}

static void MRW_GL_CALL set(GLenum name, float value)
{
    set_several(name, &value, 1);
}

static void MRW_GL_CALL enable(GLenum name)
{
    set(name, 1);
}

static void MRW_GL_CALL disable(GLenum name)
{
    set(name, 0);
}

static void MRW_GL_CALL set_integer(GLenum name, GLint value)
{
    set(name, (float)value);
}

static void MRW_GL_CALL set_four(GLenum name, const GLfloat *values)
{
    set_several(name, values, 4);
}

static void MRW_GL_CALL set_color(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    set_four(GL_CURRENT_COLOR, (const float[]){red, green, blue, alpha});
}

static void MRW_GL_CALL set_depth_mask(GLboolean on)
{
    set(GL_DEPTH_WRITEMASK, on);
}

static void MRW_GL_CALL set_depth_function(GLenum function)
{
    set(GL_DEPTH_FUNC, (float)function);
}

static void MRW_GL_CALL set_depth_range(GLdouble nearest, GLdouble farthest)
{
    set_several(GL_DEPTH_RANGE, (const float[]){(float)nearest, (float)farthest}, 2);
}

static void MRW_GL_CALL choose_matrix(GLenum mode)
{
    set(GL_MATRIX_MODE, (float)mode);
}

static void MRW_GL_CALL load_matrix(const GLfloat *values)
{
    bool projects = find(GL_MATRIX_MODE)->values[0] == GL_PROJECTION;
    set_several(projects ? GL_PROJECTION_MATRIX : GL_MODELVIEW_MATRIX, values, 16);
}

static void MRW_GL_CALL make_textures(GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        names[i] = ++fake.last_texture;
}

static void MRW_GL_CALL delete_textures(GLsizei count, const GLuint *names)
{
    (void)count;
    (void)names;
}

static void MRW_GL_CALL bind_texture(GLenum target, GLuint name)
{
    (void)target;
    set(GL_TEXTURE_BINDING_2D, (float)name);
}

/* Only the groups that leave the texture alone are asked for. */
static void MRW_GL_CALL push_attributes(GLbitfield groups)
{
    mrw_fake_expect(!(groups & (GL_TEXTURE_BIT | GL_ENABLE_BIT)), "glPushAttrib",
                    "the fake engine does not keep textures or switches");
    memcpy(fake.pushed, fake.settings, sizeof fake.pushed);
}

static void MRW_GL_CALL pop_attributes(void)
{
    float texture = find(GL_TEXTURE_BINDING_2D)->values[0];
    memcpy(fake.settings, fake.pushed, sizeof fake.pushed);
    set(GL_TEXTURE_BINDING_2D, texture);
}

static void MRW_GL_CALL ignore_one(GLenum name)
{
    (void)name;
}

static void MRW_GL_CALL ignore_two(GLenum first, GLenum second)
{
    (void)first;
    (void)second;
}

static void MRW_GL_CALL get_integers(GLenum name, GLint *values)
{
    *values = (GLint)find(name)->values[0];
}

static GLboolean MRW_GL_CALL is_enabled(GLenum name)
{
    return find(name)->values[0] != 0;
}

void mrw_fake_load_gl(mrw_gl_api *gl)
{
    memset(&fake, 0, sizeof fake);
    /* Far from any name that the mock gives to an object of Marrow's. */
    fake.last_texture = 100000;
    *gl = (mrw_gl_api){
        .Enable = enable,
        .Disable = disable,
        .Fogf = set,
        .Fogi = set_integer,
        .Fogfv = set_four,
        .Color4f = set_color,
        .DepthMask = set_depth_mask,
        .DepthFunc = set_depth_function,
        .DepthRange = set_depth_range,
        .MatrixMode = choose_matrix,
        .LoadMatrixf = load_matrix,
        .GenTextures = make_textures,
        .DeleteTextures = delete_textures,
        .BindTexture = bind_texture,
        .CullFace = ignore_one,
        .BlendFunc = ignore_two,
        .GetIntegerv = get_integers,
        .IsEnabled = is_enabled,
    };
}

static void MRW_GL_CALL count_and_get_floats(GLenum name, GLfloat *values)
{
    mrw_fake.queries++;
    memcpy(values, find(name)->values, find(name)->count * sizeof *values);
}

static void MRW_GL_CALL count_and_get_integers(GLenum name, GLint *values)
{
    mrw_fake.queries++;
    get_integers(name, values);
}

static GLboolean MRW_GL_CALL count_and_test(GLenum name)
{
    mrw_fake.queries++;
    return is_enabled(name);
}

mrw_gl_function mrw_fake_engine_get_proc_address(void *user, const char *name)
{
    (void)user;
    static const struct {
        const char *name;
        mrw_gl_function function;
    } offered[] = {
        {"glGetFloatv", (mrw_gl_function)count_and_get_floats},
        {"glGetIntegerv", (mrw_gl_function)count_and_get_integers},
        {"glIsEnabled", (mrw_gl_function)count_and_test},
        {"glPushAttrib", (mrw_gl_function)push_attributes},
        {"glPopAttrib", (mrw_gl_function)pop_attributes},
        {"glEnable", (mrw_gl_function)enable},
        {"glDisable", (mrw_gl_function)disable},
        {"glDepthRange", (mrw_gl_function)set_depth_range},
        {"glDepthMask", (mrw_gl_function)set_depth_mask},
        {"glDepthFunc", (mrw_gl_function)set_depth_function},
        {"glFogf", (mrw_gl_function)set},
        {"glFogi", (mrw_gl_function)set_integer},
        {"glFogfv", (mrw_gl_function)set_four},
        {"glColor4f", (mrw_gl_function)set_color},
        {"glMatrixMode", (mrw_gl_function)choose_matrix},
        {"glLoadMatrixf", (mrw_gl_function)load_matrix},
        {"glGenTextures", (mrw_gl_function)make_textures},
        {"glDeleteTextures", (mrw_gl_function)delete_textures},
        {"glBindTexture", (mrw_gl_function)bind_texture},
        {"glCullFace", (mrw_gl_function)ignore_one},
        {"glBlendFunc", (mrw_gl_function)ignore_two},
    };
    for (size_t i = 0; i < sizeof offered / sizeof *offered; i++) {
        if (strcmp(name, offered[i].name) == 0)
            return offered[i].function;
    }
    return NULL;
}
