/* The command table as a recording, validating, fault-injecting double. It is a library of its own,
 * so it uses nothing of the core's but headers. An illegal command is a violation to report, never
 * an assertion. */
#include <marrow/mock.h>

#include "core/base/base.h"
#include "core/gpu/commands.h"

#include <stdio.h>
#include <stdlib.h>

#define DRAW_NS 1000u
#define HOST_TEXTURE_SIDE 16u
#define VECTOR_SIZE 16u

/* Above any name that a host would make up for a framebuffer or a skin of its own. */
#define FIRST_NAME 0x40000000u

/* A GL object, alive or deleted. The mock owns it. */
typedef struct mock_object {
    mrw_object_kind kind;
    bool alive;
    uint64_t size;  /* in bytes */
    void *streamed; /* a buffer's mapping or last streamed bytes, for reading indirect draws */
    size_t streamed_size;
    mrw_texture_layout layout;          /* a texture's */
    mrw_vertex_layout arrays;           /* a vertex array's */
    mrw_gpu_name color, depth;          /* a framebuffer's */
    uint64_t time;                      /* a query's */
    bool sampled_units[MRW_UNIT_COUNT]; /* a program's */
} mock_object;

/* What the current run has set. */
typedef struct run_state {
    bool open;
    bool has_raster;
    bool can_redirect;
    mrw_gpu_name program, vertex_array;
    bool bound_units[MRW_UNIT_COUNT];
} run_state;

/* The backend, its objects and its records. The host owns it. */
struct mrw_mock {
    mrw_backend base;
    bool records_kept;
    bool current;
    uint64_t creations_until_failure; /* 0 for never */

    mock_object *objects; /* by name, from FIRST_NAME; a name is not reused within a context */
    size_t object_count, object_capacity;
    run_state run;
    mrw_screen screen;
    uint64_t time; /* on the GPU, in nanoseconds */
    uint32_t fence_latency;

    mrw_mock_totals totals;
    mrw_mock_record *records;
    size_t record_count, record_capacity;
    char violation[256];
};

static mrw_mock *mock_of(mrw_backend *backend)
{
    return (mrw_mock *)backend;
}

/* Records and violations. */

/* Room for one more item, or NULL. */
static void *grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    void *grown = realloc(items, (count * 2 + 16) * size);
    if (grown)
        *capacity = count * 2 + 16;
    return grown;
}

static void report(mrw_mock *mock, const char *subject, const char *fault)
{
    if (mock->totals.violations++ == 0)
        snprintf(mock->violation, sizeof mock->violation, "%s: %s", subject, fault);
}

/* Counts a violation unless `holds`, and returns it. */
static bool expect(mrw_mock *mock, bool holds, mrw_command command, const char *fault)
{
    if (!holds)
        report(mock, mrw_command_name(command), fault);
    return holds;
}

static bool keep_record(mrw_mock *mock, mrw_mock_record record)
{
    mrw_mock_record *records =
        grow(mock->records, mock->record_count, &mock->record_capacity, sizeof *records);
    if (!records)
        return false;
    mock->records = records;
    void *copy = record.size ? malloc(record.size) : NULL;
    if (record.size && !copy)
        return false;
    record.data = copy ? memcpy(copy, record.data, record.size) : NULL;
    records[mock->record_count++] = record;
    return true;
}

/* Counts and records a command, and checks that it may be issued now. */
static void record_command(mrw_mock *mock, mrw_mock_record record)
{
    mrw_command command = record.command;
    bool belongs_in_run = command > MRW_COMMAND_SAVE_STATE && command < MRW_COMMAND_PLACE_FENCE;
    expect(mock, mock->current, command, "no context is current");
    expect(mock, mock->run.open == belongs_in_run, command,
           belongs_in_run ? "the host's state has not been saved"
                          : "the host's state has not been restored");
    mock->totals.commands++;
    mock->totals.calls[command]++;
    mock->totals.bytes_uploaded += record.size;
    if (mock->records_kept)
        expect(mock, keep_record(mock, record), command, "the mock has no memory to record it");
}

