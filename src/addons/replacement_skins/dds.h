/* Reading the top level of a DirectDraw Surface. */
#ifndef MRW_REPLACEMENT_SKINS_DDS_H
#define MRW_REPLACEMENT_SKINS_DDS_H

#include "core/io/files.h"

/* A file that is not named .dds, or is a PNG or TGA in its stead, goes to mrw_decode_image. */
mrw_decoder_hook mrw_skins_decode_dds;

#endif
