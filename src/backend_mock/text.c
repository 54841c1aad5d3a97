/* The records as text. No address, size of a C type or locale may show in it. */
#include "backend_mock/mock.h"

#include "core/base/base.h"

#include <marrow/text.h>

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* More than any one call of `print` writes. */
#define LONGEST_PIECE 256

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
    return (size_t)command < MRW_COUNT_OF(names) ? names[command] : NULL;
}

/* Text that grows at its end. `bytes` is NULL once memory has run out. */
typedef struct text {
    char *bytes;
    size_t size, capacity;
} text;

static bool reserve(text *out, size_t size)
{
    if (out->bytes && !MOCK_RESERVE(out->bytes, out->capacity, out->size + size)) {
        free(out->bytes);
        out->bytes = NULL;
    }
    return out->bytes != NULL;
}

MRW_PRINTF(2) static void print(text *out, const char *format, ...)
{
    if (!reserve(out, LONGEST_PIECE))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->bytes + out->size, LONGEST_PIECE, format, arguments);
    va_end(arguments);
    out->size += strlen(out->bytes + out->size);
}

static void print_name(text *out, const char *before, const char *name)
{
    size_t size = (strlen(name) + 2) * strlen("\\xNN");
    print(out, "%s", before);
    if (reserve(out, size))
        out->size += strlen(mrw_spell_name(out->bytes + out->size, size, name));
}

static void print_count(text *out, const char *before, uint64_t count, const char *noun)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    print(out, "%s%s %s%s", before, digits, noun, count == 1 ? "" : "s");
}