/* NULL, and a violation, unless the name is a live object of this kind. */
static mock_object *find_object(mrw_mock *mock, mrw_command command, mrw_object_kind kind,
                                mrw_gpu_name name)
{
    mock_object *object =
        name - FIRST_NAME < mock->object_count ? &mock->objects[name - FIRST_NAME] : NULL;
    if (!object || object->kind != kind) {
        expect(mock, false, command, "there is no such object of that kind");
        return NULL;
    }
    return expect(mock, object->alive, command, "the object has been deleted") ? object : NULL;
}

/* For a command that uploads nothing. */
static mrw_mock *note(mrw_backend *backend, mrw_command command, mrw_gpu_name object,
                      uint32_t count)
{
    mrw_mock *mock = mock_of(backend);
    record_command(mock, (mrw_mock_record){.command = command, .object = object, .count = count});
    return mock;
}

/* For a command on one object, which it returns, or NULL. */
static mock_object *use_object(mrw_backend *backend, mrw_object_kind kind, mrw_mock_record record)
{
    record_command(mock_of(backend), record);
    return find_object(mock_of(backend), record.command, kind, record.object);
}

/* Object lifetimes, and the commands that are issued outside a run. */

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
    mock_object *objects = NULL;
    if (!fails_now(mock))
        objects = grow(mock->objects, mock->object_count, &mock->object_capacity, sizeof *objects);
    if (objects) {
        object.alive = true;
        mock->objects = objects;
        objects[mock->object_count++] = object;
        mock->totals.live_objects++;
        mock->totals.live_bytes += object.size;
    }
    mrw_gpu_name name = objects ? FIRST_NAME + (mrw_gpu_name)mock->object_count - 1 : 0;
    record_command(mock, (mrw_mock_record){.command = command, .object = name});
    return name;
}

static mrw_gpu_name create_buffer(mrw_backend *backend, size_t size, bool streamed)
{
    (void)streamed;
    return create_object(mock_of(backend), MRW_COMMAND_CREATE_BUFFER,
                         (mock_object){.kind = MRW_OBJECT_BUFFER, .size = size});
}

static mrw_gpu_name create_mapped_buffer(mrw_backend *backend, size_t size, void **mapping)
{
    mrw_mock *mock = mock_of(backend);
    const mrw_command command = MRW_COMMAND_CREATE_BUFFER;
    expect(mock, backend->limits.mapped_buffers, command, "this GL cannot map it");
    *mapping = malloc(size);
    mock_object buffer = {
        .kind = MRW_OBJECT_BUFFER, .size = size, .streamed = *mapping, .streamed_size = size};
    mrw_gpu_name name = *mapping ? create_object(mock, command, buffer) : 0;
    if (!name)
        free(*mapping);
    return name;
}

