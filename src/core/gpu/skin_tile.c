#include "core/gpu/skin_tile.h"

#include "core/base/memory.h"

#include <string.h>

typedef struct texel_sum {
    uint64_t color[3], color_weight;
    uint64_t alpha;
} texel_sum;

static void add_texel(texel_sum *sum, const uint8_t *texel, uint32_t weight,
                      mrw_mipmap_filter filter)
{
    uint64_t alpha = (uint64_t)texel[3] * weight;
    uint64_t color_weight = filter == MRW_MIPMAP_BY_ALPHA ? alpha : weight;
    for (int channel = 0; channel < 3; channel++)
        sum->color[channel] += texel[channel] * color_weight;
    sum->color_weight += color_weight;
    sum->alpha += alpha;
}

static texel_sum sum_neighbors(mrw_image image, uint32_t x, uint32_t y)
{
    texel_sum sum = {0};
    for (uint32_t row = y ? y - 1 : 0; row < MRW_MIN(y + 2, image.height); row++) {
        for (uint32_t column = x ? x - 1 : 0; column < MRW_MIN(x + 2, image.width); column++)
            add_texel(&sum, mrw_image_texel(image, column, row), 1, MRW_MIPMAP_BY_ALPHA);
    }
    return sum;
}

void mrw_image_bleed(mrw_image image)
{
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++) {
            uint8_t *texel = mrw_image_texel(image, x, y);
            if (texel[3] != 0)
                continue;
            texel_sum sum = sum_neighbors(image, x, y);
            for (int channel = 0; channel < 3; channel++)
                texel[channel] = (uint8_t)(sum.alpha ? sum.color[channel] / sum.alpha : 0);
        }
    }
}

static uint32_t level_size(uint32_t size, uint32_t level)
{
    return MRW_MAX(size >> level, 1);
}

/* The texels of a row or column that one texel of the next level covers. Where the size is odd it
 * takes parts of three, or else each level would drift further from the last. */
typedef struct footprint {
    uint32_t first, count;
    uint32_t weights[3]; /* they add up to the size */
} footprint;

static footprint find_footprint(uint32_t size, uint32_t index)
{
    uint32_t half = size / 2;
    if (size == 1)
        return (footprint){0, 1, {1}};
    if (size % 2 == 0)
        return (footprint){index * 2, 2, {half, half}};
    return (footprint){index * 2, 3, {half - index, half, index + 1}};
}

static texel_sum sum_footprint(mrw_image image, footprint across, footprint down,
                               mrw_mipmap_filter filter)
{
    texel_sum sum = {0};
    for (uint32_t y = 0; y < down.count; y++) {
        for (uint32_t x = 0; x < across.count; x++)
            add_texel(&sum, mrw_image_texel(image, across.first + x, down.first + y),
                      across.weights[x] * down.weights[y], filter);
    }
    return sum;
}

/* No texel is overwritten while a later one still needs it. */
mrw_image mrw_image_halve(mrw_image image, mrw_mipmap_filter filter)
{
    mrw_image half = {image.rgba, level_size(image.width, 1), level_size(image.height, 1)};
    uint64_t weight = (uint64_t)image.width * image.height;
    for (uint32_t y = 0; y < half.height; y++) {
        for (uint32_t x = 0; x < half.width; x++) {
            texel_sum sum = sum_footprint(image, find_footprint(image.width, x),
                                          find_footprint(image.height, y), filter);
            uint8_t *texel = mrw_image_texel(half, x, y);
            for (int channel = 0; channel < 3; channel++)
                texel[channel] = (uint8_t)((sum.color[channel] + sum.color_weight / 2) /
                                           MRW_MAX(sum.color_weight, 1));
            texel[3] = (uint8_t)((sum.alpha + weight / 2) / weight);
        }
    }
    if (filter == MRW_MIPMAP_BY_ALPHA)
        mrw_image_bleed(half);
    return half;
}

static void copy_with_border(mrw_image tile, uint32_t left, uint32_t top, mrw_image image)
{
    for (uint32_t y = 0; y < image.height + 2; y++) {
        const uint8_t *from = mrw_image_texel(image, 0, (y + image.height - 1) % image.height);
        uint8_t *to = mrw_image_texel(tile, left, top + y);
        size_t row_size = (size_t)image.width * 4;
        memcpy(to, from + row_size - 4, 4);
        memcpy(to + 4, from, row_size);
        memcpy(to + 4 + row_size, from, 4);
    }
}

/* Leaves a row more than the borders need, so that the shader can find a level without a loop. */
static uint32_t level_top(uint32_t height, uint32_t level)
{
    return height - (height >> (level - 1)) + 3 * (level - 1);
}

bool mrw_skin_tile_create(mrw_skin_tile *tile, uint32_t width, uint32_t height, bool mipmapped,
                          const mrw_allocator *allocator, mrw_error *error)
{
    *tile = (mrw_skin_tile){{NULL, width + 2, height + 2}, width, height, 0};
    while (mipmapped && MRW_MAX(width, height) >> (tile->last_level + 1))
        tile->last_level++;

    mrw_image *texels = &tile->texels;
    if (tile->last_level > 0) {
        texels->width += level_size(width, 1) + 2;
        texels->height = MRW_MAX(texels->height, level_top(height, tile->last_level) + 3);
    }
    texels->rgba = mrw_allocate_zeroed(allocator, (size_t)texels->width * texels->height, 4, error);
    return texels->rgba != NULL;
}

void mrw_skin_tile_set_level(mrw_skin_tile *tile, uint32_t level, uint8_t *rgba)
{
    mrw_image image = {.width = level_size(tile->skin_width, level),
                       .height = level_size(tile->skin_height, level)};
    image.rgba = rgba;
    if (level == 0)
        copy_with_border(tile->texels, 0, 0, image);
    else
        copy_with_border(tile->texels, tile->skin_width + 2, level_top(tile->skin_height, level),
                         image);
}

void mrw_skin_tile_fill(mrw_skin_tile *tile, mrw_image image, mrw_mipmap_filter filter)
{
    mrw_skin_tile_set_level(tile, 0, image.rgba);
    for (uint32_t level = 1; level <= tile->last_level; level++) {
        image = mrw_image_halve(image, filter);
        mrw_skin_tile_set_level(tile, level, image.rgba);
    }
}
