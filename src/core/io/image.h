/* PNG and TGA, told apart by their bytes. */
#ifndef MRW_IO_IMAGE_H
#define MRW_IO_IMAGE_H

#include <marrow/base.h>

/* RGBA, top row first. */
typedef struct mrw_image {
    uint8_t *rgba;
    uint32_t width, height;
} mrw_image;

#include <marrow/files.h>

/* The size is checked before anything is decoded. The file's bytes may be changed. The caller
 * releases the pixels. */
bool mrw_decode_image(const mrw_memory_file *file, const mrw_allocator *allocator, mrw_image *image,
                      mrw_error *error);

#endif
