/* The commands that are issued outside a run: the life of objects, uploads, and reading back. */
#include "backend_mock/mock.h"

#include <stdio.h>
#include <stdlib.h>

#define HOST_TEXTURE_SIDE 16u

/* For a command on one object, which it returns, or NULL. */
static mock_object *use_object(mrw_backend *backend, mrw_object_kind kind, mrw_mock_record record)
{
    mrw_mock_issue(mock_of(backend), record);
    return mrw_mock_find_object(mock_of(backend), kind, record.object);
}

bool mrw_mock_is_current(mrw_backend *backend)
{
    return mock_of(backend)->current;
}

static bool fails_now(mrw_mock *mock)
{
    return mock->creations_until_failure > 0 && --mock->creations_until_failure == 0;
}

/* 0 if the mock was told to fail. */
static mrw_gpu_name create_object(mrw_mock *mock, mrw_command command, mock_object object)
{
    mock_object *objects = NULL;
    if (!fails_now(mock))
        objects = mrw_mock_grow(mock->objects, mock->object_count, &mock->object_capacity,
                                sizeof *objects);
    if (objects) {
        object.alive = true;
        object.creation = (command_place){command, mock->totals.commands, mock->clears};
        mock->objects = objects;
        objects[mock->object_count++] = object;
        mock->totals.live_objects++;
        mock->totals.live_bytes += object.size;
    }
    mrw_gpu_name name = objects ? FIRST_NAME + (mrw_gpu_name)mock->object_count - 1 : 0;
    mrw_mock_issue(mock, (mrw_mock_record){.command = command, .object = name});
    return name;
}

mrw_gpu_name mrw_mock_create_buffer(mrw_backend *backend, size_t size, bool streamed)
{
    (void)streamed;
    return create_object(mock_of(backend), MRW_COMMAND_CREATE_BUFFER,
                         (mock_object){.kind = MRW_OBJECT_BUFFER, .size = size});
}

mrw_gpu_name mrw_mock_create_mapped_buffer(mrw_backend *backend, size_t size, void **mapping)
{
    mrw_mock *mock = mock_of(backend);
    *mapping = malloc(size);
    mock_object buffer = {
        .kind = MRW_OBJECT_BUFFER, .size = size, .streamed = *mapping, .streamed_size = size};
    mrw_gpu_name name = *mapping ? create_object(mock, MRW_COMMAND_CREATE_BUFFER, buffer) : 0;
    mrw_mock_expect(mock, backend->limits.mapped_buffers, "this GL cannot map it");
    if (!name)
        free(*mapping);
    return name;
}

mrw_gpu_name mrw_mock_create_texture(mrw_backend *backend, const mrw_texture_layout *layout)
{
    mrw_mock *mock = mock_of(backend);
    const mrw_gpu_limits *limits = &backend->limits;
    uint64_t size = (uint64_t)layout->width * layout->height * layout->layers * 4 *
                    (layout->samples ? layout->samples : 1);
    mrw_gpu_name name =
        create_object(mock, MRW_COMMAND_CREATE_TEXTURE,
                      (mock_object){.kind = MRW_OBJECT_TEXTURE, .size = size, .layout = *layout});
    if (layout->kind == MRW_KIND_BUFFER)
        mrw_mock_find_object(mock, MRW_OBJECT_BUFFER, layout->buffer);
    mrw_mock_expect(mock,
                    layout->width <= limits->texture_size &&
                        layout->height <= limits->texture_size &&
                        layout->layers <= limits->texture_layers,
                    "the texture is larger than the driver allows");
    return name;
}

mrw_gpu_name mrw_mock_create_vertex_array(mrw_backend *backend, const mrw_vertex_layout *layout)
{
    return create_object(mock_of(backend), MRW_COMMAND_CREATE_VERTEX_ARRAY,
                         (mock_object){.kind = MRW_OBJECT_VERTEX_ARRAY, .arrays = *layout});
}

mrw_gpu_name mrw_mock_create_program(mrw_backend *backend, const mrw_program_source *source,
                                     int32_t *locations, mrw_error *error)
{
    mock_object program = {.kind = MRW_OBJECT_PROGRAM};
    snprintf(program.label, sizeof program.label, "%s", source->label ? source->label : "");
    for (uint32_t i = 0; i < source->sampler_count; i++)
        program.sampled_units[program.sampler_count++] = (uint8_t)source->samplers[i].unit;
    for (uint32_t i = 0; i < source->uniform_count; i++)
        locations[i] = (int32_t)i;
    mrw_gpu_name name = create_object(mock_of(backend), MRW_COMMAND_CREATE_PROGRAM, program);
    if (!name)
        *error = (mrw_error){MRW_ERROR_PROGRAM, "a program did not compile, as the mock was told"};
    return name;
}

