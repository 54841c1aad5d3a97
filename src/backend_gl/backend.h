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
    if (name == GL_SCISSOR_TEST && gl->version >= 41)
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

/* The entries of the table, which commands.h describes. */

/* resources.c */
mrw_gpu_name mrw_gl_create_buffer(mrw_backend *backend, size_t size, bool streamed, void **mapping);
mrw_gpu_name mrw_gl_create_vertex_array(mrw_backend *backend, const mrw_vertex_layout *layout);
mrw_gpu_name mrw_gl_create_program(mrw_backend *backend, const mrw_program_source *source,
                                   int32_t *locations, mrw_error *error);
mrw_gpu_name mrw_gl_create_query(mrw_backend *backend);
void mrw_gl_delete_object(mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name);
bool mrw_gl_write_buffer(mrw_backend *backend, mrw_gpu_name buffer, size_t offset, const void *data,
                         size_t size);
bool mrw_gl_resize_buffer(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view, size_t kept,
                          size_t size);
void mrw_gl_mark_time(mrw_backend *backend, mrw_gpu_name query);
bool mrw_gl_read_time(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds);
mrw_fence *mrw_gl_place_fence(mrw_backend *backend);
bool mrw_gl_poll_fence(mrw_backend *backend, mrw_fence *fence, bool give_up);

/* textures.c */
mrw_gpu_name mrw_gl_create_texture(mrw_backend *backend, const mrw_texture_layout *layout);
mrw_gpu_name mrw_gl_create_framebuffer(mrw_backend *backend, mrw_gpu_name color,
                                       mrw_gpu_name depth);
bool mrw_gl_write_texture(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                          const uint8_t *rgba);
void mrw_gl_copy_texture(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                         const mrw_texture_layout *layout);
mrw_host_texture mrw_gl_describe_texture(mrw_backend *backend, mrw_gpu_name texture);
void mrw_gl_read_texture(mrw_backend *backend, mrw_gpu_name texture, uint32_t level, uint8_t *rgba);
mrw_screen mrw_gl_describe_screen(mrw_backend *backend, mrw_gpu_name framebuffer);
bool mrw_gl_copy_pixels(mrw_backend *backend, const mrw_pixel_copy *copy);
void mrw_gl_read_pixel(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                       uint8_t rgba[4], float *depth);
mrw_gpu_name mrw_gl_create_dummy_texture(mrw_backend *backend, mrw_gpu_name original);

/* draw.c */
mrw_rectangle mrw_gl_read_viewport(mrw_backend *backend);
void mrw_gl_save_state(mrw_backend *backend, const mrw_target *target);
void mrw_gl_restore_state(mrw_backend *backend);
void mrw_gl_redirect(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport);
void mrw_gl_clear(mrw_backend *backend, const float *rgba, bool depth);
void mrw_gl_stream_buffer(mrw_backend *backend, mrw_gpu_name buffer, const void *data, size_t size);
void mrw_gl_use_program(mrw_backend *backend, mrw_gpu_name program);
void mrw_gl_set_uniforms(mrw_backend *backend, int32_t location, mrw_value_type type,
                         const void *vectors, uint32_t count);
void mrw_gl_set_samplers(mrw_backend *backend, int32_t location, const int32_t *units,
                         uint32_t count, uint32_t used);
void mrw_gl_bind_vertex_array(mrw_backend *backend, mrw_gpu_name vertex_array);
void mrw_gl_bind_texture(mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
                         mrw_gpu_name texture);
void mrw_gl_bind_textures(mrw_backend *backend, mrw_texture_unit first, mrw_texture_kind kind,
                          const mrw_gpu_name *textures, uint32_t count);
void mrw_gl_bind_uniform_buffer(mrw_backend *backend, mrw_gpu_name buffer);
void mrw_gl_set_raster(mrw_backend *backend, mrw_raster raster);
void mrw_gl_multi_draw(mrw_backend *backend, mrw_ranges ranges, uint32_t count);
void mrw_gl_multi_draw_indirect(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                                uint32_t count);
void mrw_gl_draw_instanced(mrw_backend *backend, const mrw_indirect_draw *draw);
void mrw_gl_draw_triangles(mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count);
void mrw_gl_flush(mrw_backend *backend);

#endif
