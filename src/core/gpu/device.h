/* A renderer's link to its context: the backend if there is one, and the resource commands with
 * their errors and accounting. With it come a GPU timer, and the drawing of plain triangles. */
#ifndef MRW_GPU_DEVICE_H
#define MRW_GPU_DEVICE_H

#include "core/gpu/commands.h"

#include <marrow/stats.h>

/* The backend, and the accounts of what goes through it. The renderer owns it. */
typedef struct mrw_device {
    mrw_backend *backend; /* NULL while there is no context */
    mrw_allocator allocator;
    mrw_log log;
    mrw_stats stats;
    uint64_t stored_bytes, budget; /* of geometry, skins and images */
    bool timing;
    bool avoids_sampler_arrays;
} mrw_device;

static inline bool mrw_device_indexes_samplers(const mrw_device *device)
{
    return device->backend->limits.indirect_draws && !device->avoids_sampler_arrays;
}

/* Whether commands may be issued now. The functions below that can fail ask this themselves. */
bool mrw_device_check_current(const mrw_device *device, mrw_error *error);

/* Whether that many more bytes may be stored. */
bool mrw_device_check_budget(const mrw_device *device, uint64_t bytes, mrw_error *error);

/* Creates `*buffer` if it is 0. `mapping` is as for the command. */
bool mrw_device_prepare_buffer(mrw_device *device, mrw_gpu_name *buffer, size_t size, bool streamed,
                               void **mapping, mrw_error *error);
/* Keeps the first `kept` bytes. `view` is the buffer's texture, or 0. */
bool mrw_device_resize_buffer(mrw_device *device, mrw_gpu_name buffer, mrw_gpu_name view,
                              size_t kept, size_t size, mrw_error *error);
/* Creates `*view`, the texture through which shaders read the buffer, if it is 0. */
bool mrw_device_view_buffer(mrw_device *device, mrw_gpu_name buffer, mrw_gpu_name *view,
                            mrw_error *error);
mrw_gpu_name mrw_device_create_texture(mrw_device *device, const mrw_texture_layout *layout,
                                       mrw_error *error);
/* One attribute for each texel of a record. */
void mrw_add_attributes(mrw_vertex_layout *layout, mrw_gpu_name buffer, uint32_t record_size,
                        bool per_instance);
mrw_gpu_name mrw_device_create_vertex_array(mrw_device *device, const mrw_vertex_layout *layout,
                                            mrw_error *error);
bool mrw_device_write_buffer(mrw_device *device, mrw_gpu_name buffer, size_t offset,
                             const void *data, size_t size, mrw_error *error);
bool mrw_device_write_texture(mrw_device *device, mrw_gpu_name texture, mrw_texture_region region,
                              const uint8_t *rgba, mrw_error *error);

/* The context must be current. `rgba` may be NULL. */
void mrw_device_clear(mrw_device *device, const mrw_target *target, const float *rgba, bool depth);

/* Zeroes the name. With no context current it is only forgotten, so that one release path serves
 * both a shutdown and a lost context. */
void mrw_device_delete(mrw_device *device, mrw_object_kind kind, mrw_gpu_name *name);

#define MRW_TIMED_RUNS 256u

/* Times runs on the GPU without ever waiting for it, with a ring of pairs of time stamps. Unlike
 * elapsed-time queries, those may lie inside a query of the host's. Each queue owns one. Zeroed
 * is empty, and times nothing. */
typedef struct mrw_gpu_timer {
    mrw_gpu_name queries[2 * MRW_TIMED_RUNS];
    uint32_t query_count;
    uint32_t started, collected; /* both count runs */
} mrw_gpu_timer;

/* Adds the results that are ready to the device's statistics, and creates the queries if it must.
 * The context must be current. */
void mrw_gpu_timer_collect(mrw_gpu_timer *timer, mrw_device *device);

/* Returns whether there was room to time this run, in which case `stop` must follow. */
bool mrw_gpu_timer_start(mrw_gpu_timer *timer, mrw_device *device);
void mrw_gpu_timer_stop(mrw_gpu_timer *timer, mrw_device *device);

void mrw_gpu_timer_release(mrw_gpu_timer *timer, mrw_device *device);

/* Plain triangles: all that is drawn besides models. */

/* A buffer of vertices that have an attribute for each 16 bytes, and its vertex array. Whoever
 * draws with it owns it. Zeroed is none. A shader that makes its corners from gl_VertexID needs one
 * too, since in GL 3.3's compatibility profile only attribute 0 makes a vertex. */
typedef struct mrw_vertex_buffer {
    mrw_gpu_name buffer, vertex_array;
} mrw_vertex_buffer;

/* Makes it, unless it is there. */
bool mrw_vertex_buffer_prepare(mrw_vertex_buffer *vertices, mrw_device *device, uint32_t count,
                               uint32_t stride, bool streamed, mrw_error *error);
void mrw_vertex_buffer_release(mrw_vertex_buffer *vertices, mrw_device *device);

/* Saves the host's state, and sets all but the program, to draw both faces of these vertices. */
void mrw_device_begin_run(mrw_device *device, const mrw_target *target, mrw_blend blend,
                          mrw_depth_mode depth, const mrw_vertex_buffer *vertices);
void mrw_device_end_run(mrw_device *device);

/* The commands, counted in the statistics. Sizes are in bytes. */
void mrw_device_stream_buffer(mrw_device *device, mrw_gpu_name buffer, const void *data,
                              size_t size);
void mrw_device_set_uniforms(mrw_device *device, int32_t location, mrw_value_type type,
                             const void *vectors, size_t size);
void mrw_device_draw_triangles(mrw_device *device, uint32_t first_vertex, uint32_t vertex_count);

#endif
