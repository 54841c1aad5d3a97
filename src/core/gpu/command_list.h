/* Each command that every backend has: its result, its name and its parameters. commands.h makes
 * the table's members of this list, and each backend its initialiser, with their own COMMAND. */

/* The one entry that may be called with no context. */
COMMAND(bool, is_current, mrw_backend *backend)

/* Outside a run. */

/* Unless `mapping` is NULL, the buffer keeps its size and stays mapped until it is deleted, and the
 * GPU sees what is written. */
COMMAND(mrw_gpu_name, create_buffer, mrw_backend *backend, size_t size, bool streamed,
        void **mapping)
COMMAND(mrw_gpu_name, create_texture, mrw_backend *backend, const mrw_texture_layout *layout)
COMMAND(mrw_gpu_name, create_vertex_array, mrw_backend *backend, const mrw_vertex_layout *layout)
/* Writes a location for each uniform, -1 where it is unused. */
COMMAND(mrw_gpu_name, create_program, mrw_backend *backend, const mrw_program_source *source,
        int32_t *locations, mrw_error *error)
COMMAND(mrw_gpu_name, create_query, mrw_backend *backend)
/* Of plain or multisample textures. Either may be 0. */
COMMAND(mrw_gpu_name, create_framebuffer, mrw_backend *backend, mrw_gpu_name color,
        mrw_gpu_name depth)
COMMAND(void, delete_object, mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name)
/* Both writes fail if the driver runs out of memory. */
COMMAND(bool, write_buffer, mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
        const void *data, size_t size)
COMMAND(bool, write_texture, mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
        const uint8_t *rgba)
/* Keeps the name, so that whatever refers to the buffer stays valid, and the first `kept`
 * bytes. `view` is its buffer texture, or 0. On failure the buffer is as it was. */
COMMAND(bool, resize_buffer, mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view,
        size_t kept, size_t size)
/* Copies all of `from`, whose layout is given, to the same place in `to`. */
COMMAND(void, copy_texture, mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
        const mrw_texture_layout *layout)
/* These two take a GL_TEXTURE_2D of the host's, and wait for the GPU. */
COMMAND(mrw_host_texture, describe_texture, mrw_backend *backend, mrw_gpu_name texture)
COMMAND(void, read_texture, mrw_backend *backend, mrw_gpu_name texture, uint32_t level,
        uint8_t *rgba)
COMMAND(void, mark_time, mrw_backend *backend, mrw_gpu_name query)
/* False, at once, until the GPU has passed the mark. */
COMMAND(bool, read_time, mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds)
/* NULL on failure. */
COMMAND(mrw_fence *, place_fence, mrw_backend *backend)
/* Says at once whether the GPU has passed it. It is deleted if so, or if it is given up. */
COMMAND(bool, poll_fence, mrw_backend *backend, mrw_fence *fence, bool give_up)
COMMAND(mrw_rectangle, read_viewport, mrw_backend *backend)
/* Framebuffer 0 is the one that the host draws to. */
COMMAND(mrw_screen, describe_screen, mrw_backend *backend, mrw_gpu_name framebuffer)
/* False if the driver refuses. */
COMMAND(bool, copy_pixels, mrw_backend *backend, const mrw_pixel_copy *copy)
/* Waits for the GPU. `depth` may be NULL. */
COMMAND(void, read_pixel, mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
        uint8_t rgba[4], float *depth)

/* Within a run. */

COMMAND(void, save_state, mrw_backend *backend, const mrw_target *target)
COMMAND(void, restore_state, mrw_backend *backend)
/* Only in a run whose target has a framebuffer and a viewport. */
COMMAND(void, redirect, mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport)
/* All that the clip lets through. `rgba` may be NULL. It comes before set_raster. */
COMMAND(void, clear, mrw_backend *backend, const float *rgba, bool depth)
/* Replaces the contents without waiting for earlier draws. The rest becomes undefined. */
COMMAND(void, stream_buffer, mrw_backend *backend, mrw_gpu_name buffer, const void *data,
        size_t size)
COMMAND(void, use_program, mrw_backend *backend, mrw_gpu_name program)
COMMAND(void, set_uniforms, mrw_backend *backend, int32_t location, mrw_value_type type,
        const void *vectors, uint32_t count)
/* Points each sampler of an array at a unit. Only the first `used` units differ. */
COMMAND(void, set_samplers, mrw_backend *backend, int32_t location, const int32_t *units,
        uint32_t count, uint32_t used)
COMMAND(void, bind_vertex_array, mrw_backend *backend, mrw_gpu_name vertex_array)
/* A unit takes only one kind within a run. */
COMMAND(void, bind_texture, mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
        mrw_gpu_name texture)
/* To the units from `first` on. None of the textures is 0. */
COMMAND(void, bind_textures, mrw_backend *backend, mrw_texture_unit first, mrw_texture_kind kind,
        const mrw_gpu_name *textures, uint32_t count)
COMMAND(void, bind_uniform_buffer, mrw_backend *backend, mrw_gpu_name buffer)
COMMAND(void, set_raster, mrw_backend *backend, mrw_raster raster)
COMMAND(void, multi_draw, mrw_backend *backend, mrw_ranges ranges, uint32_t count)
COMMAND(void, multi_draw_indirect, mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
        uint32_t count)
COMMAND(void, draw_instanced, mrw_backend *backend, const mrw_indirect_draw *draw)
/* With no indices. */
COMMAND(void, draw_triangles, mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count)
/* Starts the work so far, and does not wait for it. */
COMMAND(void, flush, mrw_backend *backend)
