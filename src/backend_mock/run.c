/* The commands of a run, and what must hold for each draw. */
#include "backend_mock/mock.h"

#include <stdlib.h>

#define VECTOR_SIZE 16u

void mrw_mock_save_state(mrw_backend *backend, const mrw_target *target)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_SAVE_STATE, target->framebuffer, 0);
    mrw_mock_check_framebuffer(mock, target->framebuffer);
    mock->target = *target;
    mock->run = (run_state){.open = true,
                            .can_redirect = target->framebuffer && target->viewport.width > 0};
}

void mrw_mock_restore_state(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_RESTORE_STATE, 0, 0)->run = (run_state){0};
}

void mrw_mock_redirect(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_REDIRECT, framebuffer,
                          (uint32_t)(viewport.width * viewport.height));
    mrw_mock_expect(mock, mock->run.can_redirect, "the host's target has not been saved");
    mrw_mock_check_framebuffer(mock, framebuffer);
    mock->target.framebuffer = framebuffer;
    mock->target.viewport = viewport;
}

void mrw_mock_clear_target(mrw_backend *backend, const float *rgba, bool depth)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_CLEAR, 0, 0);
    mrw_mock_expect(mock, (rgba || depth) && !mock->run.has_raster,
                    "it clears nothing, or comes after the raster state");
}

void mrw_mock_stream_buffer(mrw_backend *backend, mrw_gpu_name buffer, const void *data,
                            size_t size)
{
    mrw_mock *mock = mock_of(backend);
    mrw_mock_issue(mock, (mrw_mock_record){.command = MRW_COMMAND_STREAM_BUFFER,
                                           .object = buffer,
                                           .data = data,
                                           .size = size});
    mock_object *object = mrw_mock_find_object(mock, MRW_OBJECT_BUFFER, buffer);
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
}

void mrw_mock_use_program(mrw_backend *backend, mrw_gpu_name program)
{
    note(backend, MRW_COMMAND_USE_PROGRAM, program, 0)->run.program = program;
}

void mrw_mock_set_uniforms(mrw_backend *backend, int32_t location, mrw_value_type type,
                           const void *vectors, uint32_t count)
{
    (void)location;
    (void)type;
    mrw_mock *mock = mock_of(backend);
    mrw_mock_issue(mock, (mrw_mock_record){.command = MRW_COMMAND_SET_UNIFORMS,
                                           .object = mock->run.program,
                                           .data = vectors,
                                           .size = (size_t)count * VECTOR_SIZE});
    mrw_mock_find_object(mock, MRW_OBJECT_PROGRAM, mock->run.program);
}

void mrw_mock_set_samplers(mrw_backend *backend, int32_t location, const int32_t *units,
                           uint32_t count, uint32_t used)
{
    (void)location;
    mrw_mock *mock = note(backend, MRW_COMMAND_SET_SAMPLERS, mock_of(backend)->run.program, used);
    mrw_mock_find_object(mock, MRW_OBJECT_PROGRAM, mock->run.program);
    for (uint32_t i = 0; i < count; i++)
        mrw_mock_expect(mock, mock->run.bound_units[units[i]], "a sampler has no texture bound");
}

void mrw_mock_bind_vertex_array(mrw_backend *backend, mrw_gpu_name vertex_array)
{
    note(backend, MRW_COMMAND_BIND_VERTEX_ARRAY, vertex_array, 0)->run.vertex_array = vertex_array;
}

void mrw_mock_bind_texture(mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
                           mrw_gpu_name texture)
{
    mrw_mock *mock = note(backend, MRW_COMMAND_BIND_TEXTURE, texture, unit);
    mock->run.bound_units[unit] = true;
    mock->textures[unit] = (mrw_mock_texture){(uint32_t)unit, texture, kind == MRW_KIND_HOST};
    mrw_mock_expect(mock, unit >= 3 || (unit == 0 && kind == MRW_KIND_HOST),
                    "unit 0 is for the host's skins, and Marrow's own start at 3");
    if (kind == MRW_KIND_HOST || texture == 0)
        return;
    const mock_object *object = mrw_mock_find_object(mock, MRW_OBJECT_TEXTURE, texture);
    if (object && mrw_mock_expect(mock, object->layout.kind == kind, "the target is wrong") &&
        kind == MRW_KIND_BUFFER)
        mrw_mock_find_object(mock, MRW_OBJECT_BUFFER, object->layout.buffer);
}

