/* The command table on real GL. */
#ifndef MRW_BACKEND_GL_BACKEND_H
#define MRW_BACKEND_GL_BACKEND_H

#include "core/gpu/commands.h"

#include <marrow/gl.h>

#include <glad/gl.h>

/* A texture unit as the host had it. */
typedef struct mrw_saved_unit {
    GLenum target; /* 0 until it has been read */
    GLint texture, sampler;
    bool changed; /* by this run */
} mrw_saved_unit;

/* The sets of values that one GL call sets, and that are saved when a run first changes them. */
typedef enum mrw_setting {
    MRW_SETTING_PROGRAM,
    MRW_SETTING_VERTEX_ARRAY,
    MRW_SETTING_COPY_BUFFER,
    MRW_SETTING_INDIRECT_BUFFER,
    MRW_SETTING_ACTIVE_TEXTURE,
    MRW_SETTING_COLOR_MASK,
    MRW_SETTING_BLEND_FACTORS,
    MRW_SETTING_BLEND_EQUATIONS,
    MRW_SETTING_DEPTH_MASK,
    MRW_SETTING_DEPTH_FUNCTION,
    MRW_SETTING_CULL_FACE,
    MRW_SETTING_FRONT_FACE,
    MRW_SETTING_POLYGON_MODES,
    MRW_SETTING_PROVOKING_VERTEX,
    MRW_SETTING_FRONT_STENCIL_TEST,
    MRW_SETTING_BACK_STENCIL_TEST,
    MRW_SETTING_FRONT_STENCIL_WRITES,
    MRW_SETTING_BACK_STENCIL_WRITES,
    MRW_SETTING_COUNT
} mrw_setting;

typedef struct mrw_setting_values {
    GLint values[4];
} mrw_setting_values;

/* What a run changes, as the host had it. The masks have a bit for each switch or setting. */
typedef struct mrw_saved_state {
    uint32_t known_switches, switches_on, flipped_switches;
    uint32_t known_settings, changed_settings;
    mrw_setting_values settings[MRW_SETTING_COUNT];
    mrw_setting_values changes[MRW_SETTING_COUNT]; /* what the changed ones are now */
    mrw_saved_unit units[MRW_UNIT_COUNT];
    GLdouble depth_range[2];

    /* These are saved if the target changes them. */
    mrw_target target;
    GLint framebuffer, scissor_box[4];
    GLfloat viewport[4], offset_factor, offset_units;

    bool uniform_buffer_is_saved;
    GLint uniform_buffer, indexed_uniform_buffer;
    GLint64 uniform_start, uniform_size;
} mrw_saved_state;

typedef struct mrw_gl_backend {
    mrw_backend base;
    mrw_commands commands;
    GladGLContext gl;
    mrw_gl_desc desc;
    void *context;
    bool compatibility;
    mrw_gl_debug debug;
    GLuint next_texture_name; /* 0 leaves them to GL */
    mrw_saved_state host;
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

/* Sets one value within a run, at whose end the host's comes back. */
void mrw_gl_change(mrw_gl_backend *self, mrw_setting setting, GLuint value);

/* Only glGetError tells that memory ran out, so the host's own error is put aside for the length
 * of an allocation. This says whether all went well since, and raises that error again. */
bool mrw_gl_succeeded(const GladGLContext *gl, GLenum hosts_error);

/* The same after storage was made, which is also too much if it leaves the process almost full. A
 * driver compiles and draws in that memory too, and crashes if it gets none. */
bool mrw_gl_allocated(const GladGLContext *gl, GLenum hosts_error);

GLuint mrw_gl_take_texture_name(mrw_gl_backend *self);
void mrw_gl_attach_buffer(mrw_backend *backend, GLuint texture, GLuint buffer);

/* Lowers the limits where the driver does not keep the promises that merging on GL 3.3 rests on. */
void mrw_gl_probe(mrw_backend *backend);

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
