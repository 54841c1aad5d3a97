/* Compiling and linking. */
#include "backend_gl/backend.h"

#include "core/base/base.h"

#include <string.h>

static const char *on_one_line(char *log)
{
    for (char *end = log; (end = strchr(end, '\n'));)
        *end = end[1] ? ' ' : '\0';
    return log;
}

static bool attach(const GladGLContext *gl, GLuint program, GLenum stage, const char *const *pieces,
                   mrw_error *error)
{
    GLsizei count = 0;
    while (pieces[count])
        count++;
    GLuint shader = gl->CreateShader(stage);
    GLint compiled = GL_FALSE;
    gl->ShaderSource(shader, count, pieces, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        gl->AttachShader(program, shader);
    } else {
        char log[800] = "";
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        mrw_set_error(error, MRW_ERROR_PROGRAM, "a %s shader did not compile: %s",
                      stage == GL_VERTEX_SHADER ? "vertex" : "fragment", on_one_line(log));
    }
    gl->DeleteShader(shader);
    return compiled;
}

static bool link_program(const GladGLContext *gl, GLuint program, mrw_error *error)
{
    GLint linked = GL_FALSE;
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    char log[800] = "";
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return MRW_FAIL(error, MRW_ERROR_PROGRAM, "a program did not link: %s", on_one_line(log));
}

static mrw_gpu_name create_program(mrw_backend *backend, const mrw_program_source *source,
                                   int32_t *locations, mrw_error *error)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint program = gl->CreateProgram();
    if (!attach(gl, program, GL_VERTEX_SHADER, source->vertex, error) ||
        !attach(gl, program, GL_FRAGMENT_SHADER, source->fragment, error) ||
        !link_program(gl, program, error)) {
        gl->DeleteProgram(program);
        return 0;
    }

    for (uint32_t i = 0; i < source->uniform_count; i++)
        locations[i] = gl->GetUniformLocation(program, source->uniforms[i]);
    GLuint previous = (GLuint)mrw_gl_integer(gl, GL_CURRENT_PROGRAM);
    gl->UseProgram(program);
    for (uint32_t i = 0; i < source->sampler_count; i++)
        gl->Uniform1i(gl->GetUniformLocation(program, source->samplers[i].name),
                      (GLint)source->samplers[i].unit);
    gl->UseProgram(previous);
    return program;
}

void mrw_gl_add_program_commands(mrw_commands *commands)
{
    commands->create_program = create_program;
}