static mrw_gpu_name create_texture(mrw_backend *backend, const mrw_texture_layout *layout)
{
    mrw_mock *mock = mock_of(backend);
    const mrw_command command = MRW_COMMAND_CREATE_TEXTURE;
    const mrw_gpu_limits *limits = &backend->limits;
    if (layout->kind == MRW_KIND_BUFFER)
        find_object(mock, command, MRW_OBJECT_BUFFER, layout->buffer);
    expect(mock,
           layout->width <= limits->texture_size && layout->height <= limits->texture_size &&
               layout->layers <= limits->texture_layers,
           command, "the texture is larger than the driver allows");
    uint64_t size = (uint64_t)layout->width * layout->height * layout->layers * 4 *
                    (layout->samples ? layout->samples : 1);
    return create_object(
        mock, command, (mock_object){.kind = MRW_OBJECT_TEXTURE, .size = size, .layout = *layout});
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
    for (uint32_t i = 0; i < source->sampler_count; i++)
        program.sampled_units[source->samplers[i].unit] = true;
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

static bool write_buffer(mrw_backend *backend, mrw_gpu_name buffer, size_t offset, const void *data,
                         size_t size)
{
    mrw_mock_record record = {MRW_COMMAND_WRITE_BUFFER, buffer, 0, data, size};
    const mock_object *object = use_object(backend, MRW_OBJECT_BUFFER, record);
    expect(mock_of(backend), !object || offset + size <= object->size, record.command,
           "the bytes do not fit the buffer");
    return true;
}

static bool resize_buffer(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view, size_t kept,
                          size_t size)
{
    mrw_mock *mock = mock_of(backend);
    if (view)
        find_object(mock, MRW_COMMAND_RESIZE_BUFFER, MRW_OBJECT_TEXTURE, view);
    mrw_mock_record record = {.command = MRW_COMMAND_RESIZE_BUFFER, .object = buffer};
    mock_object *object = use_object(backend, MRW_OBJECT_BUFFER, record);
    if (!object || fails_now(mock))
        return false;
    expect(mock, kept <= object->size && kept <= size, record.command,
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
    mrw_mock_record record = {MRW_COMMAND_WRITE_TEXTURE, texture, 0, rgba,
                              (size_t)region.width * region.height * 4};
    expect(mock_of(backend), contains(use_object(backend, MRW_OBJECT_TEXTURE, record), region),
           record.command, "the region does not fit the texture");
    return true;
}

static void copy_texture(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                         const mrw_texture_layout *layout)
{
    mrw_mock *mock = mock_of(backend);
    mrw_mock_record record = {.command = MRW_COMMAND_COPY_TEXTURE, .object = to};
    mrw_texture_region last = {0, 0, layout->layers - 1, layout->width, layout->height};
    bool fits = contains(use_object(backend, MRW_OBJECT_TEXTURE, record), last) &&
                contains(find_object(mock, record.command, MRW_OBJECT_TEXTURE, from), last);
    expect(mock, fits, record.command, "the layers do not fit both textures");
}

static mrw_host_texture describe_texture(mrw_backend *backend, mrw_gpu_name texture)
{
    note(backend, MRW_COMMAND_DESCRIBE_TEXTURE, texture, 0);
    return (mrw_host_texture){HOST_TEXTURE_SIDE, HOST_TEXTURE_SIDE, .ordinary = true};
}

static void read_texture(mrw_backend *backend, mrw_gpu_name texture, uint32_t level, uint8_t *rgba)
{
    mrw_mock_record record = {.command = MRW_COMMAND_READ_TEXTURE, .object = texture};
    record_command(mock_of(backend), record);
    if (expect(mock_of(backend), level == 0, record.command, "there is no such level"))
        memset(rgba, UINT8_MAX, (size_t)HOST_TEXTURE_SIDE * HOST_TEXTURE_SIDE * 4);
}

static void mark_time(mrw_backend *backend, mrw_gpu_name query)
{
    mock_object *object =
        use_object(backend, MRW_OBJECT_QUERY,
                   (mrw_mock_record){.command = MRW_COMMAND_MARK_TIME, .object = query});
    if (object)
        object->time = mock_of(backend)->time;
}

static bool read_time(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds)
{
    const mock_object *object =
        use_object(backend, MRW_OBJECT_QUERY,
                   (mrw_mock_record){.command = MRW_COMMAND_READ_TIME, .object = query});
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

static bool is_hosts(const mrw_mock *mock, mrw_gpu_name framebuffer)
{
    return framebuffer < FIRST_NAME || framebuffer - FIRST_NAME >= mock->object_count;
}

/* Checks a framebuffer, which may be the host's own: 0, or a name that the mock never gave out.
 * Returns the layout of its depth, or else of its colour. */
static mrw_texture_layout check_framebuffer(mrw_mock *mock, mrw_command command,
                                            mrw_gpu_name framebuffer)
{
    if (is_hosts(mock, framebuffer))
        return (mrw_texture_layout){.width = INT32_MAX,
                                    .height = INT32_MAX,
                                    .format = mock->screen.depth,
                                    .samples = mock->screen.samples};
    const mock_object *object = find_object(mock, command, MRW_OBJECT_FRAMEBUFFER, framebuffer);
    const mock_object *texture = NULL;
    if (object && object->color)
        texture = find_object(mock, command, MRW_OBJECT_TEXTURE, object->color);
    if (object && object->depth)
        texture = find_object(mock, command, MRW_OBJECT_TEXTURE, object->depth);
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
    mrw_mock *mock = mock_of(backend);
    mrw_mock_record record = {.command = MRW_COMMAND_DESCRIBE_SCREEN, .object = framebuffer};
    record_command(mock, record);
    mrw_texture_layout layout = check_framebuffer(mock, record.command, framebuffer);
    return (mrw_screen){.depth = layout.format, .samples = layout.samples};
}

static bool covers(const mrw_texture_layout *layout, mrw_rectangle area)
{
    return area.x >= 0 && area.y >= 0 && area.x + area.width <= (int32_t)layout->width &&
           area.y + area.height <= (int32_t)layout->height;
}

static bool copy_pixels(mrw_backend *backend, const mrw_pixel_copy *copy)
{
    const mrw_command command = MRW_COMMAND_COPY_PIXELS;
    mrw_mock *mock = note(backend, command, copy->to, 0);
    mrw_texture_layout from = check_framebuffer(mock, command, copy->from);
    mrw_texture_layout to = check_framebuffer(mock, command, copy->to);
    mrw_rectangle destination = {copy->to_x, copy->to_y, copy->area.width, copy->area.height};
    bool match = copy->copied == MRW_COPY_COLOR
                     ? !from.samples || !to.samples
                     : from.format == to.format && (from.samples == to.samples || !to.samples);
    expect(mock, match, command, "the formats or the samples differ");
    expect(mock, covers(&from, copy->area) && covers(&to, destination), command,
           "the area does not fit both framebuffers");
    expect(mock,
           !to.samples || !from.samples ||
               (copy->area.x == copy->to_x && copy->area.y == copy->to_y),
           command, "it moves samples to other coordinates");
    return match;
}

static void read_pixel(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                       uint8_t rgba[4], float *depth)
{
    const mrw_command command = MRW_COMMAND_READ_PIXEL;
    mrw_mock *mock = note(backend, command, framebuffer, 0);
    mrw_texture_layout layout = check_framebuffer(mock, command, framebuffer);
    expect(mock, layout.samples == 0 && covers(&layout, (mrw_rectangle){x, y, 1, 1}), command,
           "the pixel is outside the framebuffer, or has several samples");
    memset(rgba, 0, 4);
    if (depth)
        *depth = 1;
}

/* The commands of a run, and what must hold for each draw. */

static void save_state(mrw_backend *backend, const mrw_target *target)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_SAVE_STATE, target->framebuffer, 0);
    check_framebuffer(mock, MRW_COMMAND_SAVE_STATE, target->framebuffer);
    mock->run = (run_state){.open = true,
                            .can_redirect = target->framebuffer && target->viewport.width > 0};
}

static void restore_state(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_RESTORE_STATE, 0, 0)->run = (run_state){0};
}

