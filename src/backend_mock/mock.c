/* The mock's commands, each with its checks. */
#include "backend_mock/mock.h"

#include "backend_gl/llvmpipe.h"
#include "core/base/base.h"

#include <stdio.h>
#include <stdlib.h>

#define DRAW_NS 1000u
#define HOST_TEXTURE_SIDE 16u
#define VECTOR_SIZE 16u

/* Each command starts with one of these two. */
static inline mrw_mock *note(mrw_backend *backend, mrw_command command, mrw_gpu_name object,
                             uint32_t count)
{
    mrw_mock *mock = mock_of(backend);
    mrw_mock_issue(mock, (mrw_mock_record){.command = command, .object = object, .count = count});
    return mock;
}

static inline mrw_mock *note_upload(mrw_backend *backend, mrw_command command, mrw_gpu_name object,
                                    const void *data, size_t size)
{
    mrw_mock *mock = mock_of(backend);
    mrw_mock_issue(
        mock, (mrw_mock_record){.command = command, .object = object, .data = data, .size = size});
    return mock;
}

/* NULL, and a violation, unless the name is a live object of this kind. */
static inline mock_object *find_object(mrw_mock *mock, mrw_object_kind kind, mrw_gpu_name name)
{
    mock_object *object = object_named(mock, name);
    if (object && object->kind == kind && object->alive)
        return object;
    mrw_mock_report(mock, name,
                    object && object->kind == kind ? "the object has been deleted"
                                                   : "there is no such object of that kind");
    return NULL;
}

/* Outside a run: the life of objects, uploads, and reading back. */

static bool is_current(mrw_backend *backend)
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
    mrw_gpu_name name = 0;
    if (!fails_now(mock) &&
        MOCK_RESERVE(mock->objects, mock->object_capacity, mock->object_count + 1)) {
        name = FIRST_NAME + (mrw_gpu_name)mock->object_count;
        object.alive = true;
        object.creation = (command_place){command, mock->totals.commands, mock->clears};
        mock->objects[mock->object_count++] = object;
        mock->totals.live_objects++;
        mock->totals.live_bytes += object.size;
    }
    note(&mock->base, command, name, 0);
    return name;
}

static mrw_gpu_name create_buffer(mrw_backend *backend, size_t size, bool streamed, void **mapping)
{
    (void)streamed;
    mrw_mock *mock = mock_of(backend);
    mock_object buffer = {.kind = MRW_OBJECT_BUFFER, .size = size};
    if (!mapping)
        return create_object(mock, MRW_COMMAND_CREATE_BUFFER, buffer);
    *mapping = buffer.streamed = malloc(size);
    buffer.streamed_size = size;
    mrw_gpu_name name = *mapping ? create_object(mock, MRW_COMMAND_CREATE_BUFFER, buffer) : 0;
    mrw_mock_expect(mock, backend->limits.mapped_buffers, "this GL cannot map it");
    if (!name)
        free(*mapping);
    return name;
}

static mrw_gpu_name create_texture(mrw_backend *backend, const mrw_texture_layout *layout)
{
    mrw_mock *mock = mock_of(backend);
    const mrw_gpu_limits *limits = &backend->limits;
    uint64_t size = (uint64_t)layout->width * layout->height * layout->layers * 4 *
                    (layout->samples ? layout->samples : 1);
    mrw_gpu_name name =
        create_object(mock, MRW_COMMAND_CREATE_TEXTURE,
                      (mock_object){.kind = MRW_OBJECT_TEXTURE, .size = size, .layout = *layout});
    if (layout->kind == MRW_KIND_BUFFER)
        find_object(mock, MRW_OBJECT_BUFFER, layout->buffer);
    mrw_mock_expect(mock,
                    layout->width <= limits->texture_size &&
                        layout->height <= limits->texture_size &&
                        layout->layers <= limits->texture_layers,
                    "the texture is larger than the driver allows");
    return name;
}

static mrw_gpu_name create_vertex_array(mrw_backend *backend, const mrw_vertex_layout *layout)
{
    return create_object(mock_of(backend), MRW_COMMAND_CREATE_VERTEX_ARRAY,
                         (mock_object){.kind = MRW_OBJECT_VERTEX_ARRAY, .arrays = *layout});
}

