/* Reading PNG and TGA, told apart by their bytes, and BMP where the name says so; writing PNG. */
#ifndef MRW_IO_IMAGE_H
#define MRW_IO_IMAGE_H

#include <marrow/files.h>

#define MRW_LIMIT_IMAGE_PIXELS (1 << 24)
/* The largest image at 8 bits, uncompressed, and some to spare. */
#define MRW_LIMIT_IMAGE_FILE_BYTES (80 << 20)

/* RGBA, top row first. Whoever asked for the image owns its pixels. */
typedef struct mrw_image {
    uint8_t *rgba;
    uint32_t width, height;
} mrw_image;

bool mrw_check_image_size(const mrw_image *image, mrw_error *error);

/* The size is checked before anything is decoded. The file's bytes may be changed. The caller
 * releases the pixels. */
bool mrw_decode_image(const mrw_memory_file *file, const mrw_allocator *allocator, mrw_image *image,
                      mrw_error *error);

/* Encodes the red channel, and overwrites the pixels. The caller releases the result. Any thread
 * may call it. */
void *mrw_encode_grey_png(const mrw_image *image, const mrw_allocator *allocator, size_t *size,
                          mrw_error *error);

#endif
