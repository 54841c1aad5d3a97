/* The command table on real GL: what the files of this backend share. */
#ifndef MRW_BACKEND_GL_BACKEND_H
#define MRW_BACKEND_GL_BACKEND_H

#include "core/gpu/commands.h"

#include <marrow/gl.h>

#include <gl_loader.h>

/* A texture unit as the host had it. */
typedef struct mrw_saved_unit {
    GLenum target; /* 0 until it has been read */
    GLint texture, sampler;
    bool changed; /* by this run */
} mrw_saved_unit;

/* A setting is the values that one GL call sets; draw.c lists them. Each has a bit of a mask. */
#define MRW_MOST_SETTINGS 32

/* The values of one setting, then zeros. */
typedef union mrw_setting_values {
    GLint integers[4];
    GLfloat floats[4];
    GLdouble doubles[2];
} mrw_setting_values;

/* What a run changes, as the host had it. The masks have a bit for each switch or setting. */
typedef struct mrw_saved_state {
    uint32_t known_switches, switches_on, flipped_switches;
    uint32_t known_settings, changed_settings;
    mrw_setting_values settings[MRW_MOST_SETTINGS];
    mrw_setting_values changes[MRW_MOST_SETTINGS]; /* what the changed ones are now */
    mrw_saved_unit units[MRW_UNIT_COUNT];

    bool uniform_buffer_is_saved;
    GLint uniform_buffer, indexed_uniform_buffer;
    GLint64 uniform_start, uniform_size;
} mrw_saved_state;

typedef enum mrw_pixel_direction {
    MRW_UNPACK,
    MRW_PACK
} mrw_pixel_direction;

/* The settings that act on pixels going to or from GL, kept on the stack of one command. */
typedef struct mrw_pixel_store {
    mrw_pixel_direction direction;
    GLint buffer;
    GLint storage[7];
    GLfloat transfer[11];
} mrw_pixel_store;

/* The backend of one context. Whoever called mrw_gl_create owns it. */
typedef struct mrw_gl_backend {
    mrw_backend base;
    mrw_gl_api gl;
    mrw_gl_desc desc;
    void *context;
    bool compatibility;
    mrw_gl_debug debug;
    GLuint next_texture_name; /* 0 leaves them to GL */
    mrw_saved_state host;
    mrw_target target; /* of the current run */
} mrw_gl_backend;

static inline mrw_gl_backend *mrw_gl_self(mrw_backend *backend)
{
    return (mrw_gl_backend *)backend;
}

static inline const mrw_gl_api *mrw_gl_of(mrw_backend *backend)
{
    return &mrw_gl_self(backend)->gl;
}

static inline GLint mrw_gl_integer(const mrw_gl_api *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

/* Where a kind of texture is bound, and the query for what is bound there. */
typedef struct mrw_gl_binding_point {
    GLenum target, query;
} mrw_gl_binding_point;

extern const mrw_gl_binding_point mrw_gl_texture_points[]; /* by mrw_texture_kind */

/* From GL 4.1 a host has several viewports, each with a scissor test and a depth range. The plain
 * calls would set them all, and only the first is used and saved. */
static inline void mrw_gl_set_switch(const mrw_gl_api *gl, GLenum name, bool on)
{
    if (name == GL_SCISSOR_TEST && gl->VERSION_4_1)
        (on ? gl->Enablei : gl->Disablei)(name, 0);
    else
        (on ? gl->Enable : gl->Disable)(name);
}

/* Only glGetError tells that memory ran out, so the host's own error is put aside for the length
 * of an allocation. This says whether all went well since, and raises that error again. */
bool mrw_gl_succeeded(const mrw_gl_api *gl, GLenum hosts_error);

/* The same after storage was made, which is also too much if it leaves the process almost full. A
 * driver compiles and draws in that memory too, and crashes if it gets none. */
bool mrw_gl_allocated(const mrw_gl_api *gl, GLenum hosts_error);

/* Puts the pixel store at its defaults, and returns the host's, to be set again afterwards. */
mrw_pixel_store mrw_gl_reset_pixel_store(const mrw_gl_backend *self, mrw_pixel_direction direction);
void mrw_gl_set_pixel_store(const mrw_gl_backend *self, const mrw_pixel_store *store);

void mrw_gl_attach_buffer(const mrw_gl_api *gl, GLuint texture, GLuint buffer);

/* The entries of the table. Those of a run are in draw.c. */
#define COMMAND(result, name, ...) result mrw_gl_##name(__VA_ARGS__);
#include "core/gpu/command_list.h"
#undef COMMAND
mrw_gpu_name mrw_gl_create_dummy_texture(mrw_backend *backend, mrw_gpu_name original);

#endif