static void redirect(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport)
{
    const mrw_command command = MRW_COMMAND_REDIRECT;
    mrw_mock *mock =
        note(backend, command, framebuffer, (uint32_t)(viewport.width * viewport.height));
    expect(mock, mock->run.can_redirect, command, "the host's target has not been saved");
    check_framebuffer(mock, command, framebuffer);
}

static void clear(mrw_backend *backend, const float *rgba, bool depth)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_CLEAR, 0, 0);
    expect(mock, (rgba || depth) && !mock->run.has_raster, MRW_COMMAND_CLEAR,
           "it clears nothing, or comes after the raster state");
}

static void stream_buffer(mrw_backend *backend, mrw_gpu_name buffer, const void *data, size_t size)
{
    mrw_mock *mock = mock_of(backend);
    const mrw_command command = MRW_COMMAND_STREAM_BUFFER;
    record_command(mock, (mrw_mock_record){command, buffer, 0, data, size});
    mock_object *object = find_object(mock, command, MRW_OBJECT_BUFFER, buffer);
    if (!object)
        return;
    bool fits = size > 0 && size <= object->size;
    expect(mock, fits, command, "the bytes do not fit the buffer");
    if (!fits || !mock->records_kept)
        return;
    free(object->streamed);
    object->streamed = malloc(size);
    object->streamed_size = object->streamed ? size : 0;
    if (object->streamed)
        memcpy(object->streamed, data, size);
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
    const mrw_command command = MRW_COMMAND_SET_UNIFORMS;
    record_command(mock, (mrw_mock_record){command, mock->run.program, 0, vectors,
                                           (size_t)count * VECTOR_SIZE});
    find_object(mock, command, MRW_OBJECT_PROGRAM, mock->run.program);
}

