#include "comparison.h"

#include "game.h"

#include <buffer.h>

#include <stb_image.h>
#include <stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 4

typedef struct picture {
    int width, height;
    mrw_rgb *pixels;
} picture;

void script_comparison(const char *name)
{
    script("r_studio_shader 0");
    script("models hidden");
    script("shot %s_empty", name);
    script("models untextured");
    script("shot %s_covered", name);
    script("models shown");
    script("shot %s_off", name);
    script("r_studio_shader 1");
    script("r_studio_dump %s", name);
    script("shot %s_on", name);
}

static picture load(const char *name, const char *suffix)
{
    char path[256];
    snprintf(path, sizeof path, "%s%s.png", name, suffix);
    picture loaded;
    loaded.pixels = (mrw_rgb *)stbi_load(path, &loaded.width, &loaded.height, NULL, 3);
    if (!loaded.pixels)
        test_stop(path, __FILE__, __LINE__);
    return loaded;
}

static bool same_size(picture first, picture second)
{
    return first.width == second.width && first.height == second.height;
}

static bool differ(picture first, picture second, int index, int tolerance)
{
    const mrw_rgb a = first.pixels[index], b = second.pixels[index];
    return abs(a.r - b.r) > tolerance || abs(a.g - b.g) > tolerance || abs(a.b - b.b) > tolerance;
}

/* The GPU and the CPU round a vertex differently, so an outline may move by one pixel. */
static bool touches(picture models, picture empty, int index)
{
    const int x = index % empty.width, y = index / empty.width;
    for (int near_y = y - (y > 0); near_y <= y + (y + 1 < empty.height); near_y++)
        for (int near_x = x - (x > 0); near_x <= x + (x + 1 < empty.width); near_x++)
            if (differ(models, empty, near_y * empty.width + near_x, 0))
                return true;
    return false;
}

comparison compare_shots(const char *name)
{
    picture empty = load(name, "_empty"), off = load(name, "_off"), on = load(name, "_on");
    picture covered = load(name, "_covered");
    REQUIRE(same_size(off, empty) && same_size(on, empty) && same_size(covered, empty));
    mrw_rgb *marks = sample_allocate((size_t)on.width * (size_t)on.height, sizeof *marks);
    comparison result = {0};
    int agreeing = 0;
    for (int i = 0; i < on.width * on.height; i++) {
        if (!differ(off, empty, i, 0) && !differ(on, empty, i, 0))
            continue;
        const bool agrees = !differ(on, off, i, TOLERANCE);
        const bool outside = !touches(covered, empty, i) && !touches(off, empty, i);
        result.model_pixels++;
        result.changed_outside += outside;
        agreeing += agrees;
        marks[i] = outside ? (mrw_rgb){0, 255, 0} : (mrw_rgb){agrees ? 48 : 255, 48, 48};
    }
    result.percent_agreeing = result.model_pixels ? 100.0 * agreeing / result.model_pixels : 0;

    char path[256];
    snprintf(path, sizeof path, "%s_difference.png", name);
    stbi_write_force_png_filter = 0;
    REQUIRE(stbi_write_png(path, on.width, on.height, 3, marks, 0));
    free(marks);
    stbi_image_free(empty.pixels);
    stbi_image_free(covered.pixels);
    stbi_image_free(off.pixels);
    stbi_image_free(on.pixels);
    return result;
}

const char *read_dump(const char *name)
{
    char path[256];
    snprintf(path, sizeof path, GAME_FOLDER "/%s.txt", name);
    return engine_read_file(path);
}

bool pictures_agree(const char *name)
{
    const comparison result = compare_shots(name);
    const bool passes = result.model_pixels >= FEWEST_MODEL_PIXELS &&
                        result.percent_agreeing >= AGREEMENT && result.changed_outside == 0;
    printf("%-40s %7.3f%% of %6d pixels, %d changed outside%s\n", name, result.percent_agreeing,
           result.model_pixels, result.changed_outside, passes ? "" : "  FAILS");
    return passes;
}

bool comparison_passes(const char *name)
{
    const bool agree = pictures_agree(name);
    const char *dump = read_dump(name);
    const bool marrow_drew_all = strstr(dump, "-> shader") && !strstr(dump, "-> engine");
    if (!marrow_drew_all)
        printf("FAILS, as Marrow did not draw it all:\n%s", dump);
    return agree && marrow_drew_all;
}

change find_change(const char *first, const char *second)
{
    picture before = load(first, ""), after = load(second, "");
    REQUIRE(same_size(before, after));
    change found = {.left = after.width};
    for (int i = 0; i < after.width * after.height; i++) {
        if (!differ(before, after, i, 0))
            continue;
        const int x = i % after.width;
        found.count++;
        found.left = x < found.left ? x : found.left;
        found.right = x > found.right ? x : found.right;
        found.red += (after.pixels[i].r - found.red) / found.count;
        found.green += (after.pixels[i].g - found.green) / found.count;
        found.blue += (after.pixels[i].b - found.blue) / found.count;
    }
    stbi_image_free(before.pixels);
    stbi_image_free(after.pixels);
    return found;
}

int count_changed_pixels(const char *first, const char *second)
{
    return find_change(first, second).count;
}

const char *run_without_gl_error(void)
{
    const char *output = engine_run((engine_options){0});
    assert_int_equal(engine_gl_errors(output), 0);
    return output;
}
