#include "core/io/image.h"

#include "core/base/base.h"
#include "core/io/files.h"

#include <stdlib.h>

#ifdef __GNUC__
/* stb_image declares, as static, functions of the formats that are left out. */
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

/* What lies before each of stb_image's blocks. */
typedef union block_header {
    size_t most; /* bytes that it may grow to */
    max_align_t alignment;
} block_header;

#define LARGEST_BLOCK (2 * (size_t)MRW_LIMIT_IMAGE_FILE_BYTES)
#define FREE_GROWTH ((size_t)32 << 20)

/* A PNG of one pixel can inflate to gigabytes, and stb_image would keep growing its buffer, which
 * it first allocates at the size that the header promises. */
static void *resize_block(void *memory, size_t size, size_t most_if_new)
{
    block_header *block = memory ? (block_header *)memory - 1 : NULL;
    size_t most = block ? block->most : most_if_new;
    block = size <= MRW_MIN(most, LARGEST_BLOCK) ? realloc(block, sizeof *block + size) : NULL;
    if (block)
        block->most = most;
    return block ? block + 1 : NULL;
}

static void *allocate_block(size_t size)
{
    return resize_block(NULL, size, MRW_MAX(2 * size, FREE_GROWTH));
}

static void free_block(void *memory)
{
    free(memory ? (block_header *)memory - 1 : NULL);
}

#define STBI_MALLOC allocate_block
#define STBI_REALLOC(memory, size) resize_block(memory, size, LARGEST_BLOCK)
#define STBI_FREE free_block
#define STBI_ONLY_BMP
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_THREAD_LOCALS
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static uint32_t little_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[3] << 24 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[1] << 8 | bytes[0];
}

static bool is_bitmap(const mrw_memory_file *file)
{
    return mrw_file_starts_with(file, "BM") && file->size >= 54 &&
           mrw_has_ending(file->name, ".bmp");
}

static bool refuse_format(const mrw_memory_file *file, mrw_error *error)
{
    static const char *const others[][2] = {{"\xFF\xD8\xFF", "JPEG"}, {"BM", "BMP"},
                                            {"GIF8", "GIF"},          {"RIFF", "WebP"},
                                            {"DDS ", "DDS"},          {"8BPS", "Photoshop"}};
    for (size_t i = 0; i < MRW_COUNT_OF(others); i++) {
        if (mrw_file_starts_with(file, others[i][0]))
            return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                            "it is a %s file under another name; save it as PNG or TGA",
                            others[i][1]);
    }
    return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is not a PNG or TGA image, or it is damaged");
}

bool mrw_check_image_size(const mrw_image *image, mrw_error *error)
{
    return (uint64_t)image->width * image->height <= MRW_LIMIT_IMAGE_PIXELS ||
           MRW_FAIL(error, MRW_ERROR_LIMIT,
                    "it is %ux%u; an image may have at most %d pixels, such as 4096x4096",
                    image->width, image->height, MRW_LIMIT_IMAGE_PIXELS);
}

/* stb_image gives no size for a PNG that is too large for it, so that one is read here. */
static bool measure(const mrw_memory_file *file, mrw_image *image, mrw_error *error)
{
    const uint8_t *bytes = file->data;
    int width, height;
    bool has_chunk = mrw_file_starts_with(file, PNG_SIGNATURE) && file->size >= 24;
    /* stb_image would take it, and swap its red and blue. */
    if (has_chunk && !memcmp(bytes + 12, "CgBI", 4))
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "it is Apple's own kind of PNG; save it as a standard one");
    if (has_chunk && !memcmp(bytes + 12, "IHDR", 4))
        *image = (mrw_image){NULL, big_endian(bytes + 16), big_endian(bytes + 20)};
    else if (is_bitmap(file))
        *image = (mrw_image){NULL, little_endian(bytes + 18),
                             MRW_MIN(little_endian(bytes + 22), 0 - little_endian(bytes + 22))};
    else if (!mrw_file_starts_with(file, "BM") &&
             stbi_info_from_memory(bytes, (int)file->size, &width, &height, NULL))
        *image = (mrw_image){NULL, (uint32_t)width, (uint32_t)height};
    else
        return refuse_format(file, error);
    return mrw_check_image_size(image, error);
}

/* stb_image takes a TGA that ends early for whole, and leaves the missing pixels unwritten. */
static bool is_whole_targa(const mrw_memory_file *file, size_t pixels)
{
    const uint8_t *bytes = file->data;
    if (file->size < 18)
        return false;
    size_t colors = bytes[1] ? bytes[5] + 256u * bytes[6] : 0, pixel_size = (bytes[16] + 7u) / 8;
    size_t offset = 18u + bytes[0] + colors * ((bytes[7] + 7u) / 8);
    bool has_runs = bytes[2] >= 8;
    while (has_runs && pixels > 0 && offset < file->size) {
        size_t count = MRW_MIN((bytes[offset] & 0x7Fu) + 1, pixels);
        offset += 1 + (bytes[offset] & 0x80 ? 1 : count) * pixel_size;
        pixels -= count;
    }
    return offset + pixels * pixel_size <= file->size;
}

