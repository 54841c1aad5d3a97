/* The stock images, as the usual renderer hooks them in and other add-ons take them. */
#ifndef MRW_STOCK_IMAGES_STOCK_IMAGES_H
#define MRW_STOCK_IMAGES_STOCK_IMAGES_H

#include "core/io/image.h"

bool mrw_stock_image_stand_in(const char *path, const mrw_allocator *allocator, mrw_image *image,
                              mrw_error *error);

/* The last of them are matcaps, which these number from 0. */
#define MRW_MATCAP_COUNT 6u
const char *mrw_stock_image_matcap_path(uint32_t index);
void mrw_stock_image_draw_matcap(uint32_t index, uint8_t *rgba);

#endif
