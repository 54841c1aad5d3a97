/* Apart from the decoder, so that a program that only draws does not link it. */
#include "core/io/image.h"

#include "core/base/base.h"

#define STBI_WRITE_NO_STDIO
#ifdef __GNUC__
/* It defines the writers of other formats too. */
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image_write.h>

/* The file so far. Its data becomes the caller's. */
typedef struct encoded {
    const mrw_allocator *allocator;
    void *data;
    size_t size;
} encoded;

/* A PNG comes in one piece. */
static void keep_bytes(void *user, void *data, int size)
{
    encoded *file = user;
    file->size = (size_t)size;
    file->data = mrw_allocate(file->allocator, file->size, 1, NULL);
    if (file->data)
        memcpy(file->data, data, file->size);
}

void *mrw_encode_grey_png(const mrw_image *image, const mrw_allocator *allocator, size_t *size,
                          mrw_error *error)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        image->rgba[i] = image->rgba[i * 4];
    encoded file = {.allocator = allocator};
    stbi_write_png_to_func(keep_bytes, &file, (int)image->width, (int)image->height, 1, image->rgba,
                           0);
    if (!file.data)
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory");
    *size = file.size;
    return file.data;
}