static mrw_gpu_name create_program(mrw_backend *backend, const mrw_program_source *source,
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

static mrw_gpu_name create_query(mrw_backend *backend)
{
    return create_object(mock_of(backend), MRW_COMMAND_CREATE_QUERY,
                         (mock_object){.kind = MRW_OBJECT_QUERY});
}

static void delete_object(mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_DELETE, name, 0);
    mock_object *object = find_object(mock, kind, name);
    if (!object)
        return;
    mock->totals.live_objects--;
    mock->totals.live_bytes -= object->size;
    free(object->streamed);
    *object = (mock_object){.kind = kind};
}

static bool write_buffer(mrw_backend *backend, mrw_gpu_name buffer, size_t offset, const void *data,
                         size_t size)
{
    mrw_mock *mock = note_upload(backend, MRW_COMMAND_WRITE_BUFFER, buffer, data, size);
    const mock_object *object = find_object(mock, MRW_OBJECT_BUFFER, buffer);
    mrw_mock_expect(mock, !object || offset + size <= object->size,
                    "the bytes do not fit the buffer");
    return true;
}

static bool resize_buffer(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view, size_t kept,
                          size_t size)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_RESIZE_BUFFER, buffer, 0);
    mock_object *object = find_object(mock, MRW_OBJECT_BUFFER, buffer);
    if (view)
        find_object(mock, MRW_OBJECT_TEXTURE, view);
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

static bool write_texture(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                          const uint8_t *rgba)
{
    size_t size = (size_t)region.width * region.height * 4;
    mrw_mock *mock = note_upload(backend, MRW_COMMAND_WRITE_TEXTURE, texture, rgba, size);
    mrw_mock_expect(mock, contains(find_object(mock, MRW_OBJECT_TEXTURE, texture), region),
                    "the region does not fit the texture");
    return true;
}

static void copy_texture(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                         const mrw_texture_layout *layout)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_COPY_TEXTURE, to, 0);
    mrw_texture_region last = {0, 0, layout->layers - 1, layout->width, layout->height};
    bool fits = contains(find_object(mock, MRW_OBJECT_TEXTURE, to), last) &&
                contains(find_object(mock, MRW_OBJECT_TEXTURE, from), last);
    mrw_mock_expect(mock, fits, "the layers do not fit both textures");
}

static mrw_host_texture describe_texture(mrw_backend *backend, mrw_gpu_name texture)
{
    note(backend, MRW_COMMAND_DESCRIBE_TEXTURE, texture, 0);
    return (mrw_host_texture){HOST_TEXTURE_SIDE, HOST_TEXTURE_SIDE, .ordinary = true};
}

static void read_texture(mrw_backend *backend, mrw_gpu_name texture, uint32_t level, uint8_t *rgba)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_READ_TEXTURE, texture, 0);
    if (mrw_mock_expect(mock, level == 0, "there is no such level"))
        memset(rgba, UINT8_MAX, (size_t)HOST_TEXTURE_SIDE * HOST_TEXTURE_SIDE * 4);
}

static void mark_time(mrw_backend *backend, mrw_gpu_name query)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_MARK_TIME, query, 0);
    mock_object *object = find_object(mock, MRW_OBJECT_QUERY, query);
    if (object)
        object->time = mock->time;
}

static bool read_time(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_READ_TIME, query, 0);
    const mock_object *object = find_object(mock, MRW_OBJECT_QUERY, query);
    *nanoseconds = object ? object->time : 0;
    return object != NULL;
}

/* A fence is the number of the draw call at which it is passed. */
static mrw_fence *place_fence(mrw_backend *backend)
{
    const mrw_mock *mock = note(backend, MRW_COMMAND_PLACE_FENCE, 0, 0);
    return (mrw_fence *)(uintptr_t)(mock->time / DRAW_NS + mock->fence_latency);
}

