/* Pictures in memory and in files. Failures are reported. */
#ifndef MARROW_CLI_PICTURE_H
#define MARROW_CLI_PICTURE_H

#include "game.h"

#define MAX_PICTURE_SIDE 8192u

/* RGBA, top row first. The owner frees `pixels`. */
typedef struct picture {
    uint8_t *pixels;
    uint32_t width, height;
} picture;

static inline size_t pixel_count(const picture *image)
{
    return (size_t)image->width * image->height;
}

picture new_picture(uint32_t width, uint32_t height);

/* PNG or TGA. */
bool read_picture(picture *image, const game_options *game, const char *path);

/* A JPEG if the path ends so, or else a PNG. With `keeps_alpha` the pixels are taken as
 * premultiplied. Either way they may be overwritten. */
bool write_picture(picture *image, bool keeps_alpha, const char *path);

#endif
