#include "core/base/memory.h"
#include "core/stock_images/recipes.h"

#include <stdlib.h>

/* An amount covers that share of the image. */
static const mrw_stop even[] = {{0, {0, 0, 0}}, {255, {255, 255, 255}}};

/* An amount covers about its square, so that single marks stay apart for longer. */
static const mrw_stop sparse[] = {
    {0, {0, 0, 0}},        {4, {32, 32, 32}},      {16, {64, 64, 64}},
    {64, {128, 128, 128}}, {144, {192, 192, 192}}, {255, {255, 255, 255}},
};

static void add_clouds(mrw_canvas *canvas, int32_t cells, int32_t octaves, int32_t height,
                       int32_t roughness)
{
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){cells, cells, octaves, height, roughness});
}

/* Paint that flakes off in patches with ragged shores. */
static void blotches(mrw_canvas *canvas)
{
    mrw_scatter_pits(canvas, &canvas->image, (mrw_pits){170, {200, 800}, {5000, 15000}});
    mrw_warp(canvas, 13, 22);
    add_clouds(canvas, 11, 5, 4600, 70);
}

/* Handling: scuffs all over, and no patch that draws the eye. */
static void even_wear(mrw_canvas *canvas)
{
    mrw_scatter_scratches(canvas, &canvas->image,
                          (mrw_scratches){.count = 900,
                                          .length = {6, 40},
                                          .radius = {4, 24},
                                          .depth = {1500, 7000},
                                          .spread = 100,
                                          .bend = 15});
    add_clouds(canvas, 17, 4, 4200, 105);
    mrw_add_grain(canvas, &canvas->image, 900);
}

static void pitting(mrw_canvas *canvas)
{
    mrw_scatter_pits(canvas, &canvas->image, (mrw_pits){2600, {36, 190}, {4000, 14000}});
    mrw_warp(canvas, 37, 4);
    add_clouds(canvas, 5, 2, 4200, 70);
    add_clouds(canvas, 90, 1, 1800, 0);
}

static void speckle(mrw_canvas *canvas)
{
    mrw_scatter_pits(canvas, &canvas->image, (mrw_pits){15000, {18, 56}, {2000, 14000}});
    add_clouds(canvas, 9, 2, 2600, 80);
    add_clouds(canvas, 120, 1, 2400, 0);
}

/* Rubbing along one line, as in a holster. */
static void streaks(mrw_canvas *canvas)
{
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){2, 22, 5, 6500, 85});
    add_clouds(canvas, 4, 2, 3600, 60);
    add_clouds(canvas, 110, 1, 1100, 0);
}

/* One seed in each square of a grid: dissolving opens a bubble at each, until only walls remain. */
static void cellular(mrw_canvas *canvas)
{
    const int32_t cells = 12, pitch = MRW_SIDE * 16 / cells;
    for (int32_t i = 0; i < cells * cells; i++) {
        int32_t x = i % cells * pitch + i / cells % 2 * pitch / 2;
        x += mrw_random(canvas, 0, pitch * 3 / 4);
        int32_t y = i / cells * pitch + mrw_random(canvas, 0, pitch * 3 / 4);
        mrw_dig_pit(&canvas->image, x, y, pitch * 9 / 8, mrw_random(canvas, 29000, 31000));
    }
}

static void coarse_noise(mrw_canvas *canvas)
{
    add_clouds(canvas, 6, 5, 12000, 48);
}

static void medium_noise(mrw_canvas *canvas)
{
    add_clouds(canvas, 15, 4, 12000, 50);
}

static void fine_noise(mrw_canvas *canvas)
{
    add_clouds(canvas, 40, 3, 12000, 55);
}

static void grain(mrw_canvas *canvas)
{
    add_clouds(canvas, 170, 1, 12000, 0);
    mrw_add_grain(canvas, &canvas->image, 7000);
}

/* What lies between the scratches wears last, and needs an order of its own. */
static void scratch(mrw_canvas *canvas, mrw_scratches scratches, bool aligned)
{
    scratches.depth[0] = 3000;
    scratches.depth[1] = 24000;
    scratches.heading_x = aligned ? 100 : 0;
    scratches.spread = aligned ? 5 : 100;
    scratches.bend = aligned ? 2 : 16;
    mrw_scatter_scratches(canvas, &canvas->image, scratches);
    add_clouds(canvas, 5, 2, 1300, 70);
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){aligned ? 12 : 70, 70, 2, 1200, 90});
}

static const mrw_scratches gouges = {
    .count = 260, .length = {30, 300}, .radius = {10, 44}, .wobble = 14, .companions = 3};