static bool poll_fence(mrw_backend *backend, mrw_fence *fence, bool give_up)
{
    (void)give_up;
    const mrw_mock *mock = note(backend, MRW_COMMAND_POLL_FENCE, 0, 0);
    return mock->time / DRAW_NS + 1 >= (uintptr_t)fence;
}

/* The host's screen, and the framebuffers that a renderer makes. */

/* It may be the host's. Returns the layout of its depth, or else of its colour. */
static mrw_texture_layout check_framebuffer(mrw_mock *mock, mrw_gpu_name framebuffer)
{
    if (!object_named(mock, framebuffer))
        return (mrw_texture_layout){.width = INT32_MAX,
                                    .height = INT32_MAX,
                                    .format = mock->screen.depth,
                                    .samples = mock->screen.samples};
    const mock_object *object = find_object(mock, MRW_OBJECT_FRAMEBUFFER, framebuffer);
    const mock_object *texture = NULL;
    if (object && object->color)
        texture = find_object(mock, MRW_OBJECT_TEXTURE, object->color);
    if (object && object->depth)
        texture = find_object(mock, MRW_OBJECT_TEXTURE, object->depth);
    return texture ? texture->layout : (mrw_texture_layout){0};
}

static mrw_gpu_name create_framebuffer(mrw_backend *backend, mrw_gpu_name color, mrw_gpu_name depth)
{
    return create_object(
        mock_of(backend), MRW_COMMAND_CREATE_FRAMEBUFFER,
        (mock_object){.kind = MRW_OBJECT_FRAMEBUFFER, .color = color, .depth = depth});
}

static mrw_rectangle read_viewport(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_READ_VIEWPORT, 0, 0);
    return (mrw_rectangle){0, 0, 640, 480};
}

static mrw_screen describe_screen(mrw_backend *backend, mrw_gpu_name framebuffer)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_DESCRIBE_SCREEN, framebuffer, 0);
    mrw_texture_layout layout = check_framebuffer(mock, framebuffer);
    return (mrw_screen){.depth = layout.format, .samples = layout.samples};
}

static bool covers(const mrw_texture_layout *layout, mrw_rectangle area)
{
    return area.x >= 0 && area.y >= 0 && area.x + area.width <= (int32_t)layout->width &&
           area.y + area.height <= (int32_t)layout->height;
}

static bool copy_pixels(mrw_backend *backend, const mrw_pixel_copy *copy)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_COPY_PIXELS, copy->to, 0);
    mrw_texture_layout from = check_framebuffer(mock, copy->from);
    mrw_texture_layout to = check_framebuffer(mock, copy->to);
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

static void read_pixel(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                       uint8_t rgba[4], float *depth)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_READ_PIXEL, framebuffer, 0);
    mrw_texture_layout layout = check_framebuffer(mock, framebuffer);
    mrw_mock_expect(mock, layout.samples == 0 && covers(&layout, (mrw_rectangle){x, y, 1, 1}),
                    "the pixel is outside the framebuffer, or has several samples");
    memset(rgba, 0, 4);
    if (depth)
        *depth = 1;
}

/* The commands of a run, and what must hold for each draw. */

static void save_state(mrw_backend *backend, const mrw_target *target)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_SAVE_STATE, target->framebuffer, 0);
    check_framebuffer(mock, target->framebuffer);
    mock->target = *target;
    mock->run = (run_state){.open = true};
}

static void restore_state(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_RESTORE_STATE, 0, 0)->run = (run_state){0};
}

static void redirect(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_REDIRECT, framebuffer,
                          (uint32_t)(viewport.width * viewport.height));
    mrw_mock_expect(mock, mock->target.framebuffer && mock->target.viewport.width > 0,
                    "the host's target has not been saved");
    check_framebuffer(mock, framebuffer);
    mock->target.framebuffer = framebuffer;
    mock->target.viewport = viewport;
}

static void clear(mrw_backend *backend, const float *rgba, bool depth)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_CLEAR, 0, 0);
    mrw_mock_expect(mock, (rgba || depth) && !mock->run.has_raster,
                    "it clears nothing, or comes after the raster state");
}

