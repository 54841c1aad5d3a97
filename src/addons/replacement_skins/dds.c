#include "addons/replacement_skins/dds.h"

#include "addons/replacement_skins/block_compression.h"
#include "core/base/base.h"
#include "core/gpu/skin_pages.h"

#include <stdio.h>

/* Offsets in the file, whose fields have 32 bits. */
enum {
    HEIGHT = 12,
    WIDTH = 16,
    PIXEL_FLAGS = 80,
    FOUR_CC = 84,
    PIXEL_BITS = 88,
    MASKS = 92,
    CAPS_2 = 112,
    OLD_HEADER_END = 128,
    DXGI_FORMAT = 128,
    DIMENSION = 132,
    MISC_FLAGS = 136,
    ARRAY_SIZE = 140,
    DX10_HEADER_END = 148
};

#define PIXELS_HAVE_ALPHA 0x1u
#define PIXELS_HAVE_FOUR_CC 0x4u
#define PIXELS_ARE_RGB 0x40u
#define PIXELS_ARE_LUMINANCE 0x20000u
#define CAPS_CUBE_OR_VOLUME 0x200200u
#define DIMENSION_VOLUME 4u
#define MISC_CUBE 0x4u

/* Blocks, or else texels with a mask for each channel. */
typedef struct dds_format {
    uint32_t size; /* of either, in bytes */
    mrw_block_decoder *decode_block;
    uint32_t masks[4];
} dds_format;