void mrw_mock_bind_textures(mrw_backend *backend, mrw_texture_unit first, mrw_texture_kind kind,
                            const mrw_gpu_name *textures, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        mrw_mock_bind_texture(backend, first + i, kind, textures[i]);
}

void mrw_mock_bind_uniform_buffer(mrw_backend *backend, mrw_gpu_name buffer)
{
    mrw_mock_find_object(note(backend, MRW_COMMAND_BIND_UNIFORM_BUFFER, buffer, 0),
                         MRW_OBJECT_BUFFER, buffer);
}

void mrw_mock_set_raster(mrw_backend *backend, mrw_raster raster)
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
    const mock_object *program = mrw_mock_find_object(mock, MRW_OBJECT_PROGRAM, mock->run.program);
    if (mock->records_kept)
        mrw_mock_keep_draw(mock, program ? program->label : "");
    bool unbound = false;
    for (uint32_t i = 0; program && i < program->sampler_count; i++)
        unbound |= !mock->run.bound_units[program->sampled_units[i]];
    mrw_mock_expect_of(mock, !unbound, mock->run.program, "a sampler has no texture bound");

    const mock_object *array =
        mrw_mock_find_object(mock, MRW_OBJECT_VERTEX_ARRAY, mock->run.vertex_array);
    if (!array)
        return 0;
    for (uint32_t i = 0; i < array->arrays.attribute_count; i++)
        mrw_mock_find_object(mock, MRW_OBJECT_BUFFER, array->arrays.attributes[i].buffer);
    if (command == MRW_COMMAND_DRAW_TRIANGLES)
        return 0;
    const mock_object *indices =
        mrw_mock_find_object(mock, MRW_OBJECT_BUFFER, array->arrays.index_buffer);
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

void mrw_mock_multi_draw(mrw_backend *backend, mrw_ranges ranges, uint32_t count)
{
    uint64_t reachable = begin_draw(backend, MRW_COMMAND_MULTI_DRAW, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = (uint32_t)((uintptr_t)ranges.index_offsets[i] / sizeof(uint16_t));
        count_range(mock_of(backend), reachable,
                    (mrw_indirect_draw){(uint32_t)ranges.index_counts[i], 1, first, 0, 0}, i);
    }
}

void mrw_mock_multi_draw_indirect(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                                  uint32_t count)
{
    mrw_mock *mock = mock_of(backend);
    uint64_t reachable = begin_draw(backend, MRW_COMMAND_MULTI_DRAW_INDIRECT, buffer, count);
    mrw_mock_expect(mock, backend->limits.indirect_draws, "GL 3.3 has no indirect draws");
    const mock_object *object = mrw_mock_find_object(mock, MRW_OBJECT_BUFFER, buffer);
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

void mrw_mock_draw_instanced(mrw_backend *backend, const mrw_indirect_draw *draw)
{
    count_range(mock_of(backend),
                begin_draw(backend, MRW_COMMAND_DRAW_INSTANCED, 0, draw->instance_count), *draw, 0);
}

void mrw_mock_draw_triangles(mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count)
{
    (void)first_vertex;
    begin_draw(backend, MRW_COMMAND_DRAW_TRIANGLES, 0, 1);
    mrw_mock *mock = mock_of(backend);
    mock->totals.triangles += vertex_count / 3;
    if (mock->draw)
        mock->draw->shown.triangles = vertex_count / 3;
}

void mrw_mock_flush(mrw_backend *backend)
{
    note(backend, MRW_COMMAND_FLUSH, 0, 0);
}