mrw_gpu_name mrw_mock_create_query(mrw_backend *backend)
{
    return create_object(mock_of(backend), MRW_COMMAND_CREATE_QUERY,
                         (mock_object){.kind = MRW_OBJECT_QUERY});
}

void mrw_mock_delete_object(mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name)
{
    mrw_mock_totals *totals = &mock_of(backend)->totals;
    mock_object *object =
        use_object(backend, kind, (mrw_mock_record){.command = MRW_COMMAND_DELETE, .object = name});
    if (!object)
        return;
    totals->live_objects--;
    totals->live_bytes -= object->size;
    free(object->streamed);
    *object = (mock_object){.kind = kind};
}

bool mrw_mock_write_buffer(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                           const void *data, size_t size)
{
    mrw_mock_record record = {
        .command = MRW_COMMAND_WRITE_BUFFER, .object = buffer, .data = data, .size = size};
    const mock_object *object = use_object(backend, MRW_OBJECT_BUFFER, record);
    mrw_mock_expect(mock_of(backend), !object || offset + size <= object->size,
                    "the bytes do not fit the buffer");
    return true;
}

bool mrw_mock_resize_buffer(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view,
                            size_t kept, size_t size)
{
    mrw_mock *mock = mock_of(backend);
    mrw_mock_record record = {.command = MRW_COMMAND_RESIZE_BUFFER, .object = buffer};
    mock_object *object = use_object(backend, MRW_OBJECT_BUFFER, record);
    if (view)
        mrw_mock_find_object(mock, MRW_OBJECT_TEXTURE, view);
    if (!object || fails_now(mock))
        return false;
    mrw_mock_expect(mock, kept <= object->size && kept <= size,
                    "more bytes are kept than there are");
    mock->totals.live_bytes += size - object->size;
    object->size = size;
    return true;
}

static bool contains(const mock_object *texture, mrw_texture_region region)
{
    return !texture || (region.x + region.width <= texture->layout.width &&
                        region.y + region.height <= texture->layout.height &&
                        region.layer < texture->layout.layers);
}

bool mrw_mock_write_texture(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                            const uint8_t *rgba)
{
    mrw_mock_record record = {.command = MRW_COMMAND_WRITE_TEXTURE,
                              .object = texture,
                              .data = rgba,
                              .size = (size_t)region.width * region.height * 4};
    mrw_mock_expect(mock_of(backend),
                    contains(use_object(backend, MRW_OBJECT_TEXTURE, record), region),
                    "the region does not fit the texture");
    return true;
}

void mrw_mock_copy_texture(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                           const mrw_texture_layout *layout)
{
    mrw_mock *mock = mock_of(backend);
    mrw_mock_record record = {.command = MRW_COMMAND_COPY_TEXTURE, .object = to};
    mrw_texture_region last = {0, 0, layout->layers - 1, layout->width, layout->height};
    bool fits = contains(use_object(backend, MRW_OBJECT_TEXTURE, record), last) &&
                contains(mrw_mock_find_object(mock, MRW_OBJECT_TEXTURE, from), last);
    mrw_mock_expect(mock, fits, "the layers do not fit both textures");
}

mrw_host_texture mrw_mock_describe_texture(mrw_backend *backend, mrw_gpu_name texture)
{
    note(backend, MRW_COMMAND_DESCRIBE_TEXTURE, texture, 0);
    return (mrw_host_texture){HOST_TEXTURE_SIDE, HOST_TEXTURE_SIDE, .ordinary = true};
}

void mrw_mock_read_texture(mrw_backend *backend, mrw_gpu_name texture, uint32_t level,
                           uint8_t *rgba)
{
    mrw_mock_record record = {.command = MRW_COMMAND_READ_TEXTURE, .object = texture};
    mrw_mock_issue(mock_of(backend), record);
    if (mrw_mock_expect(mock_of(backend), level == 0, "there is no such level"))
        memset(rgba, UINT8_MAX, (size_t)HOST_TEXTURE_SIDE * HOST_TEXTURE_SIDE * 4);
}

void mrw_mock_mark_time(mrw_backend *backend, mrw_gpu_name query)
{
    mock_object *object =
        use_object(backend, MRW_OBJECT_QUERY,
                   (mrw_mock_record){.command = MRW_COMMAND_MARK_TIME, .object = query});
    if (object)
        object->time = mock_of(backend)->time;
}

