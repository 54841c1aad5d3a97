/* The fixed-function state that the interceptor reads, kept with no context behind it. */
#include "engine_parts.h"

#include <string.h>

typedef struct setting {
    GLenum name;
    size_t count;
    float values[16];
} setting;

static struct {
    setting settings[32], pushed[32];
    GLenum matrix;
    GLuint last_texture;
} fake;

static setting *find(GLenum name)
{
    setting *found = fake.settings;
    while (found->name && found->name != name)
        REQUIRE(++found < fake.settings + COUNT_OF(fake.settings));
    if (!found->name)
        *found = (setting){.name = name, .count = 1};
    return found;
}

static void set_several(GLenum name, const float *values, size_t count)
{
    find(name)->count = count;
    memcpy(find(name)->values, values, count * sizeof *values);
}

static void set(GLenum name, float value)
{
    set_several(name, &value, 1);
}

static void enable(GLenum name)
{
    set(name, 1);
}

static void disable(GLenum name)
{
    set(name, 0);
}

static void set_integer(GLenum name, GLint value)
{
    set(name, (float)value);
}

static void set_four(GLenum name, const GLfloat *values)
{
    set_several(name, values, 4);
}

static void set_color(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    set_four(GL_CURRENT_COLOR, (const float[]){red, green, blue, alpha});
}

static void set_depth_mask(GLboolean on)
{
    set(GL_DEPTH_WRITEMASK, on);
}

static void set_depth_function(GLenum function)
{
    set(GL_DEPTH_FUNC, (float)function);
}

static void set_depth_range(GLdouble nearest, GLdouble farthest)
{
    set_several(GL_DEPTH_RANGE, (const float[]){(float)nearest, (float)farthest}, 2);
}

static void choose_matrix(GLenum mode)
{
    fake.matrix = mode == GL_PROJECTION ? GL_PROJECTION_MATRIX : GL_MODELVIEW_MATRIX;
}

static void load_matrix(const GLfloat *values)
{
    set_several(fake.matrix, values, 16);
}

static void make_textures(GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        names[i] = ++fake.last_texture;
}

static void bind_texture(GLenum target, GLuint name)
{
    (void)target;
    set(GL_TEXTURE_BINDING_2D, (float)name);
}

/* Only the groups that leave the texture alone are asked for. */
static void push_attributes(GLbitfield groups)
{
    REQUIRE(!(groups & (GL_TEXTURE_BIT | GL_ENABLE_BIT)));
    memcpy(fake.pushed, fake.settings, sizeof fake.pushed);
}

static void pop_attributes(void)
{
    float texture = find(GL_TEXTURE_BINDING_2D)->values[0];
    memcpy(fake.settings, fake.pushed, sizeof fake.pushed);
    set(GL_TEXTURE_BINDING_2D, texture);
}

static void ignore_one(GLenum name)
{
    (void)name;
}

static void ignore_two(GLenum first, GLenum second)
{
    (void)first;
    (void)second;
}

static void get_integers(GLenum name, GLint *values)
{
    *values = (GLint)find(name)->values[0];
}

static GLboolean is_enabled(GLenum name)
{
    return find(name)->values[0] != 0;
}

void fake_gl_load(GladGLContext *gl)
{
    memset(&fake, 0, sizeof fake);
    /* Past any name that the mock gives to an object of Marrow's. */
    fake.last_texture = 100000;
    *gl = (GladGLContext){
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
        .BindTexture = bind_texture,
        .CullFace = ignore_one,
        .BlendFunc = ignore_two,
        .GetIntegerv = get_integers,
        .IsEnabled = is_enabled,
    };
}

static void count_and_get_floats(GLenum name, GLfloat *values)
{
    engine.queries++;
    memcpy(values, find(name)->values, find(name)->count * sizeof *values);
}

static void count_and_get_integers(GLenum name, GLint *values)
{
    engine.queries++;
    get_integers(name, values);
}

static GLboolean count_and_test(GLenum name)
{
    engine.queries++;
    return is_enabled(name);
}

mrw_gl_function fake_gl_find(const char *name)
{
    static const struct {
        const char *name;
        mrw_gl_function function;
    } offered[] = {
        {"glGetFloatv", (mrw_gl_function)count_and_get_floats},
        {"glGetIntegerv", (mrw_gl_function)count_and_get_integers},
        {"glIsEnabled", (mrw_gl_function)count_and_test},
        {"glPushAttrib", (mrw_gl_function)push_attributes},
        {"glPopAttrib", pop_attributes},
        {"glEnable", (mrw_gl_function)enable},
        {"glDisable", (mrw_gl_function)disable},
        {"glDepthRange", (mrw_gl_function)set_depth_range},
    };
    for (size_t i = 0; i < COUNT_OF(offered); i++) {
        if (strcmp(name, offered[i].name) == 0)
            return offered[i].function;
    }
    return NULL;
}
