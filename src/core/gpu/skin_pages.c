#include "core/gpu/skin_pages.h"

#include "core/base/error.h"
#include "core/base/memory.h"

#include <assert.h>
#include <string.h>

/* What GL 3.3 promises. */
#define MAX_LAYERS 256u

/* The side of a cell, in texels. A large page has the area of four small ones. */
#define SMALL_CELL 8u
#define LARGE_CELL 16u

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

static uint32_t page_side(const mrw_device *device, uint32_t cell_side)
{
    return MRW_MIN(cell_side, device->backend->limits.texture_size / MRW_GRID_SIDE) * MRW_GRID_SIDE;
}

uint32_t mrw_skin_pages_side(const mrw_device *device)
{
    return page_side(device, LARGE_CELL);
}

static uint32_t most_layers(const mrw_device *device)
{
    return MRW_MIN(device->backend->limits.texture_layers, MAX_LAYERS);
}

/* A new array has no layers to copy. */
static bool set_layer_count(mrw_skin_pages *pages, mrw_device *device, mrw_page_array *array,
                            uint32_t count, mrw_error *error)
{
    mrw_texture_layout old = array_layout(pages, array->side, array->side, array->layer_count);
    mrw_texture_layout grown = array_layout(pages, array->side, array->side, count);
    if (!mrw_device_check_budget(device, layout_bytes(&grown) - layout_bytes(&old), error))
        return false;
    mrw_gpu_name texture = mrw_device_create_texture(device, &grown, error);
    mrw_page_grid *grids = texture ? mrw_reallocate(&device->allocator, array->grids, old.layers,
                                                    count, sizeof *grids, error)
                                   : NULL;
    if (!grids) {
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &texture);
        return false;
    }
    memset(grids + old.layers, 0, (count - old.layers) * sizeof *grids);
    if (array->texture)
        device->backend->commands->copy_texture(device->backend, array->texture, texture, &old);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &array->texture);
    *array = (mrw_page_array){texture, array->side, count, grids};
    pages->bytes += layout_bytes(&grown) - layout_bytes(&old);
    device->stored_bytes += layout_bytes(&grown) - layout_bytes(&old);
    return true;
}

/* Each array adds a share of all before it. A small share wastes little and takes no time to make.
 * GL 3.3 has few slots, and needs a larger one to keep hundreds of megabytes in one draw call. */
static bool add_array(mrw_skin_pages *pages, mrw_device *device, mrw_image tile, mrw_error *error)
{
    mrw_page_array *arrays = mrw_reserve(&device->allocator, pages->arrays, &pages->array_capacity,
                                         pages->array_count + 1, sizeof *arrays, error);
    if (!arrays)
        return false;
    pages->arrays = arrays;

    uint64_t texels = pages->bytes / 4 / (device->backend->limits.indirect_draws ? 32 : 4);
    uint32_t small = page_side(device, SMALL_CELL), large = page_side(device, LARGE_CELL);
    bool is_large = pages->single_array || MRW_MAX(tile.width, tile.height) > small ||
                    texels >= (uint64_t)large * large;
    mrw_page_array array = {.side = is_large ? large : small};
    uint64_t layers = (texels + array.side * array.side / 2) / array.side / array.side;
    if (!set_layer_count(pages, device, &array,
                         (uint32_t)MRW_MIN(MRW_MAX(layers, 1), most_layers(device)), error))
        return false;
    arrays[pages->array_count++] = array;
    pages->texture_count++;
    return true;
}

static bool find_room(mrw_skin_pages *pages, mrw_image tile, mrw_skin_slot *slot)
{
    for (uint32_t i = 0; i < pages->array_count; i++) {
        const mrw_page_array *array = &pages->arrays[i];
        if (MRW_MAX(tile.width, tile.height) > array->side)
            continue;
        uint32_t cell_side = array->side / MRW_GRID_SIDE;
        mrw_cells cells = {.width = (uint8_t)((tile.width + cell_side - 1) / cell_side),
                           .height = (uint8_t)((tile.height + cell_side - 1) / cell_side)};
        for (uint32_t layer = 0; layer < array->layer_count; layer++) {
            if (mrw_page_grid_take(&array->grids[layer], &cells)) {
                *slot = (mrw_skin_slot){.texture = array->texture,
                                        .bytes = tile.width * tile.height * 4,
                                        .array = (uint16_t)i,
                                        .layer = (uint8_t)layer,
                                        .cells = cells};
                return true;
            }
        }
    }
    return false;
}