static void set_samplers(mrw_backend *backend, int32_t location, const int32_t *units,
                         uint32_t count, uint32_t used)
{
    (void)location;
    const mrw_command command = MRW_COMMAND_SET_SAMPLERS;
    mrw_mock *mock = note(backend, command, mock_of(backend)->run.program, used);
    find_object(mock, command, MRW_OBJECT_PROGRAM, mock->run.program);
    for (uint32_t i = 0; i < count; i++)
        expect(mock, mock->run.bound_units[units[i]], command, "a sampler has no texture bound");
}

static void bind_vertex_array(mrw_backend *backend, mrw_gpu_name vertex_array)
{
    note(backend, MRW_COMMAND_BIND_VERTEX_ARRAY, vertex_array, 0)->run.vertex_array = vertex_array;
}

static void bind_texture(mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
                         mrw_gpu_name texture)
{
    const mrw_command command = MRW_COMMAND_BIND_TEXTURE;
    mrw_mock *mock = note(backend, command, texture, unit);
    mock->run.bound_units[unit] = true;
    expect(mock, unit >= 3 || (unit == 0 && kind == MRW_KIND_HOST), command,
           "unit 0 is for the host's skins, and Marrow's own start at 3");
    if (kind == MRW_KIND_HOST || texture == 0)
        return;
    const mock_object *object = find_object(mock, command, MRW_OBJECT_TEXTURE, texture);
    if (object && expect(mock, object->layout.kind == kind, command, "the target is wrong") &&
        kind == MRW_KIND_BUFFER)
        find_object(mock, command, MRW_OBJECT_BUFFER, object->layout.buffer);
}

static void bind_textures(mrw_backend *backend, mrw_texture_unit first, mrw_texture_kind kind,
                          const mrw_gpu_name *textures, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        bind_texture(backend, first + i, kind, textures[i]);
}

static void bind_uniform_buffer(mrw_backend *backend, mrw_gpu_name buffer)
{
    const mrw_command command = MRW_COMMAND_BIND_UNIFORM_BUFFER;
    find_object(note(backend, command, buffer, 0), command, MRW_OBJECT_BUFFER, buffer);
}

static void set_raster(mrw_backend *backend, mrw_raster raster)
{
    (void)raster;
    note(backend, MRW_COMMAND_SET_RASTER, 0, 0)->run.has_raster = true;
}