static void stream_buffer(mrw_backend *backend, mrw_gpu_name buffer, const void *data, size_t size)
{
    mrw_mock *mock = note_upload(backend, MRW_COMMAND_STREAM_BUFFER, buffer, data, size);
    mock_object *object = find_object(mock, MRW_OBJECT_BUFFER, buffer);
    if (!object)
        return;
    bool fits = size > 0 && size <= object->size;
    mrw_mock_expect(mock, fits, "the bytes do not fit the buffer");
    if (!fits || !mock->records_kept)
        return;
    free(object->streamed);
    object->streamed = malloc(size);
    object->streamed_size = object->streamed ? size : 0;
    if (object->streamed)
        memcpy(object->streamed, data, size);
    mrw_mock_check_memory(mock, object->streamed != NULL);
}

static void use_program(mrw_backend *backend, mrw_gpu_name program)
{
    note(backend, MRW_COMMAND_USE_PROGRAM, program, 0)->run.program = program;
}

static void set_uniforms(mrw_backend *backend, int32_t location, mrw_value_type type,
                         const void *vectors, uint32_t count)
{
    (void)location;
    (void)type;
    mrw_mock *mock = mock_of(backend);
    note_upload(backend, MRW_COMMAND_SET_UNIFORMS, mock->run.program, vectors,
                (size_t)count * VECTOR_SIZE);
    find_object(mock, MRW_OBJECT_PROGRAM, mock->run.program);
}

static void set_samplers(mrw_backend *backend, int32_t location, const int32_t *units,
                         uint32_t count, uint32_t used)
{
    (void)location;
    mrw_mock *mock = note(backend, MRW_COMMAND_SET_SAMPLERS, mock_of(backend)->run.program, used);
    find_object(mock, MRW_OBJECT_PROGRAM, mock->run.program);
    for (uint32_t i = 0; i < count; i++)
        mrw_mock_expect(mock, mock->run.bound_units[units[i]], "a sampler has no texture bound");
}

static void bind_vertex_array(mrw_backend *backend, mrw_gpu_name vertex_array)
{
    note(backend, MRW_COMMAND_BIND_VERTEX_ARRAY, vertex_array, 0)->run.vertex_array = vertex_array;
}

static void bind_texture(mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
                         mrw_gpu_name texture)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_BIND_TEXTURE, texture, unit);
    mock->run.bound_units[unit] = true;
    mock->textures[unit] = (mrw_mock_texture){(uint32_t)unit, texture, kind == MRW_KIND_HOST};
    mrw_mock_expect(mock, unit >= 3 || (unit == 0 && kind == MRW_KIND_HOST),
                    "unit 0 is for the host's skins, and Marrow's own start at 3");
    if (kind == MRW_KIND_HOST || texture == 0)
        return;
    const mock_object *object = find_object(mock, MRW_OBJECT_TEXTURE, texture);
    if (object && mrw_mock_expect(mock, object->layout.kind == kind, "the target is wrong") &&
        kind == MRW_KIND_BUFFER)
        find_object(mock, MRW_OBJECT_BUFFER, object->layout.buffer);
}

static void bind_textures(mrw_backend *backend, mrw_texture_unit first, mrw_texture_kind kind,
                          const mrw_gpu_name *textures, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        bind_texture(backend, first + i, kind, textures[i]);
}

static void bind_uniform_buffer(mrw_backend *backend, mrw_gpu_name buffer)
{
    find_object(note(backend, MRW_COMMAND_BIND_UNIFORM_BUFFER, buffer, 0), MRW_OBJECT_BUFFER,
                buffer);
}

static void set_raster(mrw_backend *backend, mrw_raster raster)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_SET_RASTER, 0, 0);
    mock->run.has_raster = true;
    mock->run.raster = raster;
}

