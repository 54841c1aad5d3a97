/* PNG and TGA, told apart by their bytes. */
#ifndef MRW_IO_IMAGE_H
#define MRW_IO_IMAGE_H

#include <marrow/files.h>

#define MRW_LIMIT_IMAGE_PIXELS (1 << 20)
#define MRW_LIMIT_IMAGE_FILE_BYTES (16 << 20) /* twice the largest image at 16 bits, uncompressed  \
                                               */

/* RGBA, top row first. Whoever asked for the image owns its pixels. */
typedef struct mrw_image {
    uint8_t *rgba;
    uint32_t width, height;
} mrw_image;

/* The size is checked before anything is decoded. The file's bytes may be changed. The caller
 * releases the pixels. */
bool mrw_decode_image(const mrw_memory_file *file, const mrw_allocator *allocator, mrw_image *image,
                      mrw_error *error);

#endif
