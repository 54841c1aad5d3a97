/* DDS: the blocks against the GL's own decoder, and the headers. */
#include "pixel/canvas.h"

#include "addons/replacement_skins/replacement_skins.h"
#include "core/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Its last blocks lie partly outside it. */
#define WIDTH 510
#define HEIGHT 509
#define BLOCKS ((size_t)128 * 128)

static uint8_t file[148 + BLOCKS * 16], decoded[WIDTH * HEIGHT][4], expected[WIDTH * HEIGHT][4];

static void put(size_t offset, uint32_t value)
{
    memcpy(file + offset, &value, 4);
}

/* Returns where the texels start. */
static size_t put_header(uint32_t width, uint32_t height, const char *four_cc, uint32_t dxgi)
{
    memset(file, 0, 148);
    memcpy(file, "DDS |", 6);
    put(12, height);
    put(16, width);
    put(80, 4);
    memcpy(file + 84, four_cc, 4);
    put(128, dxgi);
    return dxgi ? 148 : 128;
}

static bool decode(const char *name, size_t size)
{
    mrw_allocator allocator = {0};
    assert_true(mrw_allocator_resolve(&allocator, NULL));
    mrw_image image = {0};
    if (!mrw_skins_decode_dds(&(mrw_memory_file){name, file, size}, &allocator, &image,
                              &test_error))
        return false;
    memcpy(decoded, image.rgba, (size_t)image.width * image.height * 4);
    mrw_release(&allocator, image.rgba);
    return true;
}

static void decode_with_gl(GLenum format, const uint8_t *blocks, size_t size)
{
    GLuint texture;
    canvas.gl.GenTextures(1, &texture);
    canvas.gl.BindTexture(GL_TEXTURE_2D, texture);
    ((PFNGLCOMPRESSEDTEXIMAGE2DPROC)mrw_offscreen_get_proc_address(
        canvas.offscreen, "glCompressedTexImage2D"))(GL_TEXTURE_2D, 0, format, WIDTH, HEIGHT, 0,
                                                     (GLsizei)size, blocks);
    canvas.gl.GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, expected);
    canvas.gl.DeleteTextures(1, &texture);
    assert_int_equal(canvas.gl.GetError(), GL_NO_ERROR);
}

/* For BC7, the modes take turns, the reserved one too: some 28 blocks for each partition. */
static void put_random_blocks(uint8_t *blocks, bool is_bc7)
{
    static uint32_t state = 1;
    for (size_t i = 0; i < BLOCKS * 16; i++) {
        test_random(&state);
        blocks[i] =
            (uint8_t)(is_bc7 && i % 16 == 0 ? (state >> 24 | 1) << i / 16 % 9 : state >> 24);
    }
}

/* Only BC7 prescribes its rounding. Mesa is coarsest on the 8-step ramps of BC3 and BC5. */
TEST(random_blocks_decode_as_in_the_gl)
{
    enum {
        BC1 = 0x83F1,
        BC2,
        BC3,
        BC5 = 0x8DBD,
        BC7 = 0x8E8C
    };
    static const struct {
        const char *four_cc;
        uint32_t dxgi;
        GLenum gl;
    } cases[] = {{"DXT1", 0, BC1},  {"DXT3", 0, BC2},  {"DXT5", 0, BC3},  {"ATI2", 0, BC5},
                 {"BC5U", 0, BC5},  {"DX10", 71, BC1}, {"DX10", 74, BC2}, {"DX10", 78, BC3},
                 {"DX10", 83, BC5}, {"DX10", 98, BC7}, {"DX10", 99, BC7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        GLenum format = cases[i].gl;
        size_t start = put_header(WIDTH, HEIGHT, cases[i].four_cc, cases[i].dxgi);
        size_t size = BLOCKS * (format == BC1 ? 8 : 16);
        put_random_blocks(file + start, format == BC7);
        assert_fails(decode("a.dds", start + size - 1), MRW_ERROR_CORRUPT, "cut short");
        assert_ok(decode("a.DDS", start + size));
        decode_with_gl(format, file + start, size);
        int worst = 0;
        for (size_t j = 0; j < COUNT_OF(decoded); j++) {
            double x = decoded[j][0] - 128, y = decoded[j][1] - 128;
            if (format == BC5)
                expected[j][2] = (uint8_t)lround(128 + sqrt(fmax(127 * 127 - x * x - y * y, 0)));
            for (int channel = 0; channel < 4; channel++) {
                int difference = abs(decoded[j][channel] - expected[j][channel]);
                worst = difference > worst ? difference : worst;
            }
        }
        assert_in_range(worst, 0, format == BC7 ? 0 : format == BC3 || format == BC5 ? 2 : 1);
    }
}

TEST(uncompressed_texels_follow_their_masks)
{
    static const struct {
        uint32_t dxgi, fields[7]; /* from the pixel format's flags on */
        uint8_t second[4];
    } cases[] = {{0, {0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}, {7, 6, 5, 8}},
                 {0, {0x40, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000}, {5, 6, 7, 255}},
                 {0, {0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF}, {6, 5, 4, 255}},
                 {0, {0x40, 0, 16, 0xF800, 0x7E0, 0x1F}, {0, 130, 25, 255}},
                 {28, {0}, {5, 6, 7, 8}},
                 {87, {0}, {7, 6, 5, 8}},
                 {88, {0}, {7, 6, 5, 255}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t start = put_header(1, 2, "DX10", cases[i].dxgi);
        if (!cases[i].dxgi)
            memcpy(file + 80, cases[i].fields, sizeof cases[i].fields);
        memcpy(file + start, (uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8}, 8);
        assert_ok(decode("a.dds", start + 8));
        assert_memory_equal(decoded[1], cases[i].second, 4);
    }
}

TEST(another_kind_is_refused_by_name)
{
    static const struct {
        const char *four_cc;
        uint32_t dxgi, offset, value;
        const char *words;
    } cases[] = {{"DX10", 95, 8, 0, "BC6H;"},
                 {"DX10", 10, 8, 0, "DXGI format 10;"},
                 {"ATI1", 0, 8, 0, "BC4;"},
                 {"DXT2", 0, 8, 0, "DXT2;"},
                 {"DXT1", 0, 84, 113, "format 113;"},
                 {"DXT1", 0, 112, 0xFE00, "cube map"},
                 {"DX10", 98, 140, 2, "array"},
                 {"DXT1", 0, 80, 0x20000, "luminance"},
                 {"DXT1", 0, 80, 0x40, "other than 16"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_header(4, 4, cases[i].four_cc, cases[i].dxgi);
        put(cases[i].offset, cases[i].value);
        assert_fails(decode("a.dds", sizeof file), MRW_ERROR_UNSUPPORTED, cases[i].words);
    }
    put_header(UINT32_MAX, 4097, "DX10", 98);
    assert_fails(decode("a.dds", 148), MRW_ERROR_LIMIT, "it is 4294967295x4097");
    assert_fails(decode("a.dds", 147), MRW_ERROR_CORRUPT, "header is cut short");
    assert_fails(decode("a.png", 148), MRW_ERROR_UNSUPPORTED, "a DDS file under another name");
    put_header(UINT32_MAX, 0, "DXT1", 0);
    assert_fails(decode("a.dds", 148), MRW_ERROR_CORRUPT, "damaged");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_blocks_decode_as_in_the_gl),
        cmocka_unit_test(uncompressed_texels_follow_their_masks),
        cmocka_unit_test(another_kind_is_refused_by_name),
    };
    return CANVAS_RUN(tests, argc, argv);
}
