/* The stock matcaps: pictures of a sphere in a photographer's studio. */
#ifndef MRW_STOCK_IMAGES_MATCAPS_H
#define MRW_STOCK_IMAGES_MATCAPS_H

#include <stdint.h>

#define MRW_MATCAP_COUNT 6u

const char *mrw_stock_image_matcap_path(uint32_t index);
void mrw_stock_image_draw_matcap(uint32_t index, uint8_t *rgba);

#endif
