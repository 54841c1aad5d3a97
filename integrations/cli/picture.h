/* Pictures in memory and in files. Failures are reported. */
#ifndef MARROW_CLI_PICTURE_H
#define MARROW_CLI_PICTURE_H

#include "disk.h"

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

/* From premultiplied colours. */
void straighten_alpha(picture *image);

/* Whether a picture can be written in the format that the path's ending names. NULL passes. */
bool check_picture_path(const char *path, bool keeps_alpha);

/* With `keeps_alpha` the pixels are taken as premultiplied. Either way they may be overwritten.
 * The first leaves the file to finish_output. */
void encode_picture(picture *image, bool keeps_alpha, const char *path, output *file);
bool write_picture(picture *image, bool keeps_alpha, const char *path);

#endif
