#include "backend_mock/mock.h"

#include "core/base/base.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_current(mrw_backend *backend)
{
    return mrw_mock_self(backend)->current;
}

mrw_mock *mrw_mock_create_sized(const mrw_mock_desc *desc, size_t desc_size)
{
    mrw_mock_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    mrw_mock *mock = calloc(1, sizeof *mock);
    if (!mock)
        return NULL;
    mock->base.commands = &mock->commands;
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
        .software = given.software,
    };
    mock->commands.is_current = is_current;
    mrw_mock_add_resource_commands(&mock->commands);
    mrw_mock_add_framebuffer_commands(&mock->commands);
    mrw_mock_add_run_commands(&mock->commands);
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

void *mrw_mock_grow(void *items, size_t count, size_t *capacity, size_t size)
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

bool mrw_mock_expect(mrw_mock *mock, bool holds, mrw_command command, const char *fault)
{
    if (!holds)
        report(mock, mrw_command_name(command), fault);
    return holds;
}

static bool keep(mrw_mock *mock, mrw_mock_record record)
{
    mrw_mock_record *records =
        mrw_mock_grow(mock->records, mock->record_count, &mock->record_capacity, sizeof *records);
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

void mrw_mock_note(mrw_mock *mock, mrw_mock_record record)
{
    mrw_command command = record.command;
    bool belongs_in_run = command > MRW_COMMAND_SAVE_STATE && command < MRW_COMMAND_PLACE_FENCE;
    mrw_mock_expect(mock, mock->current, command, "no context is current");
    mrw_mock_expect(mock, mock->run.open == belongs_in_run, command,
                    belongs_in_run ? "the host's state has not been saved"
                                   : "the host's state has not been restored");
    mock->totals.commands++;
    mock->totals.calls[command]++;
    mock->totals.bytes_uploaded += record.size;
    if (mock->records_kept)
        mrw_mock_expect(mock, keep(mock, record), command, "the mock has no memory to record it");
}

mrw_mock_object *mrw_mock_find(mrw_mock *mock, mrw_command command, mrw_object_kind kind,
                               mrw_gpu_name name)
{
    mrw_mock_object *object = name - MRW_MOCK_FIRST_NAME < mock->object_count
                                  ? &mock->objects[name - MRW_MOCK_FIRST_NAME]
                                  : NULL;
    if (!object || object->kind != kind) {
        mrw_mock_expect(mock, false, command, "there is no such object of that kind");
        return NULL;
    }
    return mrw_mock_expect(mock, object->alive, command, "the object has been deleted") ? object
                                                                                        : NULL;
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

void mrw_mock_set_current(mrw_mock *mock, bool current)
{
    mock->current = current;
}

void mrw_mock_lose_context(mrw_mock *mock)
{
    while (mock->object_count > 0)
        free(mock->objects[--mock->object_count].streamed);
    mock->totals.live_objects = mock->totals.live_bytes = 0;
    mock->run = (mrw_mock_run){0};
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
