#include "core/gpu/device.h"

#include "core/base/base.h"
#include "core/gpu/stream.h"

bool mrw_device_check_current(const mrw_device *device, mrw_error *error)
{
    if (!device->backend)
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                        "the renderer has no backend; give it one with mrw_set_backend");
    if (!device->backend->commands->is_current(device->backend))
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                        "the renderer's GL context is not current; make it current, or call "
                        "mrw_context_lost if it is gone");
    return true;
}

bool mrw_device_check_budget(const mrw_device *device, uint64_t bytes, mrw_error *error)
{
    return device->stored_bytes + bytes <= device->budget ||
           MRW_FAIL(error, MRW_ERROR_LIMIT,
                    "the models in use would pass the budget of %.0f MiB on the GPU",
                    (double)device->budget / (1 << 20));
}

/* Passes on the result of a command, for which 0 means that memory ran out. */
static mrw_gpu_name check_memory(mrw_gpu_name name, const char *what, mrw_error *error)
{
    if (!name)
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "the GL driver has no memory for %s", what);
    return name;
}

bool mrw_device_prepare_buffer(mrw_device *device, mrw_gpu_name *buffer, size_t size, bool streamed,
                               void **mapping, mrw_error *error)
{
    if (*buffer)
        return true;
    if (!mrw_device_check_current(device, error))
        return false;
    *buffer = device->backend->commands->create_buffer(device->backend, size, streamed, mapping);
    return check_memory(*buffer, "a buffer", error);
}

bool mrw_device_resize_buffer(mrw_device *device, mrw_gpu_name buffer, mrw_gpu_name view,
                              size_t kept, size_t size, mrw_error *error)
{
    return mrw_device_check_current(device, error) &&
           check_memory(
               device->backend->commands->resize_buffer(device->backend, buffer, view, kept, size),
               "a larger buffer", error);
}

bool mrw_device_view_buffer(mrw_device *device, mrw_gpu_name buffer, mrw_gpu_name *view,
                            mrw_error *error)
{
    assert(buffer);
    if (!*view)
        *view = mrw_device_create_texture(
            device, &(mrw_texture_layout){.kind = MRW_KIND_BUFFER, .buffer = buffer}, error);
    return *view != 0;
}

mrw_gpu_name mrw_device_create_texture(mrw_device *device, const mrw_texture_layout *layout,
                                       mrw_error *error)
{
    if (!mrw_device_check_current(device, error))
        return 0;
    return check_memory(device->backend->commands->create_texture(device->backend, layout),
                        "a texture", error);
}

void mrw_add_attributes(mrw_vertex_layout *layout, mrw_gpu_name buffer, uint32_t record_size,
                        bool per_instance)
{
    assert(layout->attribute_count + record_size / sizeof(mrw_texel) <= MRW_MAX_ATTRIBUTES);
    for (uint32_t offset = 0; offset < record_size; offset += sizeof(mrw_texel))
        layout->attributes[layout->attribute_count++] =
            (mrw_attribute){buffer, offset, record_size, per_instance};
}

mrw_gpu_name mrw_device_create_vertex_array(mrw_device *device, const mrw_vertex_layout *layout,
                                            mrw_error *error)
{
    if (!mrw_device_check_current(device, error))
        return 0;
    return check_memory(device->backend->commands->create_vertex_array(device->backend, layout),
                        "a vertex array", error);
}

bool mrw_device_write_buffer(mrw_device *device, mrw_gpu_name buffer, size_t offset,
                             const void *data, size_t size, mrw_error *error)
{
    if (!mrw_device_check_current(device, error))
        return false;
    device->stats.bytes_uploaded += size;
    return check_memory(
        device->backend->commands->write_buffer(device->backend, buffer, offset, data, size),
        "a buffer", error);
}

bool mrw_device_write_texture(mrw_device *device, mrw_gpu_name texture, mrw_texture_region region,
                              const uint8_t *rgba, mrw_error *error)
{
    if (!mrw_device_check_current(device, error))
        return false;
    device->stats.bytes_uploaded += (uint64_t)region.width * region.height * 4;
    return check_memory(
        device->backend->commands->write_texture(device->backend, texture, region, rgba),
        "a texture", error);
}

void mrw_device_clear(mrw_device *device, const mrw_target *target, const float *rgba, bool depth)
{
    assert(device->backend);
    const mrw_commands *gl = device->backend->commands;
    gl->save_state(device->backend, target);
    gl->clear(device->backend, rgba, depth);
    gl->restore_state(device->backend);
}

