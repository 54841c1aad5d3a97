/* The stock images, as the usual renderer hooks them in and other add-ons take them. */
#ifndef MRW_STOCK_IMAGES_STOCK_IMAGES_H
#define MRW_STOCK_IMAGES_STOCK_IMAGES_H

#include "core/io/files.h"

mrw_image_hook mrw_stock_image_stand_in;

#endif