/* So does a BMP, and one whose palette lacks a colour that it uses. Only plain ones pass. */
static bool is_whole_bitmap(const mrw_memory_file *file, const mrw_image *image)
{
    const uint8_t *bytes = file->data;
    uint64_t start = little_endian(bytes + 10), palette = 14ull + little_endian(bytes + 14);
    uint64_t bits = bytes[28], row = (image->width * bits + 31) / 32 * 4;
    if ((bits != 8 && bits != 24 && bits != 32) || bytes[29] || palette < 54 || start < palette ||
        little_endian(bytes + 30) != 0 || row * image->height == 0 ||
        start + row * image->height > file->size)
        return false;
    for (uint64_t i = 0; bits == 8 && i < row * image->height; i++) {
        if (i % row < image->width && bytes[start + i] >= (start - palette) / 4)
            return false;
    }
    return bits == 8 || start == palette;
}

/* As in a masked skin, the last colour of a palette marks holes, if it is the usual pure blue. */
static void cut_out_blue(const uint8_t *bitmap, uint8_t *rgba, size_t pixels)
{
    size_t last = 14 + little_endian(bitmap + 14) + 255 * 4;
    if (bitmap[28] != 8 || little_endian(bitmap + 10) < last + 4 ||
        memcmp(bitmap + last, "\xFF\0", 3) != 0)
        return;
    for (uint8_t *texel = rgba; texel < rgba + pixels * 4; texel += 4) {
        if (memcmp(texel, "\0\0\xFF", 3) == 0)
            memset(texel, 0, 4);
    }
}

static bool has_alpha_bit(const uint8_t *targa)
{
    return (targa[2] & 7) != 3 && targa[targa[1] ? 7 : 16] == 16 && (targa[17] & 15) > 0;
}

/* stb_image drops the alpha bit of 16-bit colours. So the file, which must be whole, is changed to
 * have that bit as its blue, and is decoded again. */
static bool restore_alpha(const mrw_memory_file *file, uint8_t *rgba, size_t pixels)
{
    uint8_t *bytes = (uint8_t *)file->data, *next = bytes + 18 + bytes[0];
    bool has_runs = !bytes[1] && bytes[2] >= 8;
    size_t left = bytes[1] ? bytes[5] + 256u * bytes[6] : pixels;
    while (left > 0) {
        size_t count = has_runs ? MRW_MIN((*next & 0x7Fu) + 1, left) : left;
        bool repeats = has_runs && *next++ & 0x80;
        for (size_t i = 0; i < (repeats ? 1 : count); i++, next += 2)
            next[0] = next[1] & 0x80 ? 0x1F : 0;
        left -= count;
    }
    int width, height;
    uint8_t *alpha = stbi_load_from_memory(bytes, (int)file->size, &width, &height, NULL, 4);
    for (size_t i = 0; alpha && i < pixels; i++)
        rgba[i * 4 + 3] = alpha[i * 4 + 2];
    stbi_image_free(alpha);
    return alpha != NULL;
}

/* An empty chunk of pixels is legal, and stb_image would copy it to a null pointer. With a small
 * initial it becomes one that may be skipped. */
static void hide_empty_chunks(uint8_t *png, size_t size)
{
    for (uint64_t chunk = 8; chunk + 8 <= size; chunk += 12ull + big_endian(png + chunk)) {
        if (memcmp(png + chunk, "\0\0\0\0IDAT", 8) == 0)
            png[chunk + 4] = 'i';
    }
}

bool mrw_decode_image(const mrw_memory_file *file, const mrw_allocator *allocator, mrw_image *image,
                      mrw_error *error)
{
    if (!measure(file, image, error))
        return false;
    size_t pixels = (size_t)image->width * image->height;
    int width, height;
    uint8_t *decoded = NULL;
    bool is_png = mrw_file_starts_with(file, PNG_SIGNATURE), is_targa = !is_png && !is_bitmap(file);
    if (is_png)
        hide_empty_chunks((uint8_t *)file->data, file->size);
    if (is_png || (is_targa ? is_whole_targa(file, pixels) : is_whole_bitmap(file, image)))
        decoded = stbi_load_from_memory(file->data, (int)file->size, &width, &height, NULL, 4);
    if (!decoded || (uint32_t)width != image->width || (uint32_t)height != image->height ||
        (is_targa && has_alpha_bit(file->data) && !restore_alpha(file, decoded, pixels)))
        mrw_set_error(error, MRW_ERROR_CORRUPT,
                      is_png || is_targa ? "the image is cut short or damaged"
                                         : "the image is cut short or damaged, or not an "
                                           "uncompressed BMP of 8, 24 or 32 bits");
    else if ((image->rgba = mrw_allocate(allocator, pixels, 4, error)) != NULL)
        memcpy(image->rgba, decoded, pixels * 4);
    if (image->rgba && is_bitmap(file))
        cut_out_blue(file->data, image->rgba, pixels);
    stbi_image_free(decoded);
    return image->rgba != NULL;
}
