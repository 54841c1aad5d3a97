/* PNG and TGA, told apart by their bytes. */
#ifndef MRW_MATERIAL_IMAGE_DECODER_H
#define MRW_MATERIAL_IMAGE_DECODER_H

#include "core/gpu/skin_tile.h"

#include <marrow/files.h>

/* The size is checked before anything is decoded. The file's bytes may be changed. The caller
 * releases the pixels. */
bool mrw_decode_image(const mrw_memory_file *file, const mrw_allocator *allocator, mrw_image *image,
                      mrw_error *error);

#endif
