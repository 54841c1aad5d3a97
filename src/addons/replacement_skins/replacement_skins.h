/* The images that replace a model's skins, as the usual renderer hooks them in. */
#ifndef MRW_REPLACEMENT_SKINS_REPLACEMENT_SKINS_H
#define MRW_REPLACEMENT_SKINS_REPLACEMENT_SKINS_H

#include "core/material/replacement.h"

mrw_skin_hook mrw_skins_find;

/* A file that is not named .dds, or is a PNG or TGA in its stead, goes to mrw_decode_image. */
mrw_decoder_hook mrw_skins_decode_dds;

#endif