/* Checks what a draw call depends on, and returns how many indices it can reach. */
static uint64_t begin_draw(mrw_backend *backend, mrw_command command, mrw_gpu_name object,
                           uint32_t count)
{
    mrw_mock *mock = note(backend, command, object, count);
    mock->totals.draw_calls++;
    mock->totals.multi_draws += is_multi_draw(command);
    mock->time += DRAW_NS;
    mrw_mock_expect_of(mock, mock->run.has_raster, mock->run.program,
                       "the raster state is still the host's");
    const mock_object *program = find_object(mock, MRW_OBJECT_PROGRAM, mock->run.program);
    if (mock->records_kept)
        mrw_mock_keep_draw(mock, program ? program->label : "");
    bool unbound = false;
    for (uint32_t i = 0; program && i < program->sampler_count; i++)
        unbound |= !mock->run.bound_units[program->sampled_units[i]];
    mrw_mock_expect_of(mock, !unbound, mock->run.program, "a sampler has no texture bound");

    const mock_object *array = find_object(mock, MRW_OBJECT_VERTEX_ARRAY, mock->run.vertex_array);
    if (!array)
        return 0;
    for (uint32_t i = 0; i < array->arrays.attribute_count; i++)
        find_object(mock, MRW_OBJECT_BUFFER, array->arrays.attributes[i].buffer);
    if (command == MRW_COMMAND_DRAW_TRIANGLES)
        return 0;
    const mock_object *indices = find_object(mock, MRW_OBJECT_BUFFER, array->arrays.index_buffer);
    return indices ? indices->size / sizeof(uint16_t) : 0;
}

/* The call's instances, or its `number`th range. */
static void count_range(mrw_mock *mock, uint64_t reachable, mrw_indirect_draw draw, uint32_t number)
{
    mock->totals.triangles += (uint64_t)draw.index_count / 3 * draw.instance_count;
    mrw_mock_expect_of(mock, (uint64_t)draw.first_index + draw.index_count <= reachable,
                       mock->run.vertex_array, "a range leaves the index buffer");
    if (mock->draw)
        mrw_mock_keep_range(mock, draw, number);
}

static void multi_draw(mrw_backend *backend, mrw_ranges ranges, uint32_t count)
{
    uint64_t reachable = begin_draw(backend, MRW_COMMAND_MULTI_DRAW, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = (uint32_t)((uintptr_t)ranges.index_offsets[i] / sizeof(uint16_t));
        count_range(mock_of(backend), reachable,
                    (mrw_indirect_draw){(uint32_t)ranges.index_counts[i], 1, first, 0, 0}, i);
    }
}

static void multi_draw_indirect(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                                uint32_t count)
{
    mrw_mock *mock = mock_of(backend);
    uint64_t reachable = begin_draw(backend, MRW_COMMAND_MULTI_DRAW_INDIRECT, buffer, count);
    mrw_mock_expect(mock, backend->limits.indirect_draws, "GL 3.3 has no indirect draws");
    const mock_object *object = find_object(mock, MRW_OBJECT_BUFFER, buffer);
    mrw_indirect_draw draw;
    if (!object || !mock->records_kept ||
        !mrw_mock_expect(mock, offset + count * sizeof draw <= object->streamed_size,
                         "the commands were not uploaded"))
        return;
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&draw, (const char *)object->streamed + offset + i * sizeof draw, sizeof draw);
        count_range(mock, reachable, draw, i);
    }
}

static void draw_instanced(mrw_backend *backend, const mrw_indirect_draw *draw)
{
    count_range(mock_of(backend),
                begin_draw(backend, MRW_COMMAND_DRAW_INSTANCED, 0, draw->instance_count), *draw, 0);
}

static void draw_triangles(mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count)
{
    (void)first_vertex;
    begin_draw(backend, MRW_COMMAND_DRAW_TRIANGLES, 0, 1);
    mrw_mock *mock = mock_of(backend);
    mock->totals.triangles += vertex_count / 3;
    if (mock->draw)
        mock->draw->triangles = vertex_count / 3;
}

static void flush(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_FLUSH, 0, 0);
}

/* The table, the life of the mock, and the faults that it can be told to have. */

