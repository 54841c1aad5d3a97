#include "core/gpu/skin_pages.h"

#include "core/base/error.h"
#include "core/base/memory.h"

#include <string.h>

/* What GL 3.3 promises. Over a gigabyte of skins fits. */
#define MAX_LAYERS 256u

static uint64_t layout_bytes(const mrw_texture_layout *layout)
{
    return (uint64_t)layout->width * layout->height * layout->layers * 4;
}

static mrw_texture_layout array_layout(const mrw_skin_pages *pages, uint32_t width, uint32_t height,
                                       uint32_t layers)
{
    return (mrw_texture_layout){.kind = MRW_KIND_ARRAY,
                                .width = width,
                                .height = height,
                                .layers = layers,
                                .filter = pages->filter};
}

static bool add_layers(mrw_skin_pages *pages, mrw_device *device, uint32_t most, mrw_error *error)
{
    uint32_t count = MRW_MIN(pages->layer_count + 1 + pages->layer_count / 6, most);
    mrw_page_grid *grids = mrw_reallocate(&device->allocator, pages->grids, pages->layer_count,
                                          count, sizeof *grids, error);
    if (!grids)
        return false;
    pages->grids = grids;
    memset(grids + pages->layer_count, 0, (count - pages->layer_count) * sizeof *grids);

    mrw_texture_layout old = array_layout(pages, pages->side, pages->side, pages->layer_count);
    mrw_texture_layout grown = array_layout(pages, pages->side, pages->side, count);
    mrw_gpu_name texture = mrw_device_create_texture(device, &grown, error);
    if (!texture)
        return false;
    if (pages->texture)
        device->backend->commands->copy_texture(device->backend, pages->texture, texture, &old);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &pages->texture);
    pages->texture = texture;
    pages->layer_count = count;
    pages->bytes += layout_bytes(&grown) - layout_bytes(&old);
    return true;
}

/* Leaves the slot empty if no page can take the tile. */
static bool place_on_page(mrw_skin_pages *pages, mrw_device *device, mrw_image tile,
                          mrw_skin_slot *slot, mrw_error *error)
{
    if (tile.width > pages->side || tile.height > pages->side)
        return true;
    uint32_t cell_side = pages->side / MRW_GRID_SIDE;
    mrw_cells cells = {.width = (uint8_t)((tile.width + cell_side - 1) / cell_side),
                       .height = (uint8_t)((tile.height + cell_side - 1) / cell_side)};
    uint32_t most = MRW_MIN(device->backend->limits.texture_layers, MAX_LAYERS);
    for (uint32_t layer = 0; layer < most; layer++) {
        if (layer == pages->layer_count && !add_layers(pages, device, most, error))
            return false;
        if (mrw_page_grid_find(&pages->grids[layer], &cells)) {
            mrw_page_grid_mark(&pages->grids[layer], cells, true);
            *slot = (mrw_skin_slot){
                .bytes = tile.width * tile.height * 4, .layer = (uint16_t)layer, .cells = cells};
            break;
        }
    }
    return true;
}

static bool place_alone(mrw_skin_pages *pages, mrw_device *device, mrw_image tile,
                        mrw_skin_slot *slot, mrw_error *error)
{
    uint32_t largest = device->backend->limits.texture_size;
    if (tile.width > largest || tile.height > largest)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "it needs %ux%u texels with its borders, and this GL allows %u a side",
                        tile.width, tile.height, largest);
    mrw_texture_layout layout = array_layout(pages, tile.width, tile.height, 1);
    mrw_gpu_name texture = mrw_device_create_texture(device, &layout, error);
    if (!texture)
        return false;
    *slot = (mrw_skin_slot){.own_texture = texture, .bytes = (uint32_t)layout_bytes(&layout)};
    pages->bytes += slot->bytes;
    return true;
}

static bool upload(mrw_skin_pages *pages, mrw_device *device, const mrw_skin_tile *tile,
                   mrw_skin_slot *slot, mrw_error *error)
{
    uint32_t cell_side = pages->side / MRW_GRID_SIDE;
    mrw_texture_region region = {slot->cells.x * cell_side, slot->cells.y * cell_side, slot->layer,
                                 tile->texels.width, tile->texels.height};
    float width = (float)(slot->own_texture ? region.width : pages->side);
    float height = (float)(slot->own_texture ? region.height : pages->side);
    slot->rectangle[0] = (float)(region.x + 1) / width;
    slot->rectangle[1] = (float)(region.y + 1) / height;
    slot->rectangle[2] = (float)tile->skin_width / width;
    slot->rectangle[3] = (float)tile->skin_height / height;
    slot->mipmapped = tile->last_level > 0;
    mrw_gpu_name texture = slot->own_texture ? slot->own_texture : pages->texture;
    return mrw_device_write_texture(device, texture, region, tile->texels.rgba, error);
}

uint32_t mrw_skin_pages_side(const mrw_skin_pages *pages, const mrw_device *device)
{
    uint32_t largest_cell = device->backend->limits.texture_size / MRW_GRID_SIDE;
    return MRW_MIN(pages->roomy ? 16u : 8u, largest_cell) * MRW_GRID_SIDE;
}

bool mrw_skin_pages_add_tile(mrw_skin_pages *pages, mrw_device *device, const mrw_skin_tile *tile,
                             mrw_skin_slot *slot, mrw_error *error)
{
    *slot = (mrw_skin_slot){0};
    if (!mrw_device_check_current(device, error))
        return false;
    pages->side = mrw_skin_pages_side(pages, device);
    bool added = place_on_page(pages, device, tile->texels, slot, error) &&
                 (slot->bytes || place_alone(pages, device, tile->texels, slot, error)) &&
                 upload(pages, device, tile, slot, error);
    if (!added)
        mrw_skin_pages_remove(pages, device, slot);
    return added;
}

bool mrw_skin_pages_add(mrw_skin_pages *pages, mrw_device *device, mrw_image image, bool mipmapped,
                        mrw_skin_slot *slot, mrw_error *error)
{
    mrw_skin_tile tile;
    if (!mrw_skin_tile_create(&tile, image.width, image.height, mipmapped, &device->allocator,
                              error))
        return false;
    mrw_skin_tile_fill(&tile, image, pages->mipmap_filter);
    bool added = mrw_skin_pages_add_tile(pages, device, &tile, slot, error);
    mrw_release(&device->allocator, tile.texels.rgba);
    return added;
}

void mrw_skin_pages_remove(mrw_skin_pages *pages, mrw_device *device, mrw_skin_slot *slot)
{
    if (slot->own_texture) {
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &slot->own_texture);
        pages->bytes -= slot->bytes;
    } else if (slot->bytes) {
        mrw_page_grid_mark(&pages->grids[slot->layer], slot->cells, false);
    }
    *slot = (mrw_skin_slot){0};
}

void mrw_skin_pages_release(mrw_skin_pages *pages, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &pages->texture);
    mrw_release(&device->allocator, pages->grids);
    *pages = (mrw_skin_pages){
        .filter = pages->filter, .mipmap_filter = pages->mipmap_filter, .roomy = pages->roomy};
}
