/* From palette indices to the texels that are drawn. */
#ifndef MRW_MODEL_SKIN_DECODER_H
#define MRW_MODEL_SKIN_DECODER_H

#include "core/model/model.h"
#include "core/shading/look.h"

/* Writes width * height RGBA texels. */
void mrw_decode_skin(const mrw_texture *texture, mrw_team_colors colors, const mrw_look *look,
                     uint8_t *rgba);

/* Fails for a texture of a resident model. */
bool mrw_texture_check_pixels(const mrw_texture *texture, mrw_error *error);

bool mrw_skin_has_mipmaps(const mrw_texture *texture, const mrw_look *look);

#endif
