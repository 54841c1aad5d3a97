/* Object lifetimes, and the commands that are issued outside a run. */
#include "backend_mock/mock.h"

#include <stdlib.h>
#include <string.h>

#define HOST_TEXTURE_SIDE 16u

static bool fails_now(mrw_mock *mock)
{
    return mock->creations_until_failure > 0 && --mock->creations_until_failure == 0;
}

mrw_gpu_name mrw_mock_create_object(mrw_mock *mock, mrw_command command, mrw_mock_object object)
{
    mrw_mock_object *objects = NULL;
    if (!fails_now(mock))
        objects = mrw_mock_grow(mock->objects, mock->object_count, &mock->object_capacity,
                                sizeof *objects);
    if (objects) {
        object.alive = true;
        mock->objects = objects;
        objects[mock->object_count++] = object;
        mock->totals.live_objects++;
        mock->totals.live_bytes += object.size;
    }
    mrw_gpu_name name = objects ? MRW_MOCK_FIRST_NAME + (mrw_gpu_name)mock->object_count - 1 : 0;
    mrw_mock_note(mock, (mrw_mock_record){.command = command, .object = name});
    return name;
}

static mrw_gpu_name create_buffer(mrw_backend *backend, size_t size, bool streamed)
{
    (void)streamed;
    return mrw_mock_create_object(mrw_mock_self(backend), MRW_COMMAND_CREATE_BUFFER,
                                  (mrw_mock_object){.kind = MRW_OBJECT_BUFFER, .size = size});
}

static mrw_gpu_name create_mapped_buffer(mrw_backend *backend, size_t size, void **mapping)
{
    mrw_mock *mock = mrw_mock_self(backend);
    const mrw_command command = MRW_COMMAND_CREATE_BUFFER;
    mrw_mock_expect(mock, backend->limits.mapped_buffers, command, "this GL cannot map it");
    *mapping = malloc(size);
    mrw_mock_object buffer = {
        .kind = MRW_OBJECT_BUFFER, .size = size, .streamed = *mapping, .streamed_size = size};
    mrw_gpu_name name = *mapping ? mrw_mock_create_object(mock, command, buffer) : 0;
    if (!name)
        free(*mapping);
    return name;
}

static mrw_gpu_name create_texture(mrw_backend *backend, const mrw_texture_layout *layout)
{
    mrw_mock *mock = mrw_mock_self(backend);
    const mrw_command command = MRW_COMMAND_CREATE_TEXTURE;
    const mrw_gpu_limits *limits = &backend->limits;
    if (layout->kind == MRW_KIND_BUFFER)
        mrw_mock_find(mock, command, MRW_OBJECT_BUFFER, layout->buffer);
    mrw_mock_expect(mock,
                    layout->width <= limits->texture_size &&
                        layout->height <= limits->texture_size &&
                        layout->layers <= limits->texture_layers,
                    command, "the texture is larger than the driver allows");
    uint64_t size = (uint64_t)layout->width * layout->height * layout->layers * 4 *
                    (layout->samples ? layout->samples : 1);
    return mrw_mock_create_object(
        mock, command,
        (mrw_mock_object){.kind = MRW_OBJECT_TEXTURE, .size = size, .layout = *layout});
}

static mrw_gpu_name create_vertex_array(mrw_backend *backend, const mrw_vertex_layout *layout)
{
    return mrw_mock_create_object(
        mrw_mock_self(backend), MRW_COMMAND_CREATE_VERTEX_ARRAY,
        (mrw_mock_object){.kind = MRW_OBJECT_VERTEX_ARRAY, .arrays = *layout});
}

static mrw_gpu_name create_program(mrw_backend *backend, const mrw_program_source *source,
                                   int32_t *locations, mrw_error *error)
{
    mrw_mock_object program = {.kind = MRW_OBJECT_PROGRAM};
    for (uint32_t i = 0; i < source->sampler_count; i++)
        program.sampled_units[source->samplers[i].unit] = true;
    for (uint32_t i = 0; i < source->uniform_count; i++)
        locations[i] = (int32_t)i;
    mrw_gpu_name name =
        mrw_mock_create_object(mrw_mock_self(backend), MRW_COMMAND_CREATE_PROGRAM, program);
    if (!name)
        *error = (mrw_error){MRW_ERROR_PROGRAM, "a program did not compile, as the mock was told"};
    return name;
}

static mrw_gpu_name create_query(mrw_backend *backend)
{
    return mrw_mock_create_object(mrw_mock_self(backend), MRW_COMMAND_CREATE_QUERY,
                                  (mrw_mock_object){.kind = MRW_OBJECT_QUERY});
}

static mrw_mock_object *use(mrw_backend *backend, mrw_object_kind kind, mrw_mock_record record)
{
    mrw_mock_note(mrw_mock_self(backend), record);
    return mrw_mock_find(mrw_mock_self(backend), record.command, kind, record.object);
}

static void delete_object(mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name)
{
    mrw_mock_totals *totals = &mrw_mock_self(backend)->totals;
    mrw_mock_object *object =
        use(backend, kind, (mrw_mock_record){.command = MRW_COMMAND_DELETE, .object = name});
    if (!object)
        return;
    totals->live_objects--;
    totals->live_bytes -= object->size;
    free(object->streamed);
    *object = (mrw_mock_object){.kind = kind};
}