/* To four places, since only whole numbers print without the locale's decimal point. */
static void print_number(text *out, const char *before, float number)
{
    if (!isfinite(number)) {
        print(out, "%s%s", before, isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
        return;
    }
    char digits[64];
    int end = snprintf(digits, sizeof digits, "%05.0f", (number < 0 ? -1e4 : 1e4) * number + 0.0);
    int point = end - 4;
    bool is_zero = strspn(digits, "0") == (size_t)end;
    while (end > point && digits[end - 1] == '0')
        end--;
    print(out, "%s%s%.*s%s%.*s", before, number < 0 && !is_zero ? "-" : "", point, digits,
          end > point ? "." : "", end - point, digits + point);
}

static void print_rectangle(text *out, const char *name, mrw_rectangle area)
{
    if (area.width != 0)
        print(out, ", %s %" PRId32 "x%" PRId32 " at %" PRId32 " %" PRId32, name, area.width,
              area.height, area.x, area.y);
}

static void print_depth(text *out, const mrw_mock_draw *draw)
{
    static const char *const functions[] = {
        [MRW_DEPTH_NEVER] = "never",         [MRW_DEPTH_LESS] = "less",
        [MRW_DEPTH_EQUAL] = "equal",         [MRW_DEPTH_GREATER] = "greater",
        [MRW_DEPTH_NOT_EQUAL] = "not_equal", [MRW_DEPTH_GREATER_OR_EQUAL] = "greater_or_equal",
        [MRW_DEPTH_ALWAYS] = "always"};
    if (functions[draw->depth_function])
        print(out, ", depth %s", functions[draw->depth_function]);
    print(out, "%s%s", draw->depth_write ? "" : ", no depth write",
          draw->stenciled ? ", stenciled" : "");
    if (draw->depth_range[0] != 0 || draw->depth_range[1] != 1) {
        print_number(out, ", depth range ", draw->depth_range[0]);
        print_number(out, " to ", draw->depth_range[1]);
    }
    if (draw->polygon_offset.factor != 0 || draw->polygon_offset.units != 0) {
        print_number(out, ", polygon offset ", draw->polygon_offset.factor);
        print_number(out, " ", draw->polygon_offset.units);
    }
}

static void print_target(text *out, const mrw_mock_draw *draw)
{
    mrw_vec3 normal = draw->clip_plane.normal;
    if (normal.x != 0 || normal.y != 0 || normal.z != 0) {
        print_number(out, ", clip plane ", normal.x);
        print_number(out, " ", normal.y);
        print_number(out, " ", normal.z);
        print_number(out, " at ", draw->clip_plane.distance);
    }
    if (draw->masked & MRW_MASK_COLOR)
        print(out, ", masked %s%s%s%s", draw->masked & MRW_MASK_RED ? "r" : "",
              draw->masked & MRW_MASK_GREEN ? "g" : "", draw->masked & MRW_MASK_BLUE ? "b" : "",
              draw->masked & MRW_MASK_ALPHA ? "a" : "");
    if (draw->framebuffer >= FIRST_NAME)
        print(out, ", own framebuffer");
    else if (draw->framebuffer)
        print(out, ", host's framebuffer %" PRIu32, draw->framebuffer);
    print_rectangle(out, "viewport", draw->viewport);
    print_rectangle(out, "clip", draw->clip);
}

/* Blending always, and of the rest what is not usual. */
static void print_state(text *out, const mrw_mock_draw *draw)
{
    static const char *const blends[] = {[MRW_BLEND_OFF] = "off",
                                         [MRW_BLEND_ALPHA] = "alpha",
                                         [MRW_BLEND_ADD] = "add",
                                         [MRW_BLEND_ADD_BY_ALPHA] = "add_by_alpha",
                                         [MRW_BLEND_PREMULTIPLIED] = "premultiplied"};
    print_name(out, "  program ", draw->program_name);
    print(out, ", blend %s%s", blends[draw->blend], draw->wireframe ? ", wireframe" : "");
    if (draw->faces != MRW_FACES_CLOCKWISE)
        print(out, ", %s faces", draw->faces == MRW_FACES_BOTH ? "both" : "counterclockwise");
    print_depth(out, draw);
    print_target(out, draw);
    print(out, "\n");
}

static void print_textures(text *out, const mrw_mock_draw *draw)
{
    for (uint32_t i = 0; i < draw->texture_count; i++) {
        const mrw_mock_texture *texture = &draw->textures[i];
        bool is_own = !texture->is_hosts && texture->name;
        print(out, "%s unit %" PRIu32 " %s %" PRIu32, i ? "," : " ", texture->unit,
              texture->is_hosts ? "host's" : "texture",
              is_own ? texture->name - FIRST_NAME + 1 : texture->name);
    }
    if (draw->texture_count)
        print(out, "\n");
}

static void print_ranges(text *out, const mrw_mock_draw *draw)
{
    for (uint32_t i = 0; i < draw->range_count; i++) {
        const mrw_mock_range *range = &draw->ranges[i];
        print(out, "  entity %" PRIu32, range->entity);
        print_name(out, ", ", range->model_path);
        print(out, ", mesh %" PRIu32, range->mesh);
        print_name(out, ", ", range->texture_name);
        if (range->skin_is_hosts)
            print(out, " (host's %" PRIu32 ")", range->skin);
        print_count(out, ": ", range->triangles, "triangle");
        print(out, "\n");
    }
}

static void print_draw(text *out, const mrw_mock_draw *draw, bool with_textures)
{
    if (draw->range_count)
        print_count(out, ", ", draw->range_count, draw->is_multi_draw ? "range" : "instance");
    print_count(out, ", ", draw->triangles, "triangle");
    print(out, ", ended by %s\n", mrw_batch_end_name(draw->end));
    print_state(out, draw);
    if (with_textures)
        print_textures(out, draw);
    print_ranges(out, draw);
}

static text begin_text(mrw_mock *mock)
{
    free(mock->text);
    return (text){.bytes = calloc(1, 1), .capacity = 1};
}

const char *mrw_mock_print_draws(mrw_mock *mock)
{
    text out = begin_text(mock);
    for (size_t i = 0; i < mock->draw_count; i++) {
        const mrw_mock_draw *draw = mock->draws[i];
        print(&out, "%s",
              mrw_command_name(draw->is_multi_draw ? MRW_COMMAND_MULTI_DRAW : draw->command));
        print_draw(&out, draw, false);
    }
    return mock->text = out.bytes;
}

const char *mrw_mock_print_commands(mrw_mock *mock)
{
    text out = begin_text(mock);
    for (size_t i = 0; i < mock->record_count; i++) {
        const mrw_mock_record *record = &mock->records[i].shown;
        print(&out, "%" PRIu32 " %s", (uint32_t)i, mrw_command_name(record->command));
        if (record->object)
            print(&out, ", %s", mock->records[i].object.text);
        if (record->command == MRW_COMMAND_BIND_TEXTURE)
            print(&out, ", unit %" PRIu32, record->count);
        if (record->size)
            print_count(&out, ", ", record->size, "byte");
        if (record->draw)
            print_draw(&out, record->draw, true);
        else
            print(&out, "\n");
    }
    return mock->text = out.bytes;
}
