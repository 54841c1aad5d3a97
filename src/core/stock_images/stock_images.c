#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/stock_images/recipes.h"

#define TILE_COUNT (MRW_MASK_COUNT + MRW_SURFACE_COUNT)
#define IMAGE_COUNT (TILE_COUNT + MRW_MATCAP_COUNT)

static const mrw_tile_recipe *tile_recipe(uint32_t index)
{
    return index < MRW_MASK_COUNT ? mrw_mask_recipe(index)
                                  : mrw_surface_recipe(index - MRW_MASK_COUNT);
}

const char *mrw_stock_image_path(uint32_t index)
{
    if (index >= IMAGE_COUNT)
        return NULL;
    return index < TILE_COUNT ? tile_recipe(index)->path
                              : mrw_matcap_recipe_at(index - TILE_COUNT)->path;
}

int32_t mrw_stock_image_find(const char *path)
{
    for (uint32_t i = 0; path && i < IMAGE_COUNT; i++) {
        if (mrw_equal_ignoring_case(path, mrw_stock_image_path(i)))
            return (int32_t)i;
    }
    return -1;
}

bool mrw_stock_image_generate(uint32_t index, uint8_t *rgba, const mrw_allocator *allocator,
                              mrw_error *error)
{
    if (index >= IMAGE_COUNT)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "there is no stock image %u; the last is %d",
                        index, IMAGE_COUNT - 1);
    if (!rgba)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "pass room for MRW_STOCK_IMAGE_BYTES, not NULL");
    if (index >= TILE_COUNT) {
        mrw_draw_matcap(mrw_matcap_recipe_at(index - TILE_COUNT), rgba);
        return true;
    }

    mrw_allocator memory = allocator ? *allocator : (mrw_allocator){0};
    if (!mrw_allocator_resolve(&memory, error))
        return false;
    mrw_canvas *canvas = mrw_allocate_zeroed(&memory, 1, sizeof *canvas, error);
    if (!canvas)
        return false;
    const mrw_tile_recipe *recipe = tile_recipe(index);
    canvas->random = mrw_hash_ignoring_case(recipe->path);
    recipe->shape(canvas);
    mrw_develop(canvas, recipe->ramp, rgba);
    mrw_release(&memory, canvas);
    return true;
}