static bool write_buffer(mrw_backend *backend, mrw_gpu_name buffer, size_t offset, const void *data,
                         size_t size)
{
    mrw_mock_record record = {MRW_COMMAND_WRITE_BUFFER, buffer, 0, data, size};
    const mrw_mock_object *object = use(backend, MRW_OBJECT_BUFFER, record);
    mrw_mock_expect(mrw_mock_self(backend), !object || offset + size <= object->size,
                    record.command, "the bytes do not fit the buffer");
    return true;
}

static bool resize_buffer(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view, size_t kept,
                          size_t size)
{
    mrw_mock *mock = mrw_mock_self(backend);
    if (view)
        mrw_mock_find(mock, MRW_COMMAND_RESIZE_BUFFER, MRW_OBJECT_TEXTURE, view);
    mrw_mock_record record = {.command = MRW_COMMAND_RESIZE_BUFFER, .object = buffer};
    mrw_mock_object *object = use(backend, MRW_OBJECT_BUFFER, record);
    if (!object || fails_now(mock))
        return false;
    mrw_mock_expect(mock, kept <= object->size && kept <= size, record.command,
                    "more bytes are kept than there are");
    mock->totals.live_bytes += size - object->size;
    object->size = size;
    return true;
}

static bool contains(const mrw_mock_object *texture, mrw_texture_region region)
{
    return !texture || (region.x + region.width <= texture->layout.width &&
                        region.y + region.height <= texture->layout.height &&
                        region.layer < texture->layout.layers);
}

static bool write_texture(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                          const uint8_t *rgba)
{
    mrw_mock_record record = {MRW_COMMAND_WRITE_TEXTURE, texture, 0, rgba,
                              (size_t)region.width * region.height * 4};
    mrw_mock_expect(mrw_mock_self(backend),
                    contains(use(backend, MRW_OBJECT_TEXTURE, record), region), record.command,
                    "the region does not fit the texture");
    return true;
}

static void copy_texture(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                         const mrw_texture_layout *layout)
{
    mrw_mock *mock = mrw_mock_self(backend);
    mrw_mock_record record = {.command = MRW_COMMAND_COPY_TEXTURE, .object = to};
    mrw_texture_region last = {0, 0, layout->layers - 1, layout->width, layout->height};
    bool fits = contains(use(backend, MRW_OBJECT_TEXTURE, record), last) &&
                contains(mrw_mock_find(mock, record.command, MRW_OBJECT_TEXTURE, from), last);
    mrw_mock_expect(mock, fits, record.command, "the layers do not fit both textures");
}

static mrw_host_texture describe_texture(mrw_backend *backend, mrw_gpu_name texture)
{
    mrw_mock_note(mrw_mock_self(backend),
                  (mrw_mock_record){.command = MRW_COMMAND_DESCRIBE_TEXTURE, .object = texture});
    return (mrw_host_texture){HOST_TEXTURE_SIDE, HOST_TEXTURE_SIDE, .ordinary = true};
}

static void read_texture(mrw_backend *backend, mrw_gpu_name texture, uint32_t level, uint8_t *rgba)
{
    mrw_mock_record record = {.command = MRW_COMMAND_READ_TEXTURE, .object = texture};
    mrw_mock_note(mrw_mock_self(backend), record);
    if (mrw_mock_expect(mrw_mock_self(backend), level == 0, record.command,
                        "there is no such level"))
        memset(rgba, UINT8_MAX, (size_t)HOST_TEXTURE_SIDE * HOST_TEXTURE_SIDE * 4);
}

static void mark_time(mrw_backend *backend, mrw_gpu_name query)
{
    mrw_mock_object *object =
        use(backend, MRW_OBJECT_QUERY,
            (mrw_mock_record){.command = MRW_COMMAND_MARK_TIME, .object = query});
    if (object)
        object->time = mrw_mock_self(backend)->time;
}

static bool read_time(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds)
{
    const mrw_mock_object *object =
        use(backend, MRW_OBJECT_QUERY,
            (mrw_mock_record){.command = MRW_COMMAND_READ_TIME, .object = query});
    *nanoseconds = object ? object->time : 0;
    return object != NULL;
}

/* A fence is the number of the draw call at which it is passed. */
static mrw_fence *place_fence(mrw_backend *backend)
{
    mrw_mock *mock = mrw_mock_self(backend);
    mrw_mock_note(mock, (mrw_mock_record){.command = MRW_COMMAND_PLACE_FENCE});
    return (mrw_fence *)(uintptr_t)(mock->time / MRW_MOCK_DRAW_NS + mock->fence_latency);
}

static bool poll_fence(mrw_backend *backend, mrw_fence *fence, bool give_up)
{
    (void)give_up;
    mrw_mock *mock = mrw_mock_self(backend);
    mrw_mock_note(mock, (mrw_mock_record){.command = MRW_COMMAND_POLL_FENCE});
    return mock->time / MRW_MOCK_DRAW_NS + 1 >= (uintptr_t)fence;
}

void mrw_mock_add_resource_commands(mrw_commands *commands)
{
    commands->create_buffer = create_buffer;
    commands->create_mapped_buffer = create_mapped_buffer;
    commands->place_fence = place_fence;
    commands->poll_fence = poll_fence;
    commands->create_texture = create_texture;
    commands->create_vertex_array = create_vertex_array;
    commands->create_program = create_program;
    commands->delete_object = delete_object;
    commands->write_buffer = write_buffer;
    commands->resize_buffer = resize_buffer;
    commands->write_texture = write_texture;
    commands->copy_texture = copy_texture;
    commands->create_query = create_query;
    commands->describe_texture = describe_texture;
    commands->read_texture = read_texture;
    commands->mark_time = mark_time;
    commands->read_time = read_time;
}
