/* A renderer's link to its context: the backend if there is one, and the resource commands with
 * their errors and accounting. With it come a GPU timer and a vertex array for full-screen draws.
 */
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

mrw_gpu_name mrw_device_create_buffer(mrw_device *device, size_t size, bool streamed,
                                      mrw_error *error);
/* Keeps the first `kept` bytes. `view` is the buffer's texture, or 0. */
bool mrw_device_resize_buffer(mrw_device *device, mrw_gpu_name buffer, mrw_gpu_name view,
                              size_t kept, size_t size, mrw_error *error);
mrw_gpu_name mrw_device_create_mapped_buffer(mrw_device *device, size_t size, void **mapping,
                                             mrw_error *error);
/* Creates `*view`, the texture through which shaders read the buffer, if it is 0. */
bool mrw_device_view_buffer(mrw_device *device, mrw_gpu_name buffer, mrw_gpu_name *view,
                            mrw_error *error);
mrw_gpu_name mrw_device_create_texture(mrw_device *device, const mrw_texture_layout *layout,
                                       mrw_error *error);
mrw_gpu_name mrw_device_create_vertex_array(mrw_device *device, const mrw_vertex_layout *layout,
                                            mrw_error *error);
bool mrw_device_write_buffer(mrw_device *device, mrw_gpu_name buffer, size_t offset,
                             const void *data, size_t size, mrw_error *error);
bool mrw_device_write_texture(mrw_device *device, mrw_gpu_name texture, mrw_texture_region region,
                              const uint8_t *rgba, mrw_error *error);

/* The context must be current. `rgba` may be NULL. */
void mrw_device_clear(mrw_device *device, const mrw_target *target, const float *rgba, bool depth);

/* Within a run, for what is no batch of models: the commands, counted in the statistics. */
void mrw_device_stream_buffer(mrw_device *device, mrw_gpu_name buffer, const void *data,
                              size_t size);
void mrw_device_set_uniforms(mrw_device *device, int32_t location, mrw_value_type type,
                             const void *vectors, size_t size);
void mrw_device_draw_triangles(mrw_device *device, uint32_t first_vertex, uint32_t vertex_count);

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

/* The vertex array for a shader that makes its corners from gl_VertexID. It has an attribute all
 * the same, since in GL 3.3's compatibility profile only array 0 makes a vertex. Whoever draws
 * with it owns it. Zeroed is none. */
typedef struct mrw_blank_array {
    mrw_gpu_name buffer, vertex_array;
} mrw_blank_array;

/* Makes it, with room for six corners, unless it is there. */
bool mrw_blank_array_prepare(mrw_blank_array *blank, mrw_device *device, mrw_error *error);
void mrw_blank_array_release(mrw_blank_array *blank, mrw_device *device);

#endif
