/* The mock's command table, its life, and the faults that it can be told to have. */
#include "backend_mock/mock.h"

#include "core/base/base.h"

#include <stdlib.h>

static const mrw_commands commands = {
    .is_current = mrw_mock_is_current,

    .create_buffer = mrw_mock_create_buffer,
    .create_mapped_buffer = mrw_mock_create_mapped_buffer,
    .create_texture = mrw_mock_create_texture,
    .create_vertex_array = mrw_mock_create_vertex_array,
    .create_program = mrw_mock_create_program,
    .create_query = mrw_mock_create_query,
    .create_framebuffer = mrw_mock_create_framebuffer,
    .delete_object = mrw_mock_delete_object,
    .write_buffer = mrw_mock_write_buffer,
    .write_texture = mrw_mock_write_texture,
    .resize_buffer = mrw_mock_resize_buffer,
    .copy_texture = mrw_mock_copy_texture,
    .describe_texture = mrw_mock_describe_texture,
    .read_texture = mrw_mock_read_texture,
    .create_dummy_texture = NULL, /* the mock asks for no slot layouts */
    .mark_time = mrw_mock_mark_time,
    .read_time = mrw_mock_read_time,
    .place_fence = mrw_mock_place_fence,
    .poll_fence = mrw_mock_poll_fence,
    .read_viewport = mrw_mock_read_viewport,
    .describe_screen = mrw_mock_describe_screen,
    .copy_pixels = mrw_mock_copy_pixels,
    .read_pixel = mrw_mock_read_pixel,

    .save_state = mrw_mock_save_state,
    .restore_state = mrw_mock_restore_state,
    .redirect = mrw_mock_redirect,
    .clear = mrw_mock_clear_target,
    .stream_buffer = mrw_mock_stream_buffer,
    .use_program = mrw_mock_use_program,
    .set_uniforms = mrw_mock_set_uniforms,
    .set_samplers = mrw_mock_set_samplers,
    .bind_vertex_array = mrw_mock_bind_vertex_array,
    .bind_texture = mrw_mock_bind_texture,
    .bind_textures = mrw_mock_bind_textures,
    .bind_uniform_buffer = mrw_mock_bind_uniform_buffer,
    .set_raster = mrw_mock_set_raster,
    .label_range = mrw_mock_label_range,
    .multi_draw = mrw_mock_multi_draw,
    .multi_draw_indirect = mrw_mock_multi_draw_indirect,
    .draw_instanced = mrw_mock_draw_instanced,
    .draw_triangles = mrw_mock_draw_triangles,
    .flush = mrw_mock_flush,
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
