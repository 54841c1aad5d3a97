#include "core/gpu/image_tile.h"

#include "core/base/memory.h"

#include <string.h>

/* The borders of a dozen mipmap levels. */
#define TILE_MARGIN 48u
#define TRANSPOSED 0x8000u

static bool is_wide(mrw_image_source source)
{
    return source.width > source.height;
}

static mrw_image stand_upright(mrw_image_source source, uint8_t *rgba)
{
    if (!is_wide(source))
        return (mrw_image){memcpy(rgba, source.rgba, (size_t)source.width * source.height * 4),
                           source.width, source.height};
    mrw_image image = {rgba, source.height, source.width};
    for (uint32_t y = 0; y < source.height; y++) {
        for (uint32_t x = 0; x < source.width; x++)
            memcpy(mrw_image_texel(image, y, x), source.rgba + ((size_t)y * source.width + x) * 4,
                   4);
    }
    return image;
}

bool mrw_image_tile_add(mrw_skin_pages *pages, mrw_device *device, mrw_image_source source,
                        mrw_skin_slot *slot, mrw_error *error)
{
    if (!mrw_device_check_current(device, error))
        return false;
    uint8_t *rgba =
        mrw_allocate(&device->allocator, (size_t)source.width * source.height, 4, error);
    if (!rgba)
        return false;
    mrw_image image = stand_upright(source, rgba);
    uint32_t side = mrw_skin_pages_side(device);
    while (image.height > 1 && MRW_MAX(image.height, image.width * 3 / 2) + TILE_MARGIN > side)
        image = mrw_image_halve(image, pages->mipmap_filter);

    bool added = mrw_skin_pages_add(pages, device, image, true, slot, error);
    mrw_release(&device->allocator, rgba);
    return added;
}

mrw_image_record mrw_image_tile_record(const mrw_skin_pages *pages, mrw_image_source source,
                                       const mrw_skin_slot *slot)
{
    uint32_t texels[4];
    for (int i = 0; i < 4; i++)
        texels[i] = (uint32_t)(slot->rectangle[i] * (float)pages->arrays->side + 0.25f);
    return (mrw_image_record){texels[0] | texels[1] << 12 | (uint32_t)slot->layer << 24,
                              (uint16_t)texels[2],
                              (uint16_t)(texels[3] | (is_wide(source) ? TRANSPOSED : 0))};
}