static bool add_pages(mrw_skin_pages *pages, mrw_device *device, mrw_image tile, mrw_error *error)
{
    if (!pages->single_array || pages->array_count == 0)
        return add_array(pages, device, tile, error);
    uint32_t count = pages->arrays->layer_count;
    if (count == most_layers(device))
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the pages for material images are full");
    return set_layer_count(pages, device, pages->arrays,
                           MRW_MIN(count + 1 + count / 6, most_layers(device)), error);
}

static bool place_alone(mrw_skin_pages *pages, mrw_device *device, mrw_image tile,
                        mrw_skin_slot *slot, mrw_error *error)
{
    assert(!pages->single_array);
    uint32_t largest = device->backend->limits.texture_size;
    if (tile.width > largest || tile.height > largest)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "it needs %ux%u texels with its borders, and this GL allows %u a side",
                        tile.width, tile.height, largest);
    mrw_texture_layout layout = array_layout(pages, tile.width, tile.height, 1);
    if (!mrw_device_check_budget(device, layout_bytes(&layout), error))
        return false;
    mrw_gpu_name texture = mrw_device_create_texture(device, &layout, error);
    if (!texture)
        return false;
    *slot = (mrw_skin_slot){
        .texture = texture, .bytes = (uint32_t)layout_bytes(&layout), .array = MRW_NO_ARRAY};
    pages->bytes += slot->bytes;
    device->stored_bytes += slot->bytes;
    pages->texture_count++;
    return true;
}

static bool place(mrw_skin_pages *pages, mrw_device *device, mrw_image tile, mrw_skin_slot *slot,
                  mrw_error *error)
{
    if (MRW_MAX(tile.width, tile.height) > mrw_skin_pages_side(device))
        return place_alone(pages, device, tile, slot, error);
    return find_room(pages, tile, slot) ||
           (add_pages(pages, device, tile, error) && find_room(pages, tile, slot));
}

static bool upload(mrw_skin_pages *pages, mrw_device *device, const mrw_skin_tile *tile,
                   mrw_skin_slot *slot, mrw_error *error)
{
    uint32_t side = slot->array == MRW_NO_ARRAY ? 0 : pages->arrays[slot->array].side;
    uint32_t cell_side = side / MRW_GRID_SIDE;
    mrw_texture_region region = {slot->cells.x * cell_side, slot->cells.y * cell_side, slot->layer,
                                 tile->texels.width, tile->texels.height};
    float width = (float)(side ? side : region.width),
          height = (float)(side ? side : region.height);
    slot->rectangle[0] = (float)(region.x + 1) / width;
    slot->rectangle[1] = (float)(region.y + 1) / height;
    slot->rectangle[2] = (float)tile->skin_width / width;
    slot->rectangle[3] = (float)tile->skin_height / height;
    slot->mipmapped = tile->last_level > 0;
    return mrw_device_write_texture(device, slot->texture, region, tile->texels.rgba, error);
}

bool mrw_skin_pages_add_tile(mrw_skin_pages *pages, mrw_device *device, const mrw_skin_tile *tile,
                             mrw_skin_slot *slot, mrw_error *error)
{
    *slot = (mrw_skin_slot){0};
    bool added = mrw_device_check_current(device, error) &&
                 place(pages, device, tile->texels, slot, error) &&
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
    if (slot->array == MRW_NO_ARRAY) {
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &slot->texture);
        pages->bytes -= slot->bytes;
        device->stored_bytes -= slot->bytes;
        pages->texture_count--;
    } else if (slot->bytes) {
        mrw_page_grid_free(&pages->arrays[slot->array].grids[slot->layer], slot->cells);
    }
    *slot = (mrw_skin_slot){0};
}

void mrw_skin_pages_release(mrw_skin_pages *pages, mrw_device *device)
{
    for (uint32_t i = 0; i < pages->array_count; i++) {
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &pages->arrays[i].texture);
        mrw_release(&device->allocator, pages->arrays[i].grids);
    }
    mrw_release(&device->allocator, pages->arrays);
    device->stored_bytes -= pages->bytes;
    *pages = (mrw_skin_pages){.filter = pages->filter,
                              .mipmap_filter = pages->mipmap_filter,
                              .single_array = pages->single_array};
}
