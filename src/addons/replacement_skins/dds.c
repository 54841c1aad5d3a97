/* Reading the top level of a DirectDraw Surface. */
#include "addons/replacement_skins/replacement_skins.h"
#include "core/base/base.h"
#include "core/gpu/skin_pages.h"

#include <math.h>
#include <stdio.h>

/* The BCn formats each store 4x4 texels in a block, and any bytes are a valid one. A decoder gives
 * RGBA, top row first. */
typedef void block_decoder(const uint8_t *block, uint8_t texels[16][4]);

/* The `count` bits, at most 32, from bit `first` on. The lowest bit of a byte comes first. */
static uint32_t bits_at(const uint8_t *bytes, uint32_t first, uint32_t count)
{
    uint64_t window = 0;
    for (uint32_t end = (first + count + 7) / 8; end > first / 8; end--)
        window = window << 8 | bytes[end - 1];
    return (uint32_t)(window >> first % 8 & ((1ull << count) - 1));
}

/* From 4 to 8 bits become 8, by repeating the highest. */
static uint8_t widen(uint32_t value, uint32_t bits)
{
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

static uint8_t mix(uint32_t from, uint32_t to, uint32_t step, uint32_t steps)
{
    return (uint8_t)((from * (steps - step) + to * step + steps / 2) / steps);
}

/* BC1 to BC5. Index 0 and 1 are the endpoints, and the rest lie between them. */

static void decode_colors(const uint8_t *block, bool may_have_holes, uint8_t texels[16][4])
{
    bool has_holes = may_have_holes && bits_at(block, 0, 16) <= bits_at(block, 16, 16);
    uint8_t palette[4][4] = {{[3] = 255}, {[3] = 255}, {[3] = 255}, {[3] = has_holes ? 0 : 255}};
    for (uint32_t channel = 0; channel < 3; channel++) {
        static const uint8_t firsts[] = {11, 5, 0}, widths[] = {5, 6, 5};
        uint32_t bits = widths[channel], steps = has_holes ? 2 : 3;
        for (uint32_t i = 0; i < 2; i++)
            palette[i][channel] = widen(bits_at(block, 16 * i + firsts[channel], bits), bits);
        for (uint32_t i = 1; i < steps; i++)
            palette[i + 1][channel] = mix(palette[0][channel], palette[1][channel], i, steps);
    }
    for (uint32_t i = 0; i < 16; i++)
        memcpy(texels[i], palette[bits_at(block, 32 + 2 * i, 2)], 4);
}

static void decode_channel(const uint8_t *block, int channel, uint8_t texels[16][4])
{
    uint8_t palette[8] = {block[0], block[1], [6] = 0, [7] = 255};
    uint32_t steps = block[0] > block[1] ? 7 : 5;
    for (uint32_t i = 1; i < steps; i++)
        palette[i + 1] = mix(block[0], block[1], i, steps);
    for (uint32_t i = 0; i < 16; i++)
        texels[i][channel] = palette[bits_at(block, 16 + 3 * i, 3)];
}

static void decode_bc1(const uint8_t *block, uint8_t texels[16][4])
{
    decode_colors(block, true, texels);
}

static void decode_bc2(const uint8_t *block, uint8_t texels[16][4])
{
    decode_colors(block + 8, false, texels);
    for (uint32_t i = 0; i < 16; i++)
        texels[i][3] = widen(bits_at(block, 4 * i, 4), 4);
}

static void decode_bc3(const uint8_t *block, uint8_t texels[16][4])
{
    decode_colors(block + 8, false, texels);
    decode_channel(block, 3, texels);
}

/* It stores red and green. Blue becomes what makes them a unit normal. */
static void decode_bc5(const uint8_t *block, uint8_t texels[16][4])
{
    decode_channel(block, 0, texels);
    decode_channel(block + 8, 1, texels);
    for (uint32_t i = 0; i < 16; i++) {
        int x = texels[i][0] - 128, y = texels[i][1] - 128;
        texels[i][2] = (uint8_t)(128.5f + sqrtf((float)MRW_MAX(127 * 127 - x * x - y * y, 0)));
        texels[i][3] = 255;
    }
}

/* BC7. A partition divides the texels into subsets, each with its own pair of endpoints. */

/* The subset of each texel in each partition: one bit for two subsets, and two bits for three. */
static const uint16_t TWO_SUBSETS[64] = {
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
    0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
    0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA,
    0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC,
    0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6,
    0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
static const uint32_t THREE_SUBSETS[64] = {
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/* A subset's anchor is the texel whose index lacks its highest bit. The first subset's is 0. These
 * are for the second of two, and for the second and the third of three. */
static const uint8_t ANCHORS[3][64] = {
    {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
     8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
     2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15},
    {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
     6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
     15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3},
    {15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
     15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
     3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8}};

/* After `subsets`, the widths of a block's fields in their order. A P-bit is the lowest bit of all
 * channels of an endpoint, or of both endpoints of a subset. */
typedef struct bc7_mode {
    uint8_t subsets, partition, rotation, selector, color, alpha, endpoint_p, subset_p, indices[2];
} bc7_mode;

static const bc7_mode MODES[8] = {
    {3, 4, 0, 0, 4, 0, 1, 0, {3, 0}}, {2, 6, 0, 0, 6, 0, 0, 1, {3, 0}},
    {3, 6, 0, 0, 5, 0, 0, 0, {2, 0}}, {2, 6, 0, 0, 7, 0, 1, 0, {2, 0}},
    {1, 0, 2, 1, 5, 6, 0, 0, {2, 3}}, {1, 0, 2, 0, 7, 8, 0, 0, {2, 2}},
    {1, 0, 0, 0, 7, 7, 1, 0, {4, 0}}, {2, 6, 0, 0, 5, 5, 1, 0, {2, 0}}};

/* One block while it is read. */
typedef struct bc7_reader {
    const uint8_t *block;
    uint32_t next_bit;
    const bc7_mode *mode;
    uint32_t partition;
} bc7_reader;

static uint32_t take(bc7_reader *reader, uint32_t count)
{
    reader->next_bit += count;
    assert(reader->next_bit <= 128);
    return bits_at(reader->block, reader->next_bit - count, count);
}

static void read_endpoints(bc7_reader *reader, uint8_t endpoints[6][4])
{
    const bc7_mode *mode = reader->mode;
    const uint32_t widths[4] = {mode->color, mode->color, mode->color, mode->alpha};
    uint32_t count = 2u * mode->subsets, p_width = mode->endpoint_p + mode->subset_p, p = 0;
    for (int channel = 0; channel < 4; channel++) {
        for (uint32_t i = 0; i < count; i++)
            endpoints[i][channel] = (uint8_t)take(reader, widths[channel]);
    }
    for (uint32_t i = 0; i < count; i++) {
        p = mode->subset_p && i % 2 ? p : take(reader, p_width);
        for (int channel = 0; channel < 4; channel++) {
            uint32_t value = (uint32_t)endpoints[i][channel] << p_width | p;
            endpoints[i][channel] = widths[channel] ? widen(value, widths[channel] + p_width) : 255;
        }
    }
}

static uint32_t subset_of(const bc7_reader *reader, uint32_t texel)
{
    if (reader->mode->subsets == 3)
        return THREE_SUBSETS[reader->partition] >> 2 * texel & 3;
    return reader->mode->subsets == 2 ? (uint32_t)TWO_SUBSETS[reader->partition] >> texel & 1 : 0;
}

/* Each texel's share of its second endpoint, out of 64. */
static void read_weights(bc7_reader *reader, uint32_t bits, uint8_t weights[16])
{
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t subset = subset_of(reader, i);
        uint32_t anchor =
            subset ? ANCHORS[reader->mode->subsets + subset - 3][reader->partition] : 0;
        weights[i] = mix(0, 64, take(reader, bits - (i == anchor)), (1u << bits) - 1);
    }
}

static void decode_bc7(const uint8_t *block, uint8_t texels[16][4])
{
    if (block[0] == 0) { /* a reserved mode */
        memset(texels, 0, 16 * sizeof *texels);
        return;
    }
    bc7_reader reader = {block, .mode = MODES};
    while (!take(&reader, 1))
        reader.mode++;
    const bc7_mode *mode = reader.mode;
    reader.partition = take(&reader, mode->partition);
    uint32_t rotation = take(&reader, mode->rotation), color_set = take(&reader, mode->selector);
    uint32_t alpha_set = mode->indices[1] && !color_set;
    uint8_t endpoints[6][4] = {{0}}, weights[2][16] = {{0}};
    read_endpoints(&reader, endpoints);
    for (int set = 0; set < 2 && mode->indices[set]; set++)
        read_weights(&reader, mode->indices[set], weights[set]);

    /* A rotation exchanges alpha with red, green or blue. */
    uint32_t exchanged = (rotation + 3) % 4;
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t first = 2 * subset_of(&reader, i);
        for (uint32_t channel = 0; channel < 4; channel++)
            texels[i][channel] = mix(endpoints[first][channel], endpoints[first + 1][channel],
                                     weights[channel == 3 ? alpha_set : color_set][i], 64);
        uint8_t alpha = texels[i][3];
        texels[i][3] = texels[i][exchanged];
        texels[i][exchanged] = alpha;
    }
}

/* The file. */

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
    block_decoder *decode_block;
    uint32_t masks[4];
} dds_format;

/* DXGI numbers a format's typeless, plain and sRGB forms in a row. Size 0 is known only by name. */
static const struct {
    const char *name;
    char four_cc[5];
    uint8_t first_dxgi, last_dxgi;
    dds_format format;
} FORMATS[] = {
    {"BC1", "DXT1", 70, 72, {8, decode_bc1, {0}}},
    {"BC2", "DXT3", 73, 75, {16, decode_bc2, {0}}},
    {"BC3", "DXT5", 76, 78, {16, decode_bc3, {0}}},
    {"BC5", "ATI2", 82, 83, {16, decode_bc5, {0}}},
    {"BC5", "BC5U", 82, 83, {16, decode_bc5, {0}}},
    {"BC7", "", 97, 99, {16, decode_bc7, {0}}},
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
    return bits_at(header + offset, 0, 32);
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
        uint64_t texel = bits_at(data, 0, 8 * format->size);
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
    if (!mrw_file_starts_with(file, "DDS ") || !mrw_has_ending(file->name, ".dds"))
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
