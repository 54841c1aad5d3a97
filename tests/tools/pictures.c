#include "pictures.h"

#include <stb_image.h>

#include <stdlib.h>
#include <string.h>

static uint8_t *load(const char *path, survey *picture)
{
    *picture = (survey){0};
    uint8_t *pixels = stbi_load(path, &picture->width, &picture->height, &picture->channels, 4);
    if (!pixels)
        test_stop(path, __FILE__, __LINE__);
    return pixels;
}

survey survey_picture(const char *path)
{
    survey found;
    uint8_t *pixels = load(path, &found);
    memcpy(found.corner, pixels, 4);
    found.left = found.width;
    for (int i = 0; i < found.width * found.height; i++) {
        const uint8_t *pixel = pixels + i * 4;
        if (memcmp(pixel, found.corner, 4) == 0)
            continue;
        int x = i % found.width;
        found.bottom = i / found.width;
        found.top = found.covered++ ? found.top : found.bottom;
        found.left = x < found.left ? x : found.left;
        found.right = x > found.right ? x : found.right;
        found.translucent += pixel[3] > 0 && pixel[3] < 255;
        for (int channel = 0; channel < 3; channel++)
            found.mean[channel] += (pixel[channel] - found.mean[channel]) / found.covered;
    }
    stbi_image_free(pixels);
    return found;
}

bool is_framed(survey picture)
{
    return picture.covered > 0 && picture.left > 0 && picture.top > 0 &&
           picture.right < picture.width - 1 && picture.bottom < picture.height - 1;
}

double percent_agreeing(const char *first, const char *second, mrw_rgb background, int tolerance)
{
    survey size, other_size;
    uint8_t *pixels = load(first, &size), *other_pixels = load(second, &other_size);
    REQUIRE(size.width == other_size.width && size.height == other_size.height);
    int counted = 0, agreeing = 0;
    for (int i = 0; i < size.width * size.height; i++) {
        const uint8_t *a = pixels + i * 4, *b = other_pixels + i * 4;
        if (memcmp(a, &background, 3) == 0 && memcmp(b, &background, 3) == 0)
            continue;
        counted++;
        agreeing += abs(a[0] - b[0]) <= tolerance && abs(a[1] - b[1]) <= tolerance &&
                    abs(a[2] - b[2]) <= tolerance;
    }
    stbi_image_free(pixels);
    stbi_image_free(other_pixels);
    REQUIRE(counted > 0);
    return 100.0 * agreeing / counted;
}

bool same_picture(const char *first, const char *second)
{
    survey picture = survey_picture(first);
    mrw_rgb background = {picture.corner[0], picture.corner[1], picture.corner[2]};
    return percent_agreeing(first, second, background, 0) == 100;
}
