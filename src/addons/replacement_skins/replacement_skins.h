/* The images that replace a model's skins, as the usual renderer hooks them in. */
#ifndef MRW_REPLACEMENT_SKINS_REPLACEMENT_SKINS_H
#define MRW_REPLACEMENT_SKINS_REPLACEMENT_SKINS_H

#include "core/material/replacement.h"

bool mrw_skins_find(mrw_skin_search *search, mrw_error *error);

/* A file that is not named .dds, or is a PNG or TGA in its stead, goes to mrw_decode_image. */
bool mrw_skins_decode_dds(const mrw_memory_file *file, const mrw_allocator *allocator,
                          mrw_image *image, mrw_error *error);

#endif
