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

/* Its header declares this only along with the implementation. */
STBIWDEF unsigned char *stbi_write_png_to_mem(const unsigned char *pixels, int stride_bytes, int x,
                                              int y, int n, int *out_len);

void *mrw_encode_grey_png(const mrw_image *image, const mrw_allocator *allocator, size_t *size,
                          mrw_error *error)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        image->rgba[i] = image->rgba[i * 4];
    int length = 0;
    void *png =
        stbi_write_png_to_mem(image->rgba, 0, (int)image->width, (int)image->height, 1, &length);
    *size = (size_t)length;
    void *copy = png ? mrw_allocate(allocator, *size, 1, NULL) : NULL;
    if (copy)
        memcpy(copy, png, *size);
    else
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory");
    free(png);
    return copy;
}
