/* A skin as its author painted it. */
#include "core/renderer/addon.h"

#include <marrow/authoring.h>

bool mrw_model_export_texture(const mrw_renderer *renderer, mrw_model_id model, uint32_t index,
                              uint8_t *rgba, mrw_error *error)
{
    /* That checks the call, and finds the holes. */
    if (!mrw_model_decode_texture(renderer, model, index, (mrw_team_colors){0}, rgba, error))
        return false;
    const mrw_texture *texture =
        &mrw_cache_get(mrw_addon_of(renderer).models, model, NULL)->textures[index];
    size_t count = (size_t)texture->info.width * texture->info.height;
    const uint8_t *palette = texture->indices + count;
    for (size_t i = 0; i < count; i++) {
        for (size_t channel = 0; channel < 3; channel++)
            rgba[i * 4 + channel] =
                rgba[i * 4 + 3] ? palette[texture->indices[i] * 3u + channel] : 0;
    }
    return true;
}
