/* The command table on real GL. */
#ifndef MRW_BACKEND_GL_BACKEND_H
#define MRW_BACKEND_GL_BACKEND_H

#include "core/gpu/commands.h"

#include <marrow/gl.h>

#include <glad/gl.h>

typedef struct mrw_saved_unit {
    GLenum target; /* 0 while the unit is untouched */
    GLint texture, sampler;
} mrw_saved_unit;

/* What a run changes, as the host had it. */
typedef struct mrw_host_state {
    uint32_t flipped_switches;
    GLint program, vertex_array, active_texture, copy_buffer, indirect_buffer;
    GLboolean blends, culls, writes_depth, color_mask[4];
    GLint blend_factors[4], blend_equations[2];
    GLint depth_function, cull_face, front_face, provoking_vertex, polygon_modes[2];
    GLdouble depth_range[2];
    bool viewport_is_saved;
    GLfloat viewport[4];

    /* These are saved when they are first used, since most runs leave some of them alone. */
    mrw_saved_unit units[MRW_UNIT_COUNT];
    bool uniform_buffer_is_saved;
    GLint uniform_buffer, indexed_uniform_buffer;
    GLint64 uniform_start, uniform_size;
} mrw_host_state;

typedef struct mrw_gl_backend {
    mrw_backend base;
    mrw_commands commands;
    GladGLContext gl;
    mrw_gl_desc desc;
    void *context;
    bool compatibility;
    mrw_gl_debug debug;
    mrw_host_state host;
} mrw_gl_backend;

static inline mrw_gl_backend *mrw_gl_self(mrw_backend *backend)
{
    return (mrw_gl_backend *)backend;
}

static inline const GladGLContext *mrw_gl_of(mrw_backend *backend)
{
    return &mrw_gl_self(backend)->gl;
}

static inline GLint mrw_gl_integer(const GladGLContext *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static inline GLenum mrw_gl_texture_target(mrw_texture_kind kind)
{
    if (kind == MRW_KIND_BUFFER)
        return GL_TEXTURE_BUFFER;
    return kind == MRW_KIND_ARRAY ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

static inline GLenum mrw_gl_texture_binding(mrw_texture_kind kind)
{
    if (kind == MRW_KIND_BUFFER)
        return GL_TEXTURE_BINDING_BUFFER;
    return kind == MRW_KIND_ARRAY ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D;
}

/* Each file fills in its own part of the table. */
void mrw_gl_add_buffer_commands(mrw_commands *commands);
void mrw_gl_add_texture_commands(mrw_commands *commands);
void mrw_gl_add_host_texture_commands(mrw_commands *commands);
void mrw_gl_add_query_commands(mrw_commands *commands);
void mrw_gl_add_program_commands(mrw_commands *commands);
void mrw_gl_add_state_commands(mrw_commands *commands);
void mrw_gl_add_draw_commands(mrw_commands *commands);

#endif
