/* The core, with the add-ons that any game's files may count on. */
#include "addons/replacement_skins/replacement_skins.h"
#include "addons/stock_images/stock_images.h"
#include "core/renderer/addon.h"

mrw_renderer *mrw_renderer_create_sized(const mrw_renderer_desc *desc, size_t desc_size,
                                        mrw_error *error)
{
    mrw_renderer *renderer = mrw_renderer_create_bare_sized(desc, desc_size, error);
    if (renderer)
        mrw_renderer_set_image_hooks(
            renderer,
            (mrw_image_hooks){mrw_stock_image_stand_in, mrw_skins_decode_dds, mrw_skins_find});
    return renderer;
}
