#include "driver.h"

#include <string.h>

#define PLAYABLE(name)                                                                             \
    {                                                                                              \
        "gl" #name, (mrw_gl_function)playing.gl.name                                               \
    }

static driver playing;
static mrw_backend *backend;
static mrw_renderer *renderer;

static void get_integers(GLenum name, GLint *values)
{
    canvas.gl.GetIntegerv(name, values);
    for (size_t i = 0; i < COUNT_OF(playing.claims); i++) {
        if (name && playing.claims[i].name == name)
            *values = playing.claims[i].value;
    }
}

static void set_source(GLuint shader, GLsizei count, const GLchar *const *pieces,
                       const GLint *lengths)
{
    static char source[MOST_SOURCE_BYTES];
    REQUIRE(!lengths);
    source[0] = '\0';
    for (GLsizei i = 0; i < count; i++)
        insert_at(source, source + strlen(source), pieces[i]);
    playing.edit_shader(shader, source);
    canvas.gl.ShaderSource(shader, 1, (const GLchar *[]){source}, NULL);
}

mrw_gl_function driver_find(void *unused, const char *name)
{
    (void)unused;
    const struct {
        const char *name;
        mrw_gl_function function;
    } played[] = {
        PLAYABLE(BlitFramebuffer),
        PLAYABLE(BufferData),
        PLAYABLE(DrawArrays),
        PLAYABLE(GetError),
        PLAYABLE(GetString),
        PLAYABLE(GetStringi),
        PLAYABLE(GetTexImage),
        PLAYABLE(TexBuffer),
        PLAYABLE(TexImage3D),

        PLAYABLE(GetFramebufferAttachmentParameteriv),
        PLAYABLE(TexImage2DMultisample),
        PLAYABLE(ViewportIndexedfv),
    };
    for (size_t i = 0; i < COUNT_OF(played); i++) {
        if (played[i].function && strcmp(name, played[i].name) == 0)
            return played[i].function;
    }
    if (playing.edit_shader && strcmp(name, "glShaderSource") == 0)
        return (mrw_gl_function)set_source;
    if (strcmp(name, "glGetIntegerv") == 0)
        return (mrw_gl_function)get_integers;
    return mrw_offscreen_get_proc_address(canvas.offscreen, name);
}

void driver_play(const driver *played)
{
    driver_close(NULL);
    playing = *played;
    playing.backend.get_proc_address = driver_find;
    backend = playing.renderer.backend = mrw_gl_create(&playing.backend, &test_error);
    assert_ok(backend);
    renderer = canvas.renderer = mrw_renderer_create(&playing.renderer, &test_error);
    assert_ok(renderer && mrw_set_gamma(renderer, NEUTRAL_GAMMA, &test_error));
}

int driver_close(void **state)
{
    (void)state;
    mrw_renderer_destroy(renderer);
    mrw_gl_destroy(backend);
    renderer = NULL;
    backend = NULL;
    return 0;
}

static void splice(char *source, char *place, size_t removed, const char *text)
{
    size_t added = strlen(text);
    REQUIRE(strlen(source) + added < MOST_SOURCE_BYTES);
    memmove(place + added, place + removed, strlen(place + removed) + 1);
    memcpy(place, text, added); // NOLINT(bugprone-not-null-terminated-result): the rest follows
}

int replace_all(char source[MOST_SOURCE_BYTES], const char *old, const char *replacement)
{
    int count = 0;
    for (char *place = source; (place = strstr(place, old)); place += strlen(replacement), count++)
        splice(source, place, strlen(old), replacement);
    return count;
}

void insert_at(char source[MOST_SOURCE_BYTES], char *place, const char *text)
{
    splice(source, place, 0, text);
}

void insert_at_top(char source[MOST_SOURCE_BYTES], const char *text)
{
    char *last = source;
    for (char *found = source; (found = strstr(found, "#extension")); found++)
        last = found;
    insert_at(source, strchr(last, '\n') + 1, text);
}

bool is_vertex_shader(GLuint shader)
{
    GLint type = 0;
    canvas.gl.GetShaderiv(shader, GL_SHADER_TYPE, &type);
    return type == GL_VERTEX_SHADER;
}

GLint gl_integer(GLenum name)
{
    GLint value = 0;
    canvas.gl.GetIntegerv(name, &value);
    return value;
}

void raise_invalid_operation(void)
{
    canvas.gl.BlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, GL_DEPTH_BUFFER_BIT, GL_LINEAR);
}
