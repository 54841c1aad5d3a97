/* From a path to pixels: the game's PNG or TGA, or else the stock image of that name. */
#ifndef MRW_MATERIAL_IMAGE_FILE_H
#define MRW_MATERIAL_IMAGE_FILE_H

#include "core/gpu/skin_tile.h"
#include "core/material/paths.h"

/* The host's file callbacks run. The caller releases the pixels. The error names the path. */
bool mrw_read_image(const mrw_game_files *game, const char *path, const mrw_allocator *allocator,
                    mrw_image *image, mrw_error *error);

#endif
