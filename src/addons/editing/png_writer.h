/* Grey PNG files, for baked maps. Any thread may call it. */
#ifndef MRW_EDITING_PNG_WRITER_H
#define MRW_EDITING_PNG_WRITER_H

#include <marrow/authoring.h>

/* Encodes the red channel, and spoils the image. The caller releases the result. */
void *mrw_encode_grey_png(mrw_unwrap_image *image, const mrw_allocator *allocator, size_t *size,
                          mrw_error *error);

#endif
