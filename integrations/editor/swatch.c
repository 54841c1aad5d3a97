/* Small square pictures of skins and images, for lists and buttons. */
#include "editor.h"

#include <marrow/authoring.h>

#include <stb_image.h>

#define SWATCH_SIDE 64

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

static void show_shrunk(void *image, const uint8_t *rgba, size_t width, size_t height)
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
    GdkPaintable *picture = new_picture(swatch, SWATCH_SIDE, GDK_MEMORY_R8G8B8A8);
    gtk_image_set_from_paintable(image, picture);
    g_object_unref(picture);
}

void show_skin_swatch(void *image, const workspace *space, uint32_t texture)
{
    gtk_image_set_from_icon_name(image, "image-missing-symbolic");
    const mrw_texture_info *info = mrw_model_get_texture(space->renderer, space->model, texture);
    uint8_t *rgba = info ? g_malloc_n((size_t)info->width * info->height, 4) : NULL;
    if (info && mrw_model_decode_texture(space->renderer, space->model, texture,
                                         (mrw_team_colors){0}, rgba, NULL))
        show_shrunk(image, rgba, info->width, info->height);
    g_free(rgba);
}

static void show_file(void *image, const stbi_uc *data, int size)
{
    int width, height, channels;
    if (!stbi_info_from_memory(data, size, &width, &height, &channels) || width < 1 || height < 1 ||
        (int64_t)width * height > MOST_PIXELS)
        return;
    stbi_uc *rgba = stbi_load_from_memory(data, size, &width, &height, &channels, 4);
    if (rgba)
        show_shrunk(image, rgba, (size_t)width, (size_t)height);
    stbi_image_free(rgba);
}

void show_image_swatch(void *image, const workspace *space, const char *path)
{
    gtk_image_set_from_icon_name(image, path ? "dialog-warning-symbolic" : NULL);
    if (!path)
        return;
    uint64_t size;
    void *bytes = game_folder_read_image(space->folder, path, MOST_BYTES, &size);
    int32_t stock = mrw_stock_image_find(path);
    if (bytes) {
        show_file(image, bytes, (int)size);
    } else if (stock >= 0) {
        bytes = g_malloc(MRW_STOCK_IMAGE_BYTES);
        if (mrw_stock_image_generate((uint32_t)stock, bytes, NULL, NULL))
            show_shrunk(image, bytes, MRW_STOCK_IMAGE_SIDE, MRW_STOCK_IMAGE_SIDE);
    }
    g_free(bytes);
}
