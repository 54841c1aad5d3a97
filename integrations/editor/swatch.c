#include "swatch.h"

#include <marrow/authoring.h>

#include <stb_image.h>

/* A material would refuse more. */
#define MOST_PIXELS (1 << 20)
#define MOST_BYTES (16u << 20)

/* The texels from `first` up to `end` that one pixel stands for: at least one. */
typedef struct span {
    size_t first, end;
} span;

static span span_of(size_t pixel, size_t size)
{
    size_t first = pixel * size / SWATCH_SIDE;
    return (span){first, MAX((pixel + 1) * size / SWATCH_SIDE, first + 1)};
}

static GBytes *shrink(const uint8_t *rgba, size_t width, size_t height)
{
    const size_t size = (size_t)SWATCH_SIDE * SWATCH_SIDE * 4;
    uint8_t *swatch = g_malloc(size);
    for (size_t i = 0; i < size; i++) {
        span across = span_of(i / 4 % SWATCH_SIDE, width);
        span down = span_of(i / 4 / SWATCH_SIDE, height);
        size_t sum = 0;
        for (size_t y = down.first; y < down.end; y++) {
            for (size_t x = across.first; x < across.end; x++)
                sum += rgba[(y * width + x) * 4 + i % 4];
        }
        swatch[i] = (uint8_t)(sum / ((across.end - across.first) * (down.end - down.first)));
    }
    return g_bytes_new_take(swatch, size);
}

GBytes *swatch_of_skin(const workspace *space, uint32_t texture)
{
    const mrw_texture_info *info = mrw_model_get_texture(space->renderer, space->model, texture);
    if (!info)
        return NULL;
    uint8_t *rgba = g_malloc_n((size_t)info->width * info->height, 4);
    bool decoded = mrw_model_decode_texture(space->renderer, space->model, texture,
                                            (mrw_team_colors){0}, rgba, NULL);
    GBytes *swatch = decoded ? shrink(rgba, info->width, info->height) : NULL;
    g_free(rgba);
    return swatch;
}

static GBytes *swatch_of_file(GBytes *file)
{
    gsize size;
    const stbi_uc *data = g_bytes_get_data(file, &size);
    int width, height, channels;
    if (!stbi_info_from_memory(data, (int)size, &width, &height, &channels) || width < 1 ||
        height < 1 || (int64_t)width * height > MOST_PIXELS)
        return NULL;
    stbi_uc *rgba = stbi_load_from_memory(data, (int)size, &width, &height, &channels, 4);
    GBytes *swatch = rgba ? shrink(rgba, (size_t)width, (size_t)height) : NULL;
    stbi_image_free(rgba);
    return swatch;
}

GBytes *swatch_of_image(const workspace *space, const char *path)
{
    GBytes *file = game_folder_read_image(space->folder, path, MOST_BYTES), *swatch = NULL;
    int32_t stock = mrw_stock_image_find(path);
    if (file) {
        swatch = swatch_of_file(file);
        g_bytes_unref(file);
    } else if (stock >= 0) {
        uint8_t *rgba = g_malloc(MRW_STOCK_IMAGE_BYTES);
        if (mrw_stock_image_generate((uint32_t)stock, rgba, NULL, NULL))
            swatch = shrink(rgba, MRW_STOCK_IMAGE_SIDE, MRW_STOCK_IMAGE_SIDE);
        g_free(rgba);
    }
    return swatch;
}
