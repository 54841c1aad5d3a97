#include "picture.h"

#include "arguments.h"

#include <stb_image_write.h>

picture new_picture(uint32_t width, uint32_t height)
{
    return (picture){allocate((size_t)width * height, 4), width, height};
}

/* Added light has colour and no coverage, which a file cannot say: it gets the least alpha that can
 * carry that colour. */
void straighten_alpha(picture *image)
{
    for (size_t i = 0; i < pixel_count(image); i++) {
        uint8_t *pixel = image->pixels + i * 4;
        for (int channel = 0; channel < 3; channel++)
            pixel[3] = pixel[channel] > pixel[3] ? pixel[channel] : pixel[3];
        for (int channel = 0; channel < 3 && pixel[3]; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * 255 + pixel[3] / 2) / pixel[3]);
    }
}

static void drop_alpha(picture *image)
{
    for (size_t i = 0; i < pixel_count(image); i++)
        memmove(image->pixels + i * 3, image->pixels + i * 4, 3);
}

static void write_bytes(void *file, void *bytes, int size)
{
    append_bytes(file, bytes, (size_t)size);
}

typedef enum format {
    FORMAT_UNKNOWN = -1,
    FORMAT_PNG,
    FORMAT_TGA,
    FORMAT_BMP,
    FORMAT_JPEG
} format;

static const char *const endings[] = {".png", ".tga", ".bmp", ".jpg", ".jpeg", NULL};

/* A name with no ending, such as a pipe's, gets a PNG. */
static format format_of(const char *path)
{
    const char *ending = find_ending(path);
    int found = *ending ? find_name(endings, ending) : FORMAT_PNG;
    return found > FORMAT_JPEG ? FORMAT_JPEG : (format)found;
}

bool check_picture_path(const char *path, bool keeps_alpha)
{
    if (path && format_of(path) == FORMAT_UNKNOWN)
        return FAIL("%s: that format cannot be written; end the name in %s, or for an animation of "
                    "marrow render, in .gif or .webp",
                    path, list_names(endings));
    return !path || !keeps_alpha || format_of(path) != FORMAT_JPEG ||
           FAIL("%s: a JPEG cannot be transparent; end the name in .png", path);
}

void encode_picture(picture *image, bool keeps_alpha, const char *path, output *file)
{
    const int width = (int)image->width, height = (int)image->height, quality = 88;
    const int channels = keeps_alpha ? 4 : 3;
    (keeps_alpha ? straighten_alpha : drop_alpha)(image);
    *file = (output){0};
    void *pixels = image->pixels;
    if (format_of(path) == FORMAT_TGA)
        stbi_write_tga_to_func(write_bytes, file, width, height, channels, pixels);
    else if (format_of(path) == FORMAT_BMP)
        stbi_write_bmp_to_func(write_bytes, file, width, height, channels, pixels);
    else if (format_of(path) == FORMAT_JPEG)
        stbi_write_jpg_to_func(write_bytes, file, width, height, channels, pixels, quality);
    else if (!stbi_write_png_to_func(write_bytes, file, width, height, channels, pixels, 0))
        or_exit(NULL);
}

bool write_picture(picture *image, bool keeps_alpha, const char *path)
{
    if (!check_picture_path(path, keeps_alpha))
        return false;
    output file;
    encode_picture(image, keeps_alpha, path, &file);
    return finish_output(&file, path);
}
