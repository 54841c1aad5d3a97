/* The core, with the add-ons that any game's files may count on. */
#include "addons/replacement_skins/replacement_skins.h"
#include "addons/stock_images/stock_images.h"
#include "core/renderer/renderer.h"

mrw_renderer *mrw_renderer_create_sized(const mrw_renderer_desc *desc, size_t desc_size,
                                        mrw_error *error)
{
    mrw_renderer *renderer = mrw_renderer_create_bare_sized(desc, desc_size, error);
    if (renderer) {
        renderer->materials.game.image_hook = mrw_stock_image_stand_in;
        renderer->materials.game.decoder_hook = mrw_skins_decode_dds;
        renderer->materials.skin_hook = mrw_skins_find;
    }
    return renderer;
}