bool mrw_mock_read_time(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds)
{
    const mock_object *object =
        use_object(backend, MRW_OBJECT_QUERY,
                   (mrw_mock_record){.command = MRW_COMMAND_READ_TIME, .object = query});
    *nanoseconds = object ? object->time : 0;
    return object != NULL;
}

/* A fence is the number of the draw call at which it is passed. */
mrw_fence *mrw_mock_place_fence(mrw_backend *backend)
{
    const mrw_mock *mock = note(backend, MRW_COMMAND_PLACE_FENCE, 0, 0);
    return (mrw_fence *)(uintptr_t)(mock->time / DRAW_NS + mock->fence_latency);
}

bool mrw_mock_poll_fence(mrw_backend *backend, mrw_fence *fence, bool give_up)
{
    (void)give_up;
    const mrw_mock *mock = note(backend, MRW_COMMAND_POLL_FENCE, 0, 0);
    return mock->time / DRAW_NS + 1 >= (uintptr_t)fence;
}

/* The host's screen, and the framebuffers that a renderer makes. */

mrw_texture_layout mrw_mock_check_framebuffer(mrw_mock *mock, mrw_gpu_name framebuffer)
{
    if (!object_named(mock, framebuffer))
        return (mrw_texture_layout){.width = INT32_MAX,
                                    .height = INT32_MAX,
                                    .format = mock->screen.depth,
                                    .samples = mock->screen.samples};
    const mock_object *object = mrw_mock_find_object(mock, MRW_OBJECT_FRAMEBUFFER, framebuffer);
    const mock_object *texture = NULL;
    if (object && object->color)
        texture = mrw_mock_find_object(mock, MRW_OBJECT_TEXTURE, object->color);
    if (object && object->depth)
        texture = mrw_mock_find_object(mock, MRW_OBJECT_TEXTURE, object->depth);
    return texture ? texture->layout : (mrw_texture_layout){0};
}

mrw_gpu_name mrw_mock_create_framebuffer(mrw_backend *backend, mrw_gpu_name color,
                                         mrw_gpu_name depth)
{
    return create_object(
        mock_of(backend), MRW_COMMAND_CREATE_FRAMEBUFFER,
        (mock_object){.kind = MRW_OBJECT_FRAMEBUFFER, .color = color, .depth = depth});
}

mrw_rectangle mrw_mock_read_viewport(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_READ_VIEWPORT, 0, 0);
    return (mrw_rectangle){0, 0, 640, 480};
}

mrw_screen mrw_mock_describe_screen(mrw_backend *backend, mrw_gpu_name framebuffer)
{
    mrw_mock *mock = mock_of(backend);
    mrw_mock_record record = {.command = MRW_COMMAND_DESCRIBE_SCREEN, .object = framebuffer};
    mrw_mock_issue(mock, record);
    mrw_texture_layout layout = mrw_mock_check_framebuffer(mock, framebuffer);
    return (mrw_screen){.depth = layout.format, .samples = layout.samples};
}

static bool covers(const mrw_texture_layout *layout, mrw_rectangle area)
{
    return area.x >= 0 && area.y >= 0 && area.x + area.width <= (int32_t)layout->width &&
           area.y + area.height <= (int32_t)layout->height;
}

bool mrw_mock_copy_pixels(mrw_backend *backend, const mrw_pixel_copy *copy)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_COPY_PIXELS, copy->to, 0);
    mrw_texture_layout from = mrw_mock_check_framebuffer(mock, copy->from);
    mrw_texture_layout to = mrw_mock_check_framebuffer(mock, copy->to);
    mrw_rectangle destination = {copy->to_x, copy->to_y, copy->area.width, copy->area.height};
    bool match = copy->copied == MRW_COPY_COLOR
                     ? !from.samples || !to.samples
                     : from.format == to.format && (from.samples == to.samples || !to.samples);
    mrw_mock_expect(mock, match, "the formats or the samples differ");
    mrw_mock_expect(mock, covers(&from, copy->area) && covers(&to, destination),
                    "the area does not fit both framebuffers");
    mrw_mock_expect(mock,
                    !to.samples || !from.samples ||
                        (copy->area.x == copy->to_x && copy->area.y == copy->to_y),
                    "it moves samples to other coordinates");
    return match;
}

void mrw_mock_read_pixel(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                         uint8_t rgba[4], float *depth)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_READ_PIXEL, framebuffer, 0);
    mrw_texture_layout layout = mrw_mock_check_framebuffer(mock, framebuffer);
    mrw_mock_expect(mock, layout.samples == 0 && covers(&layout, (mrw_rectangle){x, y, 1, 1}),
                    "the pixel is outside the framebuffer, or has several samples");
    memset(rgba, 0, 4);
    if (depth)
        *depth = 1;
}
