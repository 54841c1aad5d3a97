#include "core/model/skin_decoder.h"

#include "core/base/error.h"

#define TRANSPARENT_INDEX 255

void mrw_decode_skin(const mrw_texture *texture, mrw_team_colors colors, const mrw_look *look,
                     uint8_t *rgba)
{
    size_t texel_count = (size_t)texture->info.width * texture->info.height;
    uint8_t palette[256][3];
    memcpy(palette, texture->indices + texel_count, sizeof palette);
    mrw_remap_palette(texture->remap, colors, palette);

    bool masked = texture->info.flags & MRW_TEXTURE_MASKED;
    bool skips_gamma = masked && look->profile->masked_skins_skip_gamma;
    uint8_t texels[256][4];
    for (int i = 0; i < 256; i++) {
        for (int channel = 0; channel < 3; channel++) {
            uint8_t value = palette[i][channel];
            texels[i][channel] = skips_gamma ? value : look->gamma.texture[value];
        }
        texels[i][3] = 255;
    }
    if (masked)
        memset(texels[TRANSPARENT_INDEX], 0, sizeof *texels);

    for (size_t i = 0; i < texel_count; i++)
        memcpy(rgba + i * 4, texels[texture->indices[i]], 4);
    bool flagged = texture->info.flags & MRW_TEXTURE_MIPMAP_FLAG;
    if (masked && !(flagged && look->profile->mipmap_flag_keeps_holes_black))
        mrw_image_bleed((mrw_image){rgba, texture->info.width, texture->info.height});
}

bool mrw_texture_check_pixels(const mrw_texture *texture, mrw_error *error)
{
    return texture->indices ||
           MRW_FAIL(error, MRW_ERROR_MISUSE,
                    "the pixels of %s are the engine's; draw it with a host skin",
                    texture->info.name);
}

bool mrw_skin_has_mipmaps(const mrw_texture *texture, const mrw_look *look)
{
    bool flagged = texture->info.flags & MRW_TEXTURE_MIPMAP_FLAG;
    if (look->mipmaps == MRW_MIPMAPS_BY_FLAG)
        return flagged != look->profile->mipmap_flag_means_none;
    return look->mipmaps == MRW_MIPMAPS_ALL;
}
