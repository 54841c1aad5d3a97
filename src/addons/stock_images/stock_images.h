/* The stock images, as the usual renderer hooks them in and other add-ons take them. */
#ifndef MRW_STOCK_IMAGES_STOCK_IMAGES_H
#define MRW_STOCK_IMAGES_STOCK_IMAGES_H

#include "core/io/files.h"

mrw_image_hook mrw_stock_image_stand_in;

/* The last of them are matcaps, which these number from 0. */
#define MRW_MATCAP_COUNT 6u
const char *mrw_stock_image_matcap_path(uint32_t index);
void mrw_stock_image_draw_matcap(uint32_t index, uint8_t *rgba);

#endif
