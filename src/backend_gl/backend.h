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

    /* These are saved if the target changes them. */
    mrw_target target;
    GLint framebuffer, scissor_box[4];
    GLfloat viewport[4], offset_factor, offset_units;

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
    static const GLenum targets[] = {[MRW_KIND_ARRAY] = GL_TEXTURE_2D_ARRAY,
                                     [MRW_KIND_BUFFER] = GL_TEXTURE_BUFFER,
                                     [MRW_KIND_HOST] = GL_TEXTURE_2D,
                                     [MRW_KIND_PLAIN] = GL_TEXTURE_2D,
                                     [MRW_KIND_MULTISAMPLE] = GL_TEXTURE_2D_MULTISAMPLE};
    return targets[kind];
}

static inline GLenum mrw_gl_texture_binding(mrw_texture_kind kind)
{
    static const GLenum bindings[] = {[MRW_KIND_ARRAY] = GL_TEXTURE_BINDING_2D_ARRAY,
                                      [MRW_KIND_BUFFER] = GL_TEXTURE_BINDING_BUFFER,
                                      [MRW_KIND_HOST] = GL_TEXTURE_BINDING_2D,
                                      [MRW_KIND_PLAIN] = GL_TEXTURE_BINDING_2D,
                                      [MRW_KIND_MULTISAMPLE] = GL_TEXTURE_BINDING_2D_MULTISAMPLE};
    return bindings[kind];
}

/* From GL 4.1 a host has several viewports, each with a scissor test and a depth range. The plain
 * calls would set them all, and only the first is used and saved. */
static inline void mrw_gl_set_switch(const GladGLContext *gl, GLenum name, bool on)
{
    if (name == GL_SCISSOR_TEST && gl->VERSION_4_1)
        (on ? gl->Enablei : gl->Disablei)(name, 0);
    else
        (on ? gl->Enable : gl->Disable)(name);
}

/* The part of a run's state that says where it draws. */
void mrw_gl_enter_target(mrw_gl_backend *self, const mrw_target *target);
void mrw_gl_leave_target(const mrw_gl_backend *self);

/* Each file fills in its own part of the table. */
void mrw_gl_add_buffer_commands(mrw_commands *commands);
void mrw_gl_add_texture_commands(mrw_commands *commands);
void mrw_gl_add_host_texture_commands(mrw_commands *commands);
void mrw_gl_add_framebuffer_commands(mrw_commands *commands);
void mrw_gl_add_target_commands(mrw_commands *commands);
void mrw_gl_add_query_commands(mrw_commands *commands);
void mrw_gl_add_program_commands(mrw_commands *commands);
void mrw_gl_add_state_commands(mrw_commands *commands);
void mrw_gl_add_draw_commands(mrw_commands *commands);

#endif