void mrw_device_delete(mrw_device *device, mrw_object_kind kind, mrw_gpu_name *name)
{
    if (*name && mrw_device_check_current(device, NULL))
        device->backend->commands->delete_object(device->backend, kind, *name);
    else if (*name && device->backend)
        MRW_WARN(&device->log, "a GL object was abandoned, because its context is not current");
    *name = 0;
}

/* The GPU timer. */

static const mrw_gpu_name *queries_of(const mrw_gpu_timer *timer, uint32_t run)
{
    return &timer->queries[run % MRW_TIMED_RUNS * 2];
}

void mrw_gpu_timer_collect(mrw_gpu_timer *timer, mrw_device *device)
{
    mrw_backend *backend = device->backend;
    while (timer->query_count < MRW_COUNT_OF(timer->queries) &&
           (timer->queries[timer->query_count] = backend->commands->create_query(backend)) != 0)
        timer->query_count++;

    for (uint64_t start, stop; timer->collected != timer->started; timer->collected++) {
        const mrw_gpu_name *queries = queries_of(timer, timer->collected);
        if (!backend->commands->read_time(backend, queries[1], &stop) ||
            !backend->commands->read_time(backend, queries[0], &start))
            break;
        device->stats.gpu_ns += stop > start ? stop - start : 0;
        device->stats.gpu_runs++;
    }
}

bool mrw_gpu_timer_start(mrw_gpu_timer *timer, mrw_device *device)
{
    if (timer->query_count < MRW_COUNT_OF(timer->queries) ||
        timer->started - timer->collected == MRW_TIMED_RUNS)
        return false;
    device->backend->commands->mark_time(device->backend, queries_of(timer, timer->started)[0]);
    return true;
}

void mrw_gpu_timer_stop(mrw_gpu_timer *timer, mrw_device *device)
{
    assert(timer->query_count > 0 && timer->started - timer->collected < MRW_TIMED_RUNS);
    device->backend->commands->mark_time(device->backend, queries_of(timer, timer->started++)[1]);
}

void mrw_gpu_timer_release(mrw_gpu_timer *timer, mrw_device *device)
{
    while (timer->query_count > 0)
        mrw_device_delete(device, MRW_OBJECT_QUERY, &timer->queries[--timer->query_count]);
    timer->started = timer->collected = 0;
}

/* Plain triangles. */

bool mrw_vertex_buffer_prepare(mrw_vertex_buffer *vertices, mrw_device *device, uint32_t count,
                               uint32_t stride, bool streamed, mrw_error *error)
{
    size_t size = (size_t)count * stride;
    if (!vertices->vertex_array &&
        mrw_device_prepare_buffer(device, &vertices->buffer, size, streamed, NULL, error)) {
        mrw_vertex_layout layout = {0};
        mrw_add_attributes(&layout, vertices->buffer, stride, false);
        vertices->vertex_array = mrw_device_create_vertex_array(device, &layout, error);
    }
    return vertices->vertex_array != 0;
}

void mrw_vertex_buffer_release(mrw_vertex_buffer *vertices, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_VERTEX_ARRAY, &vertices->vertex_array);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &vertices->buffer);
}

void mrw_device_begin_run(mrw_device *device, const mrw_target *target, mrw_blend blend,
                          mrw_depth_mode depth, const mrw_vertex_buffer *vertices)
{
    const mrw_commands *gl = device->backend->commands;
    gl->save_state(device->backend, target);
    gl->set_raster(device->backend, (mrw_raster){(uint8_t)blend, MRW_FACES_BOTH, (uint8_t)depth});
    gl->bind_vertex_array(device->backend, vertices->vertex_array);
}

void mrw_device_end_run(mrw_device *device)
{
    device->backend->commands->restore_state(device->backend);
}

void mrw_device_stream_buffer(mrw_device *device, mrw_gpu_name buffer, const void *data,
                              size_t size)
{
    device->backend->commands->stream_buffer(device->backend, buffer, data, size);
    device->stats.bytes_uploaded += size;
}

void mrw_device_set_uniforms(mrw_device *device, int32_t location, mrw_value_type type,
                             const void *vectors, size_t size)
{
    device->backend->commands->set_uniforms(device->backend, location, type, vectors,
                                            (uint32_t)(size / sizeof(mrw_texel)));
    device->stats.bytes_uploaded += size;
}

void mrw_device_draw_triangles(mrw_device *device, uint32_t first_vertex, uint32_t vertex_count)
{
    device->backend->commands->draw_triangles(device->backend, first_vertex, vertex_count);
    device->stats.triangles_submitted += vertex_count / 3;
    device->stats.draw_calls++;
    device->stats.batch_ends[MRW_END_EFFECT]++;
}