/* Checks what a draw call depends on, and returns how many indices it can reach. */
static uint64_t begin_draw(mrw_backend *backend, mrw_command command, mrw_gpu_name object,
                           uint32_t count)
{
    mrw_mock *mock = note(backend, command, object, count);
    mock->totals.draw_calls++;
    mock->time += DRAW_NS;
    expect(mock, mock->run.has_raster, command, "the raster state is still the host's");
    const mock_object *program = find_object(mock, command, MRW_OBJECT_PROGRAM, mock->run.program);
    bool unbound = false;
    for (size_t unit = 0; program && unit < MRW_UNIT_COUNT; unit++)
        unbound |= program->sampled_units[unit] > mock->run.bound_units[unit];
    expect(mock, !unbound, command, "a sampler has no texture bound");

    const mock_object *array =
        find_object(mock, command, MRW_OBJECT_VERTEX_ARRAY, mock->run.vertex_array);
    if (!array)
        return 0;
    for (uint32_t i = 0; i < array->arrays.attribute_count; i++)
        find_object(mock, command, MRW_OBJECT_BUFFER, array->arrays.attributes[i].buffer);
    if (command == MRW_COMMAND_DRAW_TRIANGLES)
        return 0;
    const mock_object *indices =
        find_object(mock, command, MRW_OBJECT_BUFFER, array->arrays.index_buffer);
    return indices ? indices->size / sizeof(uint16_t) : 0;
}

static void count_range(mrw_backend *backend, mrw_command command, uint64_t reachable,
                        mrw_indirect_draw draw)
{
    mrw_mock *mock = mock_of(backend);
    mock->totals.triangles += (uint64_t)draw.index_count / 3 * draw.instance_count;
    expect(mock, (uint64_t)draw.first_index + draw.index_count <= reachable, command,
           "a range leaves the index buffer");
}

static void multi_draw(mrw_backend *backend, mrw_ranges ranges, uint32_t count)
{
    uint64_t reachable = begin_draw(backend, MRW_COMMAND_MULTI_DRAW, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = (uint32_t)((uintptr_t)ranges.index_offsets[i] / sizeof(uint16_t));
        count_range(backend, MRW_COMMAND_MULTI_DRAW, reachable,
                    (mrw_indirect_draw){(uint32_t)ranges.index_counts[i], 1, first, 0, 0});
    }
}

static void multi_draw_indirect(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                                uint32_t count)
{
    mrw_mock *mock = mock_of(backend);
    const mrw_command command = MRW_COMMAND_MULTI_DRAW_INDIRECT;
    uint64_t reachable = begin_draw(backend, command, buffer, count);
    expect(mock, backend->limits.indirect_draws, command, "GL 3.3 has no indirect draws");
    const mock_object *object = find_object(mock, command, MRW_OBJECT_BUFFER, buffer);
    mrw_indirect_draw draw;
    if (!object || !mock->records_kept ||
        !expect(mock, offset + count * sizeof draw <= object->streamed_size, command,
                "the commands were not uploaded"))
        return;
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&draw, (const char *)object->streamed + offset + i * sizeof draw, sizeof draw);
        count_range(backend, command, reachable, draw);
    }
}

static void draw_instanced(mrw_backend *backend, const mrw_indirect_draw *draw)
{
    const mrw_command command = MRW_COMMAND_DRAW_INSTANCED;
    count_range(backend, command, begin_draw(backend, command, 0, draw->instance_count), *draw);
}

static void draw_triangles(mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count)
{
    (void)first_vertex;
    begin_draw(backend, MRW_COMMAND_DRAW_TRIANGLES, 0, 1);
    mock_of(backend)->totals.triangles += vertex_count / 3;
}

static void flush(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_FLUSH, 0, 0);
}

static const mrw_commands commands = {
    .is_current = is_current,

    .create_buffer = create_buffer,
    .create_mapped_buffer = create_mapped_buffer,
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
    .create_dummy_texture = NULL, /* the mock asks for no slot layouts */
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
};

/* The public calls. */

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
        /* What the GL backend asks for on llvmpipe. */
        .slice_packets = given.software ? 80 : 0,
        .slice_triangles = given.software ? 32768 : 0,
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
    free(mock);
}

mrw_backend *mrw_mock_get_backend(mrw_mock *mock)
{
    return &mock->base;
}

const mrw_mock_totals *mrw_mock_get_totals(const mrw_mock *mock)
{
    return &mock->totals;
}

const mrw_mock_record *mrw_mock_get_record(const mrw_mock *mock, size_t index)
{
    return index < mock->record_count ? &mock->records[index] : NULL;
}