static const mrw_commands commands = {
    .is_current = is_current,

    .create_buffer = create_buffer,
    .create_texture = create_texture,
    .create_vertex_array = create_vertex_array,
    .create_program = create_program,
    .create_query = create_query,
    .create_framebuffer = create_framebuffer,
    .delete_object = delete_object,
    .write_buffer = write_buffer,
    .write_texture = write_texture,
    .resize_buffer = resize_buffer,
    .copy_texture = copy_texture,
    .describe_texture = describe_texture,
    .read_texture = read_texture,
    .mark_time = mark_time,
    .read_time = read_time,
    .place_fence = place_fence,
    .poll_fence = poll_fence,
    .read_viewport = read_viewport,
    .describe_screen = describe_screen,
    .copy_pixels = copy_pixels,
    .read_pixel = read_pixel,

    .save_state = save_state,
    .restore_state = restore_state,
    .redirect = redirect,
    .clear = clear,
    .stream_buffer = stream_buffer,
    .use_program = use_program,
    .set_uniforms = set_uniforms,
    .set_samplers = set_samplers,
    .bind_vertex_array = bind_vertex_array,
    .bind_texture = bind_texture,
    .bind_textures = bind_textures,
    .bind_uniform_buffer = bind_uniform_buffer,
    .set_raster = set_raster,
    .multi_draw = multi_draw,
    .multi_draw_indirect = multi_draw_indirect,
    .draw_instanced = draw_instanced,
    .draw_triangles = draw_triangles,
    .flush = flush,

    .label_range = mrw_mock_label_range,
};

mrw_mock *mrw_mock_create_sized(const mrw_mock_desc *desc, size_t desc_size)
{
    mrw_mock_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    mrw_mock *mock = calloc(1, sizeof *mock);
    if (!mock)
        return NULL;
    mock->base.commands = &commands;
    mock->base.limits = (mrw_gpu_limits){
        .buffer_texels = given.max_buffer_texels ? given.max_buffer_texels : 1u << 27,
        .texture_size = given.max_texture_size ? given.max_texture_size : 16384,
        .texture_layers = given.max_texture_layers ? given.max_texture_layers : 2048,
        .color_samples = 8,
        .depth_samples = 8,
        .subpixel_bits = 8,
        .skin_slots = given.only_gl33 ? MRW_FEWEST_SLOTS : MRW_MOST_SLOTS,
        .indirect_draws = !given.only_gl33,
        .mapped_buffers = !given.only_gl33 && given.fence_latency > 0,
        .slice_packets = given.software ? MRW_LLVMPIPE_SLICE_PACKETS : 0,
        .slice_triangles = given.software ? MRW_LLVMPIPE_SLICE_TRIANGLES : 0,
        .wants_labels = !given.null_backend,
    };
    mock->screen.depth = MRW_FORMAT_DEPTH24_STENCIL;
    mock->records_kept = !given.null_backend;
    mock->fence_latency = given.fence_latency;
    mock->current = true;
    return mock;
}

void mrw_mock_destroy(mrw_mock *mock)
{
    if (!mock)
        return;
    mrw_mock_lose_context(mock);
    mrw_mock_clear(mock);
    free(mock->objects);
    free(mock->records);
    free(mock->draws);
    free(mock->blocks);
    free(mock->labels);
    free(mock->text);
    free(mock);
}

mrw_backend *mrw_mock_get_backend(mrw_mock *mock)
{
    return &mock->base;
}

void mrw_mock_fail_creation(mrw_mock *mock, uint32_t successes)
{
    mock->creations_until_failure = (uint64_t)successes + 1;
}

void mrw_mock_set_screen(mrw_mock *mock, uint32_t samples, uint32_t depth_bits)
{
    mock->screen.samples = samples;
    mock->screen.depth = depth_bits == 16 ? MRW_FORMAT_DEPTH16 : MRW_FORMAT_DEPTH24_STENCIL;
    if (depth_bits == 0)
        mock->screen.depth = MRW_FORMAT_NONE;
}

void mrw_mock_set_current(mrw_mock *mock, bool current)
{
    mock->current = current;
}

void mrw_mock_lose_context(mrw_mock *mock)
{
    while (mock->object_count > 0)
        free(mock->objects[--mock->object_count].streamed);
    mock->totals.live_objects = mock->totals.live_bytes = 0;
    mock->run = (run_state){0};
    mock->current = false;
}
