/* The stock matcaps: pictures of a sphere in a photographer's studio. */
#include "addons/stock_images/painting.h"
#include "addons/stock_images/stock_images.h"

#include <assert.h>

#define MAX_STOPS 8

/* A rectangular lamp, placed by the direction in which the sphere reflects it. All is in percent:
 * right and up from -100 to 100, then half its size. */
typedef struct softbox {
    int32_t x, y, half_width, half_height;
    uint8_t rgb[3];
} softbox;

#define SOFTBOX_COUNT 3

/* One studio. */
typedef struct matcap_recipe {
    const char *path;
    stop surroundings[MAX_STOPS]; /* from the floor to the ceiling */
    softbox lamps[SOFTBOX_COUNT];
    int32_t blur; /* of the lamps' edges */
    int32_t rim;  /* the light that is added where the surface turns away, up to 255 */
} matcap_recipe;

static const matcap_recipe recipes[MRW_MATCAP_COUNT] = {
    {"materials/matcaps/chrome.png",
     {{0, {150, 140, 128}},
      {60, {74, 66, 60}},
      {104, {14, 13, 15}},
      {110, {236, 240, 244}},
      {160, {150, 174, 206}},
      {255, {66, 92, 140}}},
     {{42, 62, 26, 14, {255, 255, 255}},
      {-72, 20, 7, 44, {230, 236, 245}},
      {20, -74, 40, 6, {110, 100, 90}}},
     4,
     70},
    {"materials/matcaps/chrome_soft.png",
     {{0, {128, 122, 116}},
      {50, {78, 76, 76}},
      {84, {62, 62, 68}},
      {112, {120, 124, 132}},
      {144, {196, 203, 214}},
      {176, {190, 200, 216}},
      {255, {120, 138, 168}}},
     {{42, 58, 28, 20, {240, 240, 240}},
      {-72, 14, 12, 44, {170, 176, 186}},
      {20, -74, 40, 10, {70, 66, 60}}},
     26,
     60},
    {"materials/matcaps/gunmetal.png",
     {{0, {26, 26, 30}}, {90, {14, 15, 20}}, {150, {48, 55, 68}}, {255, {78, 90, 112}}},
     {{36, 52, 34, 16, {160, 172, 192}},
      {-74, 0, 9, 50, {70, 84, 112}},
      {10, -72, 44, 8, {40, 36, 34}}},
     24,
     56},
    {"materials/matcaps/lacquer.png",
     {{0, {8, 8, 8}}, {116, {2, 2, 3}}, {132, {16, 17, 20}}, {255, {38, 41, 48}}},
     {{50, 48, 13, 20, {255, 255, 255}},
      {19, 48, 13, 20, {235, 238, 244}},
      {-78, 6, 4, 42, {140, 148, 164}}},
     3,
     96},
    {"materials/matcaps/metal_sharp.png",
     {{0, {70, 70, 72}},
      {80, {22, 22, 24}},
      {118, {44, 45, 48}},
      {140, {124, 126, 130}},
      {200, {72, 74, 78}},
      {255, {120, 122, 126}}},
     {{22, 56, 52, 11, {255, 255, 255}},
      {-62, 0, 8, 56, {215, 218, 222}},
      {68, -22, 5, 36, {160, 160, 160}}},
     7,
     60},
    {"materials/matcaps/metal_soft.png",
     {{0, {52, 51, 50}}, {70, {44, 44, 46}}, {170, {108, 110, 114}}, {255, {140, 142, 147}}},
     {{34, 46, 36, 32, {215, 215, 215}},
      {-76, 0, 18, 50, {90, 93, 100}},
      {10, -80, 50, 16, {44, 42, 40}}},
     52,
     36},
};

#define STEPS 1024

/* The studio, by each coordinate of a direction. */
typedef struct studio {
    uint8_t surroundings[STEPS][3];
    uint8_t across[STEPS][SOFTBOX_COUNT], up[STEPS][SOFTBOX_COUNT];
} studio;