/* DXGI numbers a format's typeless, plain and sRGB forms in a row. Size 0 is known only by name. */
static const struct {
    const char *name;
    char four_cc[5];
    uint8_t first_dxgi, last_dxgi;
    dds_format format;
} FORMATS[] = {
    {"BC1", "DXT1", 70, 72, {8, mrw_skins_decode_bc1, {0}}},
    {"BC2", "DXT3", 73, 75, {16, mrw_skins_decode_bc2, {0}}},
    {"BC3", "DXT5", 76, 78, {16, mrw_skins_decode_bc3, {0}}},
    {"BC5", "ATI2", 82, 83, {16, mrw_skins_decode_bc5, {0}}},
    {"BC5", "BC5U", 82, 83, {16, mrw_skins_decode_bc5, {0}}},
    {"BC7", "", 97, 99, {16, mrw_skins_decode_bc7, {0}}},
    {"RGBA", "", 27, 29, {4, NULL, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
    {"BGRA", "", 87, 87, {4, NULL, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {"BGRA", "", 90, 91, {4, NULL, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {"BGRX", "", 88, 88, {4, NULL, {0xFF0000, 0xFF00, 0xFF, 0}}},
    {"BGRX", "", 92, 93, {4, NULL, {0xFF0000, 0xFF00, 0xFF, 0}}},
    {"BC4", "ATI1", 79, 81, {0}},
    {"signed BC5", "BC5S", 84, 84, {0}},
    {"BC6H", "", 94, 96, {0}},
};

static uint32_t field(const uint8_t *header, uint32_t offset)
{
    return mrw_bits_at(header + offset, 0, 32);
}

static bool refuse_kind(const char *kind, mrw_error *error)
{
    return MRW_FAIL(
        error, MRW_ERROR_UNSUPPORTED,
        "this kind of DDS is not read: %s; save it as a 2D image in BC1, BC2, BC3, BC5, "
        "BC7 or 8-bit RGBA",
        kind);
}

static bool find_named_format(const uint8_t *header, bool is_dx10, dds_format *format,
                              mrw_error *error)
{
    uint32_t number = field(header, is_dx10 ? DXGI_FORMAT : FOUR_CC);
    for (size_t i = 0; i < MRW_COUNT_OF(FORMATS); i++) {
        if (is_dx10 ? number >= FORMATS[i].first_dxgi && number <= FORMATS[i].last_dxgi
                    : number && memcmp(header + FOUR_CC, FORMATS[i].four_cc, 4) == 0) {
            *format = FORMATS[i].format;
            return format->size || refuse_kind(FORMATS[i].name, error);
        }
    }
    char kind[32];
    if (is_dx10 || number < 256)
        snprintf(kind, sizeof kind, "%s format %u", is_dx10 ? "DXGI" : "Direct3D", number);
    else
        snprintf(kind, sizeof kind, "%.4s", (const char *)header + FOUR_CC);
    return refuse_kind(kind, error);
}

static bool find_format(const uint8_t *header, bool is_dx10, dds_format *format, mrw_error *error)
{
    if (field(header, CAPS_2) & CAPS_CUBE_OR_VOLUME ||
        (is_dx10 && (field(header, DIMENSION) == DIMENSION_VOLUME ||
                     field(header, MISC_FLAGS) & MISC_CUBE || field(header, ARRAY_SIZE) > 1)))
        return refuse_kind("a cube map, volume or array", error);
    uint32_t flags = field(header, PIXEL_FLAGS), bits = field(header, PIXEL_BITS);
    if (flags & PIXELS_HAVE_FOUR_CC)
        return find_named_format(header, is_dx10, format, error);
    if (!(flags & PIXELS_ARE_RGB))
        return refuse_kind(flags & PIXELS_ARE_LUMINANCE ? "luminance" : "alpha, YUV or bump values",
                           error);
    if (bits != 16 && bits != 24 && bits != 32)
        return refuse_kind("RGB of other than 16, 24 or 32 bits", error);
    *format = (dds_format){.size = bits / 8};
    for (uint32_t i = 0; i < (flags & PIXELS_HAVE_ALPHA ? 4 : 3); i++)
        format->masks[i] = field(header, MASKS + 4 * i);
    return true;
}

static void decode_texels(const uint8_t *data, const dds_format *format, mrw_image image)
{
    for (size_t i = 0; i < (size_t)image.width * image.height; i++, data += format->size) {
        uint64_t texel = mrw_bits_at(data, 0, 8 * format->size);
        for (size_t channel = 0; channel < 4; channel++) {
            uint32_t mask = format->masks[channel], missing = channel == 3 ? 255 : 0;
            image.rgba[4 * i + channel] =
                (uint8_t)(mask ? ((texel & mask) * 255 + mask / 2) / mask : missing);
        }
    }
}

static void decode_blocks(const uint8_t *data, const dds_format *format, mrw_image image)
{
    for (uint32_t y = 0; y < image.height; y += 4) {
        for (uint32_t x = 0; x < image.width; x += 4, data += format->size) {
            uint8_t texels[16][4];
            format->decode_block(data, texels);
            for (uint32_t row = 0; row < MRW_MIN(image.height - y, 4); row++)
                memcpy(mrw_image_texel(image, x, y + row), texels + (size_t)4 * row,
                       MRW_MIN(image.width - x, 4) * sizeof *texels);
        }
    }
}

bool mrw_skins_decode_dds(const mrw_memory_file *file, const mrw_allocator *allocator,
                          mrw_image *image, mrw_error *error)
{
    const uint8_t *bytes = file->data;
    if (!mrw_file_starts_with(file, "DDS ") ||
        !mrw_equal_ignoring_case(file->name + mrw_stem_length(file->name), ".dds"))
        return mrw_decode_image(file, allocator, image, error);
    bool is_dx10 = file->size >= OLD_HEADER_END && memcmp(bytes + FOUR_CC, "DX10", 4) == 0;
    size_t start = is_dx10 ? DX10_HEADER_END : OLD_HEADER_END;
    if (file->size < start)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "the image's header is cut short");
    *image = (mrw_image){NULL, field(bytes, WIDTH), field(bytes, HEIGHT)};
    dds_format format = {0};
    if (!find_format(bytes, is_dx10, &format, error) || !mrw_check_image_size(image, error))
        return false;

    uint64_t side = format.decode_block ? 4 : 1;
    uint64_t count = (image->width + side - 1) / side * ((image->height + side - 1) / side);
    if (count == 0 || count * format.size > file->size - start)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "the image is cut short or damaged");
    image->rgba = mrw_allocate(allocator, (size_t)image->width * image->height, 4, error);
    if (image->rgba)
        (format.decode_block ? decode_blocks : decode_texels)(bytes + start, &format, *image);
    return image->rgba != NULL;
}