void mrw_mock_clear(mrw_mock *mock)
{
    while (mock->record_count > 0)
        free((void *)mock->records[--mock->record_count].data);
    mock->totals = (mrw_mock_totals){.live_objects = mock->totals.live_objects,
                                     .live_bytes = mock->totals.live_bytes,
                                     .violations = mock->totals.violations};
}

const char *mrw_mock_get_violation(const mrw_mock *mock)
{
    return mock->totals.violations ? mock->violation : NULL;
}

bool mrw_mock_check_leaks(mrw_mock *mock)
{
    if (mock->totals.live_objects > 0)
        report(mock, "leak", "an object was never deleted");
    return mock->totals.live_objects == 0;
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

const char *mrw_command_name(mrw_command command)
{
    static const char *const names[] = {
        [MRW_COMMAND_CREATE_BUFFER] = "create_buffer",
        [MRW_COMMAND_CREATE_TEXTURE] = "create_texture",
        [MRW_COMMAND_CREATE_VERTEX_ARRAY] = "create_vertex_array",
        [MRW_COMMAND_CREATE_PROGRAM] = "create_program",
        [MRW_COMMAND_CREATE_QUERY] = "create_query",
        [MRW_COMMAND_CREATE_FRAMEBUFFER] = "create_framebuffer",
        [MRW_COMMAND_DELETE] = "delete",
        [MRW_COMMAND_WRITE_BUFFER] = "write_buffer",
        [MRW_COMMAND_RESIZE_BUFFER] = "resize_buffer",
        [MRW_COMMAND_WRITE_TEXTURE] = "write_texture",
        [MRW_COMMAND_COPY_TEXTURE] = "copy_texture",
        [MRW_COMMAND_DESCRIBE_TEXTURE] = "describe_texture",
        [MRW_COMMAND_READ_TEXTURE] = "read_texture",
        [MRW_COMMAND_MARK_TIME] = "mark_time",
        [MRW_COMMAND_READ_TIME] = "read_time",
        [MRW_COMMAND_READ_VIEWPORT] = "read_viewport",
        [MRW_COMMAND_DESCRIBE_SCREEN] = "describe_screen",
        [MRW_COMMAND_COPY_PIXELS] = "copy_pixels",
        [MRW_COMMAND_READ_PIXEL] = "read_pixel",
        [MRW_COMMAND_SAVE_STATE] = "save_state",
        [MRW_COMMAND_RESTORE_STATE] = "restore_state",
        [MRW_COMMAND_REDIRECT] = "redirect",
        [MRW_COMMAND_CLEAR] = "clear",
        [MRW_COMMAND_STREAM_BUFFER] = "stream_buffer",
        [MRW_COMMAND_USE_PROGRAM] = "use_program",
        [MRW_COMMAND_SET_UNIFORMS] = "set_uniforms",
        [MRW_COMMAND_BIND_VERTEX_ARRAY] = "bind_vertex_array",
        [MRW_COMMAND_BIND_TEXTURE] = "bind_texture",
        [MRW_COMMAND_BIND_UNIFORM_BUFFER] = "bind_uniform_buffer",
        [MRW_COMMAND_SET_RASTER] = "set_raster",
        [MRW_COMMAND_MULTI_DRAW] = "multi_draw",
        [MRW_COMMAND_MULTI_DRAW_INDIRECT] = "multi_draw_indirect",
        [MRW_COMMAND_DRAW_INSTANCED] = "draw_instanced",
        [MRW_COMMAND_DRAW_TRIANGLES] = "draw_triangles",
        [MRW_COMMAND_FLUSH] = "flush",
        [MRW_COMMAND_SET_SAMPLERS] = "set_samplers",
        [MRW_COMMAND_PLACE_FENCE] = "place_fence",
        [MRW_COMMAND_POLL_FENCE] = "poll_fence",
    };
    return (size_t)command < sizeof names / sizeof *names ? names[command] : NULL;
}
