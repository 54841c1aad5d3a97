#include "core/io/image.h"

#include "core/base/base.h"

#include <stdlib.h>

#ifdef __GNUC__
/* stb_image declares, as static, functions of the formats that are left out. */
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

/* A PNG of one pixel can inflate to gigabytes, and stb_image would keep growing its buffer. No
 * image within the limits needs a block of this size. */
static void *reallocate_bounded(void *memory, size_t size)
{
    return size <= 2 * (size_t)MRW_LIMIT_IMAGE_FILE_BYTES ? realloc(memory, size) : NULL;
}

#define STBI_MALLOC(size) reallocate_bounded(NULL, size)
#define STBI_REALLOC reallocate_bounded
#define STBI_FREE free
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

static bool starts_with(const mrw_memory_file *file, const char *signature)
{
    return file->size >= strlen(signature) && !memcmp(file->data, signature, strlen(signature));
}

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool refuse_format(const mrw_memory_file *file, mrw_error *error)
{
    static const char *const others[][2] = {{"\xFF\xD8\xFF", "JPEG"}, {"BM", "BMP"},
                                            {"GIF8", "GIF"},          {"RIFF", "WebP"},
                                            {"DDS ", "DDS"},          {"8BPS", "Photoshop"}};
    for (size_t i = 0; i < MRW_COUNT_OF(others); i++) {
        if (starts_with(file, others[i][0]))
            return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                            "it is a %s file under another name; save it as PNG or TGA",
                            others[i][1]);
    }
    return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is not a PNG or TGA image, or it is damaged");
}

/* stb_image gives no size for a PNG that is too large for it, so that one is read here. */
static bool measure(const mrw_memory_file *file, mrw_image *image, mrw_error *error)
{
    const uint8_t *bytes = file->data;
    int width, height;
    bool has_chunk = starts_with(file, PNG_SIGNATURE) && file->size >= 24;
    /* stb_image would take it, and swap its red and blue. */
    if (has_chunk && !memcmp(bytes + 12, "CgBI", 4))
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "it is Apple's own kind of PNG; save it as a standard one");
    if (has_chunk && !memcmp(bytes + 12, "IHDR", 4))
        *image = (mrw_image){NULL, big_endian(bytes + 16), big_endian(bytes + 20)};
    else if (stbi_info_from_memory(bytes, (int)file->size, &width, &height, NULL))
        *image = (mrw_image){NULL, (uint32_t)width, (uint32_t)height};
    else
        return refuse_format(file, error);
    return (uint64_t)image->width * image->height <= MRW_LIMIT_IMAGE_PIXELS ||
           MRW_FAIL(error, MRW_ERROR_LIMIT,
                    "it is %ux%u; an image may have at most %d pixels, such as 1024x1024",
                    image->width, image->height, MRW_LIMIT_IMAGE_PIXELS);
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

static bool has_alpha_bit(const uint8_t *targa)
{
    return (targa[2] & 7) != 3 && targa[targa[1] ? 7 : 16] == 16 && (targa[17] & 15) > 0;
}

static void move_alpha_to_blue(uint8_t *color)
{
    color[0] = color[1] & 0x80 ? 0x1F : 0;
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
            move_alpha_to_blue(next);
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
    bool is_png = starts_with(file, PNG_SIGNATURE);
    if (is_png)
        hide_empty_chunks((uint8_t *)file->data, file->size);
    if (is_png || is_whole_targa(file, pixels))
        decoded = stbi_load_from_memory(file->data, (int)file->size, &width, &height, NULL, 4);
    if (!decoded || (uint32_t)width != image->width || (uint32_t)height != image->height ||
        (!is_png && has_alpha_bit(file->data) && !restore_alpha(file, decoded, pixels)))
        mrw_set_error(error, MRW_ERROR_CORRUPT, "the image is cut short or damaged");
    else if ((image->rgba = mrw_allocate(allocator, pixels, 4, error)) != NULL)
        memcpy(image->rgba, decoded, pixels * 4);
    stbi_image_free(decoded);
    return image->rgba != NULL;
}
