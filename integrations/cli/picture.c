#include "picture.h"

#include "arguments.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <errno.h>
#include <string.h>

picture new_picture(uint32_t width, uint32_t height)
{
    return (picture){allocate((size_t)width * height, 4), width, height};
}

static bool decode(picture *image, FILE *file, const char *path)
{
    int width, height, channels;
    if (!stbi_info_from_file(file, &width, &height, &channels))
        return FAIL("%s: it is not a PNG or TGA picture, or its header is damaged", path);
    if ((uint32_t)width > MAX_PICTURE_SIDE || (uint32_t)height > MAX_PICTURE_SIDE)
        return FAIL("%s: it is %dx%d, and the limit is %u a side", path, width, height,
                    MAX_PICTURE_SIDE);
    uint8_t *pixels = stbi_load_from_file(file, &width, &height, &channels, 4);
    *image = (picture){pixels, (uint32_t)width, (uint32_t)height};
    return pixels || FAIL("%s: it cannot be decoded: %s", path, stbi_failure_reason());
}

bool read_picture(picture *image, const game_options *game, const char *path)
{
    FILE *file = open_input(game, path);
    if (!file)
        return false;
    bool decoded = decode(image, file, path);
    fclose(file);
    return decoded;
}

/* Added light has colour and no coverage, which PNG cannot say: it gets the least alpha that can
 * carry that colour. */
static void straighten_alpha(picture *image)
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
    fwrite(bytes, 1, (size_t)size, file);
}

static bool write_png(picture *image, bool keeps_alpha, const char *path)
{
    (keeps_alpha ? straighten_alpha : drop_alpha)(image);
    FILE *file = fopen(path, "wb");
    bool encoded =
        file && stbi_write_png_to_func(write_bytes, file, (int)image->width, (int)image->height,
                                       keeps_alpha ? 4 : 3, image->pixels, 0);
    return close_output(file, path) && (encoded || FAIL("%s: out of memory for the PNG", path));
}

static bool write_jpeg(const picture *image, const char *path)
{
    const int quality = 88;
    FILE *file = fopen(path, "wb");
    if (file)
        stbi_write_jpg_to_func(write_bytes, file, (int)image->width, (int)image->height, 4,
                               image->pixels, quality);
    return close_output(file, path);
}

bool write_picture(picture *image, bool keeps_alpha, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (!extension || find_name((const char *[]){".jpg", ".jpeg", NULL}, extension) < 0)
        return write_png(image, keeps_alpha, path);
    return keeps_alpha ? FAIL("%s: a JPEG cannot be transparent; end the name in .png", path)
                       : write_jpeg(image, path);
}
