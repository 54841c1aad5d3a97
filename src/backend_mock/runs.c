/* The commands of a run, and what must hold for each draw. */
#include "backend_mock/mock.h"

#include <stdlib.h>
#include <string.h>

#define VECTOR_SIZE 16u

static mrw_mock *note(mrw_backend *backend, mrw_command command, mrw_gpu_name object,
                      uint32_t count)
{
    mrw_mock *mock = mrw_mock_self(backend);
    mrw_mock_note(mock, (mrw_mock_record){.command = command, .object = object, .count = count});
    return mock;
}

static void save_state(mrw_backend *backend, const mrw_target *target)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_SAVE_STATE, target->framebuffer, 0);
    mrw_mock_check_framebuffer(mock, MRW_COMMAND_SAVE_STATE, target->framebuffer);
    mock->run = (mrw_mock_run){.open = true,
                               .can_redirect = target->framebuffer && target->viewport.width > 0};
}

static void restore_state(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_RESTORE_STATE, 0, 0)->run = (mrw_mock_run){0};
}

static void redirect(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport)
{
    const mrw_command command = MRW_COMMAND_REDIRECT;
    mrw_mock *mock =
        note(backend, command, framebuffer, (uint32_t)(viewport.width * viewport.height));
    mrw_mock_expect(mock, mock->run.can_redirect, command, "the host's target has not been saved");
    mrw_mock_check_framebuffer(mock, command, framebuffer);
}

static void clear(mrw_backend *backend, const float *rgba, bool depth)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_CLEAR, 0, 0);
    mrw_mock_expect(mock, (rgba || depth) && !mock->run.has_raster, MRW_COMMAND_CLEAR,
                    "it clears nothing, or comes after the raster state");
}

static void stream_buffer(mrw_backend *backend, mrw_gpu_name buffer, const void *data, size_t size)
{
    mrw_mock *mock = mrw_mock_self(backend);
    const mrw_command command = MRW_COMMAND_STREAM_BUFFER;
    mrw_mock_note(mock, (mrw_mock_record){command, buffer, 0, data, size});
    mrw_mock_object *object = mrw_mock_find(mock, command, MRW_OBJECT_BUFFER, buffer);
    if (!object)
        return;
    bool fits = size > 0 && size <= object->size;
    mrw_mock_expect(mock, fits, command, "the bytes do not fit the buffer");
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
    mrw_mock *mock = mrw_mock_self(backend);
    const mrw_command command = MRW_COMMAND_SET_UNIFORMS;
    mrw_mock_note(mock, (mrw_mock_record){command, mock->run.program, 0, vectors,
                                          (size_t)count * VECTOR_SIZE});
    mrw_mock_find(mock, command, MRW_OBJECT_PROGRAM, mock->run.program);
}

static void set_samplers(mrw_backend *backend, int32_t location, const int32_t *units,
                         uint32_t count, uint32_t used)
{
    (void)location;
    const mrw_command command = MRW_COMMAND_SET_SAMPLERS;
    mrw_mock *mock = note(backend, command, mrw_mock_self(backend)->run.program, used);
    mrw_mock_find(mock, command, MRW_OBJECT_PROGRAM, mock->run.program);
    for (uint32_t i = 0; i < count; i++)
        mrw_mock_expect(mock, mock->run.bound_units[units[i]], command,
                        "a sampler has no texture bound");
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
    mrw_mock_expect(mock, unit >= 3 || (unit == 0 && kind == MRW_KIND_HOST), command,
                    "unit 0 is for the host's skins, and Marrow's own start at 3");
    if (kind == MRW_KIND_HOST || texture == 0)
        return;
    const mrw_mock_object *object = mrw_mock_find(mock, command, MRW_OBJECT_TEXTURE, texture);
    if (object &&
        mrw_mock_expect(mock, object->layout.kind == kind, command, "the target is wrong") &&
        kind == MRW_KIND_BUFFER)
        mrw_mock_find(mock, command, MRW_OBJECT_BUFFER, object->layout.buffer);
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
    mrw_mock_find(note(backend, command, buffer, 0), command, MRW_OBJECT_BUFFER, buffer);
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
    mock->time += MRW_MOCK_DRAW_NS;
    mrw_mock_expect(mock, mock->run.has_raster, command, "the raster state is still the host's");
    const mrw_mock_object *program =
        mrw_mock_find(mock, command, MRW_OBJECT_PROGRAM, mock->run.program);
    bool unbound = false;
    for (size_t unit = 0; program && unit < MRW_UNIT_COUNT; unit++)
        unbound |= program->sampled_units[unit] > mock->run.bound_units[unit];
    mrw_mock_expect(mock, !unbound, command, "a sampler has no texture bound");

    const mrw_mock_object *array =
        mrw_mock_find(mock, command, MRW_OBJECT_VERTEX_ARRAY, mock->run.vertex_array);
    if (!array)
        return 0;
    for (uint32_t i = 0; i < array->arrays.attribute_count; i++)
        mrw_mock_find(mock, command, MRW_OBJECT_BUFFER, array->arrays.attributes[i].buffer);
    if (command == MRW_COMMAND_DRAW_TRIANGLES)
        return 0;
    const mrw_mock_object *indices =
        mrw_mock_find(mock, command, MRW_OBJECT_BUFFER, array->arrays.index_buffer);
    return indices ? indices->size / sizeof(uint16_t) : 0;
}

static void count_range(mrw_backend *backend, mrw_command command, uint64_t reachable,
                        mrw_indirect_draw draw)
{
    mrw_mock *mock = mrw_mock_self(backend);
    mock->totals.triangles += (uint64_t)draw.index_count / 3 * draw.instance_count;
    mrw_mock_expect(mock, (uint64_t)draw.first_index + draw.index_count <= reachable, command,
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
    mrw_mock *mock = mrw_mock_self(backend);
    const mrw_command command = MRW_COMMAND_MULTI_DRAW_INDIRECT;
    uint64_t reachable = begin_draw(backend, command, buffer, count);
    mrw_mock_expect(mock, backend->limits.indirect_draws, command, "GL 3.3 has no indirect draws");
    const mrw_mock_object *object = mrw_mock_find(mock, command, MRW_OBJECT_BUFFER, buffer);
    mrw_indirect_draw draw;
    if (!object || !mock->records_kept ||
        !mrw_mock_expect(mock, offset + count * sizeof draw <= object->streamed_size, command,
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
    mrw_mock_self(backend)->totals.triangles += vertex_count / 3;
}

static void flush(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_FLUSH, 0, 0);
}

void mrw_mock_add_run_commands(mrw_commands *commands)
{
    commands->save_state = save_state;
    commands->restore_state = restore_state;
    commands->stream_buffer = stream_buffer;
    commands->use_program = use_program;
    commands->set_uniforms = set_uniforms;
    commands->bind_vertex_array = bind_vertex_array;
    commands->set_samplers = set_samplers;
    commands->bind_textures = bind_textures;
    commands->bind_texture = bind_texture;
    commands->bind_uniform_buffer = bind_uniform_buffer;
    commands->set_raster = set_raster;
    commands->multi_draw = multi_draw;
    commands->multi_draw_indirect = multi_draw_indirect;
    commands->draw_instanced = draw_instanced;
    commands->draw_triangles = draw_triangles;
    commands->redirect = redirect;
    commands->clear = clear;
    commands->flush = flush;
}
