#include "core/stock_images/recipes.h"

static void add_hairlines(mrw_canvas *canvas, int32_t count, int32_t depth)
{
    mrw_scatter_scratches(canvas, &canvas->spare,
                          (mrw_scratches){.count = count,
                                          .length = {14, 160},
                                          .radius = {2, 8},
                                          .depth = {depth / 4, depth},
                                          .spread = 100,
                                          .bend = 20,
                                          .companions = 1});
}

static void brushed(mrw_canvas *canvas)
{
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){3, 230, 3, 7000, 85});
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){2, 11, 2, 3000, 80});
    mrw_add_grain(canvas, &canvas->image, 1000);
}

/* A plate with a shine of its own, a seam on two sides and a rivet in each corner. */
static void lay_panel(mrw_canvas *canvas, int32_t left, int32_t top, int32_t width, int32_t height)
{
    int32_t level = mrw_random(canvas, 0, 9000);
    for (int32_t y = 0; y < height; y++) {
        int16_t *row = canvas->image.rows[mrw_wrap(top + y)];
        for (int32_t x = 0; x < width; x++)
            row[mrw_wrap(left + x)] = (int16_t)(x < 3 || y < 3 ? -16000 : level - y * 12);
    }
    for (int32_t corner = 0; corner < 4; corner++)
        mrw_dig_pit(&canvas->spare, (left + (corner % 2 ? width - 9 : 11)) * 16,
                    (top + (corner / 2 ? height - 9 : 11)) * 16, 50, 14000);
}

static void panels(mrw_canvas *canvas)
{
    static const int32_t heights[] = {128, 80, 112, 64, 128};
    for (int32_t course = 0, top = 40; course < 5; top += heights[course++]) {
        int32_t start = mrw_random(canvas, 1, 14) * 32 + 16;
        for (int32_t used = 0, width; used < MRW_SIDE; used += width) {
            width = mrw_random(canvas, 3, 7) * 32;
            if (MRW_SIDE - used - width < 64)
                width = MRW_SIDE - used;
            lay_panel(canvas, start + used, top, width, heights[course]);
        }
    }
    mrw_merge_spare(canvas, 100);
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){6, 200, 1, 900, 0});
}

static void patchy(mrw_canvas *canvas)
{
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){8, 8, 5, 11000, 58});
}

static void polished(mrw_canvas *canvas)
{
    add_hairlines(canvas, 260, 9000);
    mrw_merge_spare(canvas, 100);
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){6, 6, 3, 1200, 70});
    mrw_add_grain(canvas, &canvas->image, 700);
}

/* The flakes in metallic paint. */
static void flakes(mrw_canvas *canvas)
{
    mrw_scatter_pits(canvas, &canvas->spare, (mrw_pits){14000, {16, 36}, {2000, 16000}});
    mrw_merge_spare(canvas, -100);
    mrw_add_grain(canvas, &canvas->image, 2500);
}

/* Tarnish, with the marks of a polishing cloth through it. */
static void brass(mrw_canvas *canvas)
{
    add_hairlines(canvas, 240, 5000);
    mrw_merge_spare(canvas, -100);
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){7, 7, 5, 2600, 80});
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){9, 330, 1, 1700, 0});
    mrw_add_grain(canvas, &canvas->image, 900);
}

static void worked_metal(mrw_canvas *canvas)
{
    add_hairlines(canvas, 420, 8000);
    mrw_merge_spare(canvas, -100);
    mrw_scatter_pits(canvas, &canvas->spare, (mrw_pits){500, {14, 44}, {2000, 9000}});
    mrw_merge_spare(canvas, 100);
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){8, 8, 5, 2800, 85});
    mrw_add_grain(canvas, &canvas->image, 1700);
}

/* The stipple of a moulded grip. */
static void plastic(mrw_canvas *canvas)
{
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){150, 150, 1, 9000, 0});
    mrw_add_noise(canvas, &canvas->image, (mrw_noise){5, 5, 2, 1800, 60});
    mrw_add_grain(canvas, &canvas->image, 2500);
}

static const mrw_stop brushed_shine[] = {
    {0, {70, 70, 70}}, {30, {135, 135, 135}}, {225, {220, 220, 220}}, {255, {255, 255, 255}}};
static const mrw_stop panel_shine[] = {
    {0, {10, 10, 10}}, {12, {30, 30, 30}}, {14, {130, 130, 130}}, {255, {255, 255, 255}}};
static const mrw_stop patchy_shine[] = {
    {0, {25, 25, 25}}, {80, {75, 75, 75}}, {150, {205, 205, 205}}, {255, {255, 255, 255}}};
static const mrw_stop polished_shine[] = {
    {0, {165, 165, 165}}, {16, {222, 222, 222}}, {255, {255, 255, 255}}};
static const mrw_stop flake_shine[] = {
    {0, {45, 45, 45}}, {190, {100, 100, 100}}, {255, {255, 255, 255}}};

static const mrw_stop brass_colors[] = {{0, {156, 120, 56}},    {8, {176, 138, 64}},
                                        {50, {190, 152, 72}},   {205, {204, 168, 84}},
                                        {248, {215, 182, 100}}, {255, {238, 214, 144}}};
static const mrw_stop bare_colors[] = {
    {0, {104, 103, 102}}, {14, {140, 141, 143}}, {236, {172, 175, 180}}, {255, {212, 215, 220}}};
static const mrw_stop brushed_colors[] = {
    {0, {126, 129, 134}}, {24, {154, 157, 162}}, {230, {188, 191, 196}}, {255, {218, 221, 226}}};
static const mrw_stop plastic_colors[] = {
    {0, {15, 15, 16}}, {30, {23, 23, 25}}, {225, {33, 33, 36}}, {255, {46, 46, 50}}};
static const mrw_stop dark_colors[] = {
    {0, {33, 33, 38}}, {16, {46, 49, 56}}, {238, {63, 68, 78}}, {255, {100, 106, 116}}};

static const mrw_tile_recipe recipes[MRW_SURFACE_COUNT] = {
    {"materials/masks/reflect/brushed.png", brushed, brushed_shine},
    {"materials/masks/reflect/panels.png", panels, panel_shine},
    {"materials/masks/reflect/patchy.png", patchy, patchy_shine},
    {"materials/masks/reflect/polished.png", polished, polished_shine},
    {"materials/masks/reflect/speckle.png", flakes, flake_shine},
    {"materials/surfaces/brass.png", brass, brass_colors},
    {"materials/surfaces/metal_bare.png", worked_metal, bare_colors},
    {"materials/surfaces/metal_brushed.png", brushed, brushed_colors},
    {"materials/surfaces/plastic_black.png", plastic, plastic_colors},
    {"materials/surfaces/steel_dark.png", worked_metal, dark_colors},
};

const mrw_tile_recipe *mrw_surface_recipe(uint32_t index)
{
    return &recipes[index];
}
