/* The host's screen, and the framebuffers that a renderer makes. */
#include "backend_mock/mock.h"

#include <string.h>

void mrw_mock_set_screen(mrw_mock *mock, uint32_t samples, uint32_t depth_bits)
{
    mock->screen.samples = samples;
    mock->screen.depth = depth_bits == 16 ? MRW_FORMAT_DEPTH16 : MRW_FORMAT_DEPTH24_STENCIL;
    if (depth_bits == 0)
        mock->screen.depth = MRW_FORMAT_NONE;
}

static bool is_hosts(const mrw_mock *mock, mrw_gpu_name framebuffer)
{
    return framebuffer < MRW_MOCK_FIRST_NAME ||
           framebuffer - MRW_MOCK_FIRST_NAME >= mock->object_count;
}

/* That of its depth, or else of its colour. */
static mrw_texture_layout layout_of(mrw_mock *mock, mrw_command command, mrw_gpu_name framebuffer)
{
    if (is_hosts(mock, framebuffer))
        return (mrw_texture_layout){.width = INT32_MAX,
                                    .height = INT32_MAX,
                                    .format = mock->screen.depth,
                                    .samples = mock->screen.samples};
    const mrw_mock_object *object =
        mrw_mock_find(mock, command, MRW_OBJECT_FRAMEBUFFER, framebuffer);
    const mrw_mock_object *texture = NULL;
    if (object && object->color)
        texture = mrw_mock_find(mock, command, MRW_OBJECT_TEXTURE, object->color);
    if (object && object->depth)
        texture = mrw_mock_find(mock, command, MRW_OBJECT_TEXTURE, object->depth);
    return texture ? texture->layout : (mrw_texture_layout){0};
}

void mrw_mock_check_framebuffer(mrw_mock *mock, mrw_command command, mrw_gpu_name framebuffer)
{
    layout_of(mock, command, framebuffer);
}

static mrw_gpu_name create_framebuffer(mrw_backend *backend, mrw_gpu_name color, mrw_gpu_name depth)
{
    return mrw_mock_create_object(
        mrw_mock_self(backend), MRW_COMMAND_CREATE_FRAMEBUFFER,
        (mrw_mock_object){.kind = MRW_OBJECT_FRAMEBUFFER, .color = color, .depth = depth});
}

static mrw_rectangle read_viewport(mrw_backend *backend)
{
    mrw_mock_note(mrw_mock_self(backend), (mrw_mock_record){.command = MRW_COMMAND_READ_VIEWPORT});
    return (mrw_rectangle){0, 0, 640, 480};
}

static mrw_screen describe_screen(mrw_backend *backend, mrw_gpu_name framebuffer)
{
    mrw_mock *mock = mrw_mock_self(backend);
    mrw_mock_record record = {.command = MRW_COMMAND_DESCRIBE_SCREEN, .object = framebuffer};
    mrw_mock_note(mock, record);
    mrw_texture_layout layout = layout_of(mock, record.command, framebuffer);
    return (mrw_screen){layout.format, layout.samples, false};
}

static bool holds(const mrw_texture_layout *layout, mrw_rectangle area)
{
    return area.x >= 0 && area.y >= 0 && area.x + area.width <= (int32_t)layout->width &&
           area.y + area.height <= (int32_t)layout->height;
}

static bool copy_pixels(mrw_backend *backend, const mrw_pixel_copy *copy)
{
    mrw_mock *mock = mrw_mock_self(backend);
    const mrw_command command = MRW_COMMAND_COPY_PIXELS;
    mrw_mock_note(mock, (mrw_mock_record){.command = command, .object = copy->to});
    mrw_texture_layout from = layout_of(mock, command, copy->from);
    mrw_texture_layout to = layout_of(mock, command, copy->to);
    mrw_rectangle destination = {copy->to_x, copy->to_y, copy->area.width, copy->area.height};
    bool match = copy->copied == MRW_COPY_COLOR
                     ? !from.samples || !to.samples
                     : from.format == to.format && (from.samples == to.samples || !to.samples);
    mrw_mock_expect(mock, match, command, "the formats or the samples differ");
    mrw_mock_expect(mock, holds(&from, copy->area) && holds(&to, destination), command,
                    "the area does not fit both framebuffers");
    mrw_mock_expect(mock,
                    !to.samples || !from.samples ||
                        (copy->area.x == copy->to_x && copy->area.y == copy->to_y),
                    command, "it moves samples to other coordinates");
    return match;
}

static void read_pixel(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                       uint8_t rgba[4])
{
    mrw_mock *mock = mrw_mock_self(backend);
    const mrw_command command = MRW_COMMAND_READ_PIXEL;
    mrw_mock_note(mock, (mrw_mock_record){.command = command, .object = framebuffer});
    mrw_texture_layout layout = layout_of(mock, command, framebuffer);
    mrw_mock_expect(mock, layout.samples == 0 && holds(&layout, (mrw_rectangle){x, y, 1, 1}),
                    command, "the pixel is outside the framebuffer, or has several samples");
    memset(rgba, 0, 4);
}

void mrw_mock_add_framebuffer_commands(mrw_commands *commands)
{
    commands->create_framebuffer = create_framebuffer;
    commands->read_viewport = read_viewport;
    commands->describe_screen = describe_screen;
    commands->copy_pixels = copy_pixels;
    commands->read_pixel = read_pixel;
}