/* From 0 to UNIT, as `inside` goes from one blur before an edge to one past it. */
static int32_t soft_edge(int32_t inside, int32_t blur)
{
    int32_t share = (inside + blur * STEPS) * (UNIT / STEPS) / (2 * blur);
    return ease(limit(share, 0, UNIT));
}

static uint8_t lamp_profile(int32_t step, int32_t middle, int32_t half_size, int32_t blur)
{
    int32_t away = (2 * step + 1 - STEPS) * 100 - middle * STEPS;
    int32_t share = soft_edge(half_size * STEPS + away, blur) *
                    soft_edge(half_size * STEPS - away, blur) / UNIT;
    return (uint8_t)(share * 255 / UNIT);
}

static void build_studio(const matcap_recipe *recipe, studio *room)
{
    for (int32_t step = 0; step < STEPS; step++) {
        sample_ramp(recipe->surroundings, step * 255 * 256 / STEPS, room->surroundings[step]);
        for (int i = 0; i < SOFTBOX_COUNT; i++) {
            const softbox *lamp = &recipe->lamps[i];
            room->across[step][i] = lamp_profile(step, lamp->x, lamp->half_width, recipe->blur);
            room->up[step][i] = lamp_profile(step, lamp->y, lamp->half_height, recipe->blur);
        }
    }
}

/* Light adds up as on film, which never quite reaches white. */
static int32_t expose(int32_t level, int32_t light)
{
    return level + ((255 - level) * light >> 8);
}

static void shade(const matcap_recipe *recipe, const studio *room, int32_t x, int32_t y,
                  int32_t grazing, uint8_t *texel)
{
    int32_t column = (x + UNIT) * STEPS / (2 * UNIT + 1);
    int32_t row = (y + UNIT) * STEPS / (2 * UNIT + 1);
    int32_t color[3], rim = grazing * grazing * recipe->rim >> 16;
    for (int channel = 0; channel < 3; channel++)
        color[channel] = expose(room->surroundings[row][channel], rim);
    for (int i = 0; i < SOFTBOX_COUNT; i++) {
        int32_t share = room->across[column][i] * room->up[row][i] * (256 - grazing) >> 8;
        for (int channel = 0; share && channel < 3; channel++)
            color[channel] = expose(color[channel], recipe->lamps[i].rgb[channel] * share >> 16);
    }
    for (int channel = 0; channel < 3; channel++)
        texel[channel] = (uint8_t)color[channel];
    texel[3] = 255;
}

const char *mrw_stock_image_matcap_path(uint32_t index)
{
    assert(index < MRW_MATCAP_COUNT);
    return recipes[index].path;
}

void mrw_stock_image_draw_matcap(uint32_t index, uint8_t *rgba)
{
    assert(index < MRW_MATCAP_COUNT);
    const matcap_recipe *recipe = &recipes[index];
    studio room;
    build_studio(recipe, &room);
    for (int32_t row = 0; row < SIDE / 2; row++) {
        for (int32_t column = 0; column < SIDE / 2; column++) {
            int32_t x = (2 * column + 1) * (UNIT / SIDE);
            int32_t y = (2 * row + 1) * (UNIT / SIDE);
            /* Past the rim, the rim goes on, so that filtering brings in no other colour. */
            int32_t radius = root(x * x + y * y), within = limit(radius, 0, UNIT);
            /* Like a reflection, it turns fast in the middle. Unlike one, it never looks back. */
            int32_t turned = within * (2 * UNIT - within) / UNIT;
            x = x * turned / radius;
            y = y * turned / radius;
            int32_t grazing = ease(limit((within - UNIT * 2 / 3) * 3, 0, UNIT)) / 16;
            for (int32_t quarter = 0; quarter < 4; quarter++) {
                bool right = quarter % 2, up = quarter / 2;
                int32_t at = (SIDE / 2 + (up ? -1 - row : row)) * SIDE + SIDE / 2 +
                             (right ? column : -1 - column);
                shade(recipe, &room, right ? x : -x, up ? y : -y, grazing, rgba + at * 4);
            }
        }
    }
}