static const mrw_scratches hairlines = {
    .count = 1300, .length = {16, 150}, .radius = {2, 8}, .wobble = 4, .companions = 1};

static void coarse_aligned(mrw_canvas *canvas)
{
    scratch(canvas, gouges, true);
}

static void coarse_random(mrw_canvas *canvas)
{
    scratch(canvas, gouges, false);
}

static void fine_aligned(mrw_canvas *canvas)
{
    scratch(canvas, hairlines, true);
}

static void fine_random(mrw_canvas *canvas)
{
    scratch(canvas, hairlines, false);
}

/* Each stroke is drawn upwards, from the drop to the thin end of its trail. */
static void drips(mrw_canvas *canvas)
{
    mrw_scatter_scratches(canvas, &canvas->image,
                          (mrw_scratches){.count = 150,
                                          .length = {70, 330},
                                          .radius = {30, 110},
                                          .depth = {5000, 18000},
                                          .heading_y = -100,
                                          .wobble = 36,
                                          .companions = 1});
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){14, 2, 4, 3000, 70});
    add_clouds(canvas, 80, 1, 800, 0);
}

static void grime(mrw_canvas *canvas)
{
    mrw_scatter_pits(canvas, &canvas->image, (mrw_pits){2500, {16, 70}, {1000, 6000}});
    add_clouds(canvas, 8, 6, 6000, 84);
    mrw_add_grain(canvas, &canvas->image, 1100);
}

/* An oval of ridges round a centre of their own. */
static void press_thumb(mrw_canvas *canvas)
{
    const int32_t reach = 60, ridge = 70;
    int32_t x = mrw_random(canvas, 0, MRW_SIDE - 1);
    int32_t y = mrw_random(canvas, 0, MRW_SIDE - 1);
    int32_t cosine = mrw_random(canvas, -256, 256), sine = mrw_root(65536 - cosine * cosine);
    int32_t pressure = mrw_random(canvas, 60, 200);
    for (int32_t down = -reach; down <= reach; down++) {
        for (int32_t across = -reach; across <= reach; across++) {
            int32_t u = (across * cosine + down * sine) / 16;
            int32_t v = (down * cosine - across * sine) / 11;
            int32_t inside = (reach * reach * 256 - u * u - v * v) / (reach * reach * 4);
            if (inside <= 0)
                continue;
            int32_t phase = mrw_root((u - 200) * (u - 200) + v * v) % ridge;
            int32_t crest = 30 + abs(2 * phase - ridge);
            int16_t *texel = &canvas->image.rows[mrw_wrap(y + down)][mrw_wrap(x + across)];
            *texel = (int16_t)MRW_MIN(*texel, -inside * pressure * crest / 100);
        }
    }
}

/* Fingerprints among broad, greasy wipes. */
static void smudges(mrw_canvas *canvas)
{
    mrw_scatter_scratches(canvas, &canvas->image,
                          (mrw_scratches){.count = 26,
                                          .length = {110, 220},
                                          .radius = {380, 620},
                                          .depth = {2500, 7000},
                                          .spread = 100,
                                          .bend = 25});
    for (int i = 0; i < 20; i++)
        press_thumb(canvas);
    mrw_warp(canvas, 9, 9);
    add_clouds(canvas, 7, 4, 1900, 65);
}

static const mrw_tile_recipe recipes[MRW_MASK_COUNT] = {
    {"materials/masks/wear/blotches.png", blotches, even},
    {"materials/masks/wear/even.png", even_wear, even},
    {"materials/masks/wear/pitting.png", pitting, even},
    {"materials/masks/wear/speckle.png", speckle, even},
    {"materials/masks/wear/streaks.png", streaks, even},
    {"materials/masks/noise/cellular.png", cellular, even},
    {"materials/masks/noise/coarse.png", coarse_noise, even},
    {"materials/masks/noise/fine.png", fine_noise, even},
    {"materials/masks/noise/grain.png", grain, even},
    {"materials/masks/noise/medium.png", medium_noise, even},
    {"materials/masks/scratches/coarse_aligned.png", coarse_aligned, sparse},
    {"materials/masks/scratches/coarse_random.png", coarse_random, sparse},
    {"materials/masks/scratches/fine_aligned.png", fine_aligned, sparse},
    {"materials/masks/scratches/fine_random.png", fine_random, sparse},
    {"materials/masks/dirt/drips.png", drips, sparse},
    {"materials/masks/dirt/grime.png", grime, sparse},
    {"materials/masks/dirt/smudges.png", smudges, sparse},
};

const mrw_tile_recipe *mrw_mask_recipe(uint32_t index)
{
    return &recipes[index];
}
