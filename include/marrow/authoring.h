/* Aids for making materials: the stock images. None of it needs a GL context.
 *
 * Threads: the stock images may be used from any thread. */
#ifndef MARROW_AUTHORING_H
#define MARROW_AUTHORING_H

#include <marrow/base.h>

MRW_BEGIN_DECLARATIONS

/* Material documents name these images without supplying them. Marrow generates its own, which are
 * opaque, square and the same on every platform, and draws them where the game folder has none. */
#define MRW_STOCK_IMAGE_SIDE 512u
#define MRW_STOCK_IMAGE_BYTES ((size_t)MRW_STOCK_IMAGE_SIDE * MRW_STOCK_IMAGE_SIDE * 4)

/* Such as "materials/masks/wear/blotches.png", or NULL past the last. */
MRW_API const char *mrw_stock_image_path(uint32_t index);

/* The index of the image at this path, ignoring ASCII case, or -1. */
MRW_API int32_t mrw_stock_image_find(const char *path);

/* Writes MRW_STOCK_IMAGE_BYTES of RGBA, top row first. `allocator`, which may be NULL, lends
 * working memory for the length of the call. */
MRW_API bool mrw_stock_image_generate(uint32_t index, uint8_t *rgba, const mrw_allocator *allocator,
                                      mrw_error *error);

MRW_END_DECLARATIONS

#endif
