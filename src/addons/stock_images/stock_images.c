/* The stock images: masks, surfaces and matcaps that a document may name though no game has
 * their files. */
#include "addons/stock_images/stock_images.h"

#include "addons/stock_images/painting.h"
#include "core/base/base.h"

#include <stdlib.h>

/* What the repeating stock images are made with. Everything wraps at the edges, so it tiles. */

#define HEIGHT_LEVELS 4096

/* A height for each texel. Only their order counts in the end: see equalize_and_color. */
typedef struct height_map {
    int16_t rows[SIDE][SIDE];
} height_map;

/* The working memory of one repeating image. */
typedef struct tile_buffer {
    height_map image, spare; /* both start at zero; marks are dug in the spare */
    uint32_t random;
    uint32_t levels[HEIGHT_LEVELS];
} tile_buffer;

/* Gradient noise. Each further octave has about twice the cells. */
typedef struct noise_desc {
    int32_t across, down; /* cells in the first octave */
    int32_t octaves;
    int32_t height;    /* which the first octave stays within, up and down */
    int32_t roughness; /* each octave's height, in percent of the one before */
} noise_desc;

/* What marks are multiplied by when they are added to the image. */
typedef enum relief {
    SUNK = 1,
    RAISED = -1
} relief;

/* Many marks at random places. Each pair is a range, in texels or in the field's heights. */
typedef struct pits_desc {
    int32_t count;
    int32_t radius[2]; /* in sixteenths; small ones are the more common */
    int32_t depth[2];
    relief relief;
} pits_desc;

/* The same for scratches. */
typedef struct scratches_desc {
    int32_t count;
    int32_t length[2];
    int32_t radius[2]; /* in sixteenths */
    int32_t depth[2];
    relief relief;
} scratches_desc;

/* How scratches run. */
typedef struct course_desc {
    int32_t heading_x, heading_y; /* up to 100 */
    int32_t spread;               /* how far each of the two may stray */
    int32_t bend;                 /* the most, in percent of the length */
    int32_t wobble;
    int32_t companions; /* the most that run beside each, as when grit is dragged along */
} course_desc;

/* An image that repeats. Its heights are made in the order of these members, each of which may be
 * left out. */
typedef struct tile_recipe {
    const char *path;
    const stop *ramp; /* the colours of the heights, from lowest to highest */
    scratches_desc scratches;
    course_desc course;
    pits_desc pits;
    void (*figure)(tile_buffer *tile);
    struct {
        int32_t cells, reach;
    } warp;
    noise_desc noise[3];
    int32_t grain; /* the highest step */
} tile_recipe;

/* A curved groove that tapers at both ends. Lengths are in sixteenths of a texel. */
typedef struct stroke_desc {
    int32_t x, y;
    int32_t heading_x, heading_y; /* of any length but zero */
    int32_t length, radius;
    int32_t bend;   /* how far its end strays to the side */
    int32_t wobble; /* how unsteady the hand is; 0 to about 100 */
    int32_t depth;
} stroke_desc;

static int32_t wrap(int32_t coordinate)
{
    return (int32_t)((uint32_t)coordinate % MRW_STOCK_IMAGE_SIDE);
}

/* From `low` to `high`, both included. Call it once a statement: C leaves the order of arguments
 * and initializers to the compiler. */
static int32_t random_between(tile_buffer *tile, int32_t low, int32_t high)
{
    tile->random = tile->random * 747796405u + 2891336453u;
    uint32_t bits = (tile->random ^ tile->random >> 15) * 0x2C1B3C6Du;
    return low + (int32_t)((uint64_t)bits * (uint32_t)(high - low + 1) >> 32);
}

/* Adds the marks in the spare field to the image, and clears it. */
static void merge_spare(tile_buffer *tile, relief sign)
{
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++)
            tile->image.rows[y][x] =
                (int16_t)(tile->image.rows[y][x] + tile->spare.rows[y][x] * sign);
    }
    memset(&tile->spare, 0, sizeof tile->spare);
}

static uint32_t level_of(int16_t height)
{
    return (uint32_t)(height - INT16_MIN) / (65536 / HEIGHT_LEVELS);
}

/* Colours each texel by its rank among all the image's heights. So the ramp alone decides the
 * histogram, and a straight one gives a mask of which any threshold cuts off just that share. */
static void equalize_and_color(tile_buffer *tile, const stop *ramp, uint8_t *rgba)
{
    uint32_t *levels = tile->levels;
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++)
            levels[level_of(tile->image.rows[y][x])]++;
    }
    /* Each level's count gives way to its colour. */
    uint32_t below = 0;
    for (uint32_t i = 0; i < HEIGHT_LEVELS; i++) {
        uint32_t rank = below + levels[i] / 2;
        below += levels[i];
        uint8_t color[4] = {0, 0, 0, 255};
        sample_ramp(ramp, (int32_t)(rank * 255 / (SIDE * SIDE / 256)), color);
        memcpy(&levels[i], color, 4);
    }
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++, rgba += 4)
            memcpy(rgba, &levels[level_of(tile->image.rows[y][x])], 4);
    }
}

/* Where a texel lies in a lattice: its cell, and the weights of the values and slopes at the cell's
 * two ends. */
typedef struct place {
    int16_t cell;
    int16_t values[2], slopes[2];
} place;

/* One row of the lattice, already interpolated across. That leaves four products a texel, with
 * weights that hold for a whole row of texels, which compilers vectorize. */
typedef struct lattice_row {
    int16_t values[SIDE], slopes[SIDE];
} lattice_row;

static place locate(int32_t texel, int32_t cells)
{
    int32_t position = wrap(texel) * cells * (UNIT / SIDE);
    int32_t t = position % UNIT, end_weight = ease(t), start_weight = UNIT - end_weight;
    return (place){(int16_t)(position / UNIT),
                   {(int16_t)start_weight, (int16_t)end_weight},
                   {(int16_t)(start_weight * t / UNIT), (int16_t)(end_weight * (t - UNIT) / UNIT)}};
}

static void make_row(tile_buffer *tile, const place *columns, int32_t cells, int32_t height,
                     lattice_row *row)
{
    struct {
        int16_t value, across, down;
    } knots[SIDE + 1];
    for (int32_t i = 0; i < cells; i++) {
        /* With values as well as slopes, the noise is not zero at every knot, which would show. */
        knots[i].value = (int16_t)random_between(tile, -height / 2, height / 2);
        knots[i].across = (int16_t)random_between(tile, -height, height);
        knots[i].down = (int16_t)random_between(tile, -height, height);
    }
    knots[cells] = knots[0];
    for (int32_t x = 0; x < SIDE; x++) {
        const place *at = &columns[x];
        int32_t value = 0, slope = 0;
        for (int end = 0; end < 2; end++) {
            value += knots[at->cell + end].value * at->values[end] +
                     knots[at->cell + end].across * at->slopes[end];
            slope += knots[at->cell + end].down * at->values[end];
        }
        row->values[x] = (int16_t)(value / UNIT);
        row->slopes[x] = (int16_t)(slope / UNIT);
    }
}

static void add_between(int16_t *restrict texels, const lattice_row *restrict above,
                        const lattice_row *restrict below, place at)
{
    for (int32_t x = 0; x < SIDE; x++) {
        int32_t sum = above->values[x] * at.values[0] + above->slopes[x] * at.slopes[0] +
                      below->values[x] * at.values[1] + below->slopes[x] * at.slopes[1];
        texels[x] = (int16_t)(texels[x] + (sum >> 12));
    }
}

static void add_octave(tile_buffer *tile, height_map *field, int32_t across, int32_t down,
                       int32_t height)
{
    int32_t left = random_between(tile, 0, SIDE - 1);
    int32_t top = random_between(tile, 0, SIDE - 1);
    place columns[SIDE];
    for (int32_t x = 0; x < SIDE; x++)
        columns[x] = locate(x + left, across);

    lattice_row first, rows[2];
    make_row(tile, columns, across, height, &first);
    const lattice_row *above = NULL, *below = &first;
    for (int32_t y = 0, cell = -1; y < SIDE; y++) {
        place at = locate(y, down);
        if (at.cell != cell) {
            cell = at.cell;
            above = below;
            below = cell + 1 < down ? &rows[cell % 2] : &first;
            if (below != &first)
                make_row(tile, columns, across, height, &rows[cell % 2]);
        }
        add_between(field->rows[wrap(y + top)], above, below, at);
    }
}

static void add_noise(tile_buffer *tile, height_map *field, noise_desc noise)
{
    for (int32_t octave = 0; octave < noise.octaves; octave++) {
        add_octave(tile, field, noise.across, noise.down, noise.height);
        /* Not quite double, so that the lattices do not line up. */
        noise.across = MRW_MIN(noise.across * 2 + 1, SIDE);
        noise.down = MRW_MIN(noise.down * 2 + 1, SIDE);
        noise.height = noise.height * noise.roughness / 100;
    }
}

/* Gives each texel a random step of up to `height`. */
static void add_grain(tile_buffer *tile, int32_t height)
{
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            tile->random = tile->random * 747796405u + 2891336453u;
            int32_t step = (int32_t)(tile->random >> 16) - 32768;
            tile->image.rows[y][x] = (int16_t)(tile->image.rows[y][x] + (step * height >> 15));
        }
    }
}

/* Bilinear, at a position in sixteenths of a texel. */
static int32_t sample(const height_map *field, int32_t x, int32_t y)
{
    const int16_t *above = field->rows[wrap(y >> 4)];
    const int16_t *below = field->rows[wrap((y >> 4) + 1)];
    int32_t left = wrap(x >> 4), right = wrap(left + 1), s = x & 15, t = y & 15;
    return ((above[left] * (16 - s) + above[right] * s) * (16 - t) +
            (below[left] * (16 - s) + below[right] * s) * t) >>
           8;
}

/* Pushes the image's texels about by up to `reach`, along noise of so many cells. */
static void warp(tile_buffer *tile, int32_t cells, int32_t reach)
{
    height_map *spare = &tile->spare;
    add_noise(tile, spare, (noise_desc){cells, cells, 3, reach * 16, 50});
    /* Rows half a side apart lend each other their second offset, and are then free for results. */
    for (int32_t y = 0; y < SIDE / 2; y++) {
        int16_t *upper = spare->rows[y], *lower = spare->rows[y + SIDE / 2];
        for (int32_t x = 0; x < SIDE; x++) {
            int32_t a = upper[x], b = lower[x];
            upper[x] = (int16_t)sample(&tile->image, x * 16 + a, y * 16 + b);
            lower[x] = (int16_t)sample(&tile->image, x * 16 + b, (y + SIDE / 2) * 16 + a);
        }
    }
    tile->image = *spare;
    memset(spare, 0, sizeof *spare);
}

static void lower(int16_t *texel, int32_t depth)
{
    *texel = (int16_t)(*texel < -depth ? *texel : -depth);
}

/* These two lower the field to their own shape, where it is not lower already. */
static void dig_pit(height_map *field, int32_t x, int32_t y, int32_t radius, int32_t depth)
{
    int32_t steepness = depth * 4096 / (radius * radius / 16 + 1);
    for (int32_t row = (y - radius + 15) >> 4; row * 16 < y + radius; row++) {
        int16_t *texels = field->rows[wrap(row)];
        int32_t room = radius * radius - (row * 16 - y) * (row * 16 - y), half = root(room);
        for (int32_t column = (x - half + 15) >> 4; column * 16 < x + half; column++) {
            int32_t away = column * 16 - x;
            lower(&texels[wrap(column)], ((room - away * away) >> 4) * steepness >> 12);
        }
    }
}

/* One cut across a stroke: a V round `middle`, in the row or column `line`. */
static void dig_across(height_map *field, bool steep, int32_t line, int32_t middle, int32_t radius,
                       int32_t depth)
{
    int32_t steepness = depth / radius;
    for (int32_t i = (middle - radius + 15) >> 4; i * 16 < middle + radius; i++)
        lower(&field->rows[wrap(steep ? line : i)][wrap(steep ? i : line)],
              (radius - abs(i * 16 - middle)) * steepness);
}

static void dig_stroke(tile_buffer *tile, const stroke_desc *stroke)
{
    /* It goes a texel at a time along the axis that it runs closer to. */
    bool steep = abs(stroke->heading_y) > abs(stroke->heading_x);
    int32_t along = steep ? stroke->heading_y : stroke->heading_x;
    int32_t aside = steep ? stroke->heading_x : stroke->heading_y;
    int32_t norm = root(along * along + aside * aside);
    int32_t steps = stroke->length * abs(along) / norm / 16 + 1;
    int32_t radius = stroke->radius * norm / abs(along);

    /* In 65536ths of a texel. */
    int32_t middle = (steep ? stroke->x : stroke->y) * 4096;
    int32_t slope = aside * 65536 / abs(along), turn = stroke->bend * 8192 / (steps * steps);
    int32_t line = (steep ? stroke->y : stroke->x) / 16, pressure = 224, sway = 0;
    int32_t direction = along > 0 ? 1 : -1;
    for (int32_t step = 0; step < steps; step++, line += direction) {
        /* It bites quickly and trails off slowly. */
        int32_t t = (2 * step + 1) * 128 / steps;
        int32_t taper = limit(t < 32 ? 64 + t * 6 : (256 - t) * 2, 0, 256);
        int32_t tremor = random_between(tile, -16, 16);
        pressure = limit(pressure + tremor, 150, 256);
        sway += random_between(tile, -64, 64) * stroke->wobble - sway / 8;
        slope += turn;
        middle += slope + sway;
        dig_across(&tile->spare, steep, line, middle >> 12, 16 + radius * taper / 256,
                   stroke->depth * (taper * pressure >> 8) >> 8);
    }
}

static int32_t anywhere(tile_buffer *tile)
{
    return random_between(tile, 0, SIDE * 16 - 1);
}

/* Within a range, and mostly near its start. */
static int32_t mostly_small(tile_buffer *tile, const int32_t range[2])
{
    int32_t share = random_between(tile, 0, 256);
    return range[0] + (range[1] - range[0]) * (share * share * share >> 16) / 256;
}

static void scatter_pits(tile_buffer *tile, const pits_desc *pits)
{
    for (int32_t i = 0; i < pits->count; i++) {
        int32_t x = anywhere(tile);
        int32_t y = anywhere(tile);
        int32_t radius = mostly_small(tile, pits->radius);
        dig_pit(&tile->spare, x, y, radius, random_between(tile, pits->depth[0], pits->depth[1]));
    }
    merge_spare(tile, pits->relief);
}

static stroke_desc pick_stroke(tile_buffer *tile, const scratches_desc *from,
                               const course_desc *course)
{
    stroke_desc stroke = {.wobble = course->wobble};
    stroke.x = anywhere(tile);
    stroke.y = anywhere(tile);
    while (stroke.heading_x * stroke.heading_x + stroke.heading_y * stroke.heading_y < 400) {
        stroke.heading_x =
            course->heading_x + random_between(tile, -course->spread, course->spread);
        stroke.heading_y =
            course->heading_y + random_between(tile, -course->spread, course->spread);
    }
    stroke.length = mostly_small(tile, from->length) * 16;
    stroke.radius = mostly_small(tile, from->radius);
    stroke.bend = stroke.length * random_between(tile, -course->bend, course->bend) / 100;
    stroke.depth = random_between(tile, from->depth[0], from->depth[1]);
    return stroke;
}

static void scatter_scratches(tile_buffer *tile, const scratches_desc *scratches,
                              const course_desc *course)
{
    for (int32_t i = 0; i < scratches->count; i++) {
        stroke_desc stroke = pick_stroke(tile, scratches, course);
        for (int32_t left = random_between(tile, 0, course->companions); left >= 0; left--) {
            dig_stroke(tile, &stroke);
            stroke.x += random_between(tile, -110, 110);
            stroke.y += random_between(tile, -110, 110);
            stroke.length = stroke.length * 7 / 8;
            stroke.bend = stroke.bend * 49 / 64;
            stroke.radius = stroke.radius * 3 / 4;
            stroke.depth = stroke.depth * 7 / 8;
        }
    }
    merge_spare(tile, scratches->relief);
}

static void draw_tile(tile_buffer *tile, const tile_recipe *recipe, uint8_t *rgba)
{
    tile->random = mrw_hash_ignoring_case(recipe->path);
    if (recipe->scratches.count)
        scatter_scratches(tile, &recipe->scratches, &recipe->course);
    if (recipe->pits.count)
        scatter_pits(tile, &recipe->pits);
    if (recipe->figure)
        recipe->figure(tile);
    if (recipe->warp.cells)
        warp(tile, recipe->warp.cells, recipe->warp.reach);
    for (size_t i = 0; i < MRW_COUNT_OF(recipe->noise); i++)
        add_noise(tile, &tile->image, recipe->noise[i]);
    if (recipe->grain)
        add_grain(tile, recipe->grain);
    equalize_and_color(tile, recipe->ramp, rgba);
}

/* The recipes, and the figures that some of them have. */

/* One seed in each square of a grid: dissolving opens a bubble at each, until only walls remain. */
static void cellular(tile_buffer *tile)
{
    const int32_t cells = 12, pitch = SIDE * 16 / cells;
    for (int32_t i = 0; i < cells * cells; i++) {
        int32_t x = i % cells * pitch + i / cells % 2 * pitch / 2;
        x += random_between(tile, 0, pitch * 3 / 4);
        int32_t y = i / cells * pitch + random_between(tile, 0, pitch * 3 / 4);
        dig_pit(&tile->image, x, y, pitch * 9 / 8, random_between(tile, 29000, 31000));
    }
}

/* An oval of ridges round a centre of their own. */
static void press_thumb(tile_buffer *tile)
{
    const int32_t reach = 60, ridge = 70;
    int32_t x = random_between(tile, 0, SIDE - 1);
    int32_t y = random_between(tile, 0, SIDE - 1);
    int32_t cosine = random_between(tile, -256, 256), sine = root(65536 - cosine * cosine);
    int32_t pressure = random_between(tile, 60, 200);
    for (int32_t down = -reach; down <= reach; down++) {
        for (int32_t across = -reach; across <= reach; across++) {
            int32_t u = (across * cosine + down * sine) / 16;
            int32_t v = (down * cosine - across * sine) / 11;
            int32_t inside = (reach * reach * 256 - u * u - v * v) / (reach * reach * 4);
            if (inside <= 0)
                continue;
            int32_t phase = root((u - 200) * (u - 200) + v * v) % ridge;
            int32_t crest = 30 + abs(2 * phase - ridge);
            int16_t *texel = &tile->image.rows[wrap(y + down)][wrap(x + across)];
            *texel = (int16_t)MRW_MIN(*texel, -inside * pressure * crest / 100);
        }
    }
}

static void fingerprints(tile_buffer *tile)
{
    for (int i = 0; i < 20; i++)
        press_thumb(tile);
}

/* A plate with a shine of its own, a seam on two sides and a rivet in each corner. */
static void lay_panel(tile_buffer *tile, int32_t left, int32_t top, int32_t width, int32_t height)
{
    int32_t level = random_between(tile, 0, 9000);
    for (int32_t y = 0; y < height; y++) {
        int16_t *row = tile->image.rows[wrap(top + y)];
        for (int32_t x = 0; x < width; x++)
            row[wrap(left + x)] = (int16_t)(x < 3 || y < 3 ? -16000 : level - y * 12);
    }
    for (int32_t corner = 0; corner < 4; corner++)
        dig_pit(&tile->spare, (left + (corner % 2 ? width - 9 : 11)) * 16,
                (top + (corner / 2 ? height - 9 : 11)) * 16, 50, 14000);
}

static void panels(tile_buffer *tile)
{
    static const int32_t heights[] = {128, 80, 112, 64, 128};
    for (int32_t course = 0, top = 40; course < 5; top += heights[course++]) {
        int32_t start = random_between(tile, 1, 14) * 32 + 16;
        for (int32_t used = 0, width; used < SIDE; used += width) {
            width = random_between(tile, 3, 7) * 32;
            if (SIDE - used - width < 64)
                width = SIDE - used;
            lay_panel(tile, start + used, top, width, heights[course]);
        }
    }
    merge_spare(tile, SUNK);
}

/* An amount covers that share of the image. */
static const stop even[] = {{0, {0, 0, 0}}, {255, {255, 255, 255}}};

/* An amount covers about its square, so that single marks stay apart for longer. */
static const stop sparse[] = {
    {0, {0, 0, 0}},        {4, {32, 32, 32}},      {16, {64, 64, 64}},
    {64, {128, 128, 128}}, {144, {192, 192, 192}}, {255, {255, 255, 255}},
};

static const stop brushed_shine[] = {
    {0, {70, 70, 70}}, {30, {135, 135, 135}}, {225, {220, 220, 220}}, {255, {255, 255, 255}}};
static const stop panel_shine[] = {
    {0, {10, 10, 10}}, {12, {30, 30, 30}}, {14, {130, 130, 130}}, {255, {255, 255, 255}}};
static const stop patchy_shine[] = {
    {0, {25, 25, 25}}, {80, {75, 75, 75}}, {150, {205, 205, 205}}, {255, {255, 255, 255}}};
static const stop polished_shine[] = {
    {0, {165, 165, 165}}, {16, {222, 222, 222}}, {255, {255, 255, 255}}};
static const stop flake_shine[] = {
    {0, {45, 45, 45}}, {190, {100, 100, 100}}, {255, {255, 255, 255}}};

static const stop brass_colors[] = {{0, {156, 120, 56}},    {8, {176, 138, 64}},
                                    {50, {190, 152, 72}},   {205, {204, 168, 84}},
                                    {248, {215, 182, 100}}, {255, {238, 214, 144}}};
static const stop bare_colors[] = {
    {0, {104, 103, 102}}, {14, {140, 141, 143}}, {236, {172, 175, 180}}, {255, {212, 215, 220}}};
static const stop brushed_colors[] = {
    {0, {126, 129, 134}}, {24, {154, 157, 162}}, {230, {188, 191, 196}}, {255, {218, 221, 226}}};
static const stop plastic_colors[] = {
    {0, {15, 15, 16}}, {30, {23, 23, 25}}, {225, {33, 33, 36}}, {255, {46, 46, 50}}};
static const stop dark_colors[] = {
    {0, {33, 33, 38}}, {16, {46, 49, 56}}, {238, {63, 68, 78}}, {255, {100, 106, 116}}};

static const tile_recipe tile_recipes[] = {
    /* Thresholds for wear and dissolving, in which dark goes first. */

    /* Paint that flakes off in patches with ragged shores. */
    {"materials/masks/wear/blotches.png", even, .pits = {170, {200, 800}, {5000, 15000}, SUNK},
     .warp = {13, 22}, .noise = {{11, 11, 5, 4600, 70}}},
    /* Handling: scuffs all over, and no patch that draws the eye. */
    {"materials/masks/wear/even.png", even,
     .scratches = {900, {6, 40}, {4, 24}, {1500, 7000}, SUNK},
     .course = {.spread = 100, .bend = 15}, .noise = {{17, 17, 4, 4200, 105}}, .grain = 900},
    {"materials/masks/wear/pitting.png", even, .pits = {2600, {36, 190}, {4000, 14000}, SUNK},
     .warp = {37, 4}, .noise = {{5, 5, 2, 4200, 70}, {90, 90, 1, 1800, 0}}},
    {"materials/masks/wear/speckle.png", even, .pits = {15000, {18, 56}, {2000, 14000}, SUNK},
     .noise = {{9, 9, 2, 2600, 80}, {120, 120, 1, 2400, 0}}},
    /* Rubbing along one line, as in a holster. */
    {"materials/masks/wear/streaks.png", even,
     .noise = {{2, 22, 5, 6500, 85}, {4, 4, 2, 3600, 60}, {110, 110, 1, 1100, 0}}},

    {"materials/masks/noise/cellular.png", even, .figure = cellular},
    {"materials/masks/noise/coarse.png", even, .noise = {{6, 6, 5, 12000, 48}}},
    {"materials/masks/noise/fine.png", even, .noise = {{40, 40, 3, 12000, 55}}},
    {"materials/masks/noise/grain.png", even, .noise = {{170, 170, 1, 12000, 0}}, .grain = 7000},
    {"materials/masks/noise/medium.png", even, .noise = {{15, 15, 4, 12000, 50}}},

    /* What lies between the scratches wears last, and the noise gives it an order of its own. */
    {"materials/masks/scratches/coarse_aligned.png", sparse,
     .scratches = {260, {30, 300}, {10, 44}, {3000, 24000}, SUNK},
     .course = {.heading_x = 100, .spread = 5, .bend = 2, .wobble = 14, .companions = 3},
     .noise = {{5, 5, 2, 1300, 70}, {12, 70, 2, 1200, 90}}},
    {"materials/masks/scratches/coarse_random.png", sparse,
     .scratches = {260, {30, 300}, {10, 44}, {3000, 24000}, SUNK},
     .course = {.spread = 100, .bend = 16, .wobble = 14, .companions = 3},
     .noise = {{5, 5, 2, 1300, 70}, {70, 70, 2, 1200, 90}}},
    {"materials/masks/scratches/fine_aligned.png", sparse,
     .scratches = {1300, {16, 150}, {2, 8}, {3000, 24000}, SUNK},
     .course = {.heading_x = 100, .spread = 5, .bend = 2, .wobble = 4, .companions = 1},
     .noise = {{5, 5, 2, 1300, 70}, {12, 70, 2, 1200, 90}}},
    {"materials/masks/scratches/fine_random.png", sparse,
     .scratches = {1300, {16, 150}, {2, 8}, {3000, 24000}, SUNK},
     .course = {.spread = 100, .bend = 16, .wobble = 4, .companions = 1},
     .noise = {{5, 5, 2, 1300, 70}, {70, 70, 2, 1200, 90}}},

    /* Each stroke is drawn upwards, from the drop to the thin end of its trail. */
    {"materials/masks/dirt/drips.png", sparse,
     .scratches = {150, {70, 330}, {30, 110}, {5000, 18000}, SUNK},
     .course = {.heading_y = -100, .wobble = 36, .companions = 1},
     .noise = {{14, 2, 4, 3000, 70}, {80, 80, 1, 800, 0}}},
    {"materials/masks/dirt/grime.png", sparse, .pits = {2500, {16, 70}, {1000, 6000}, SUNK},
     .noise = {{8, 8, 6, 6000, 84}}, .grain = 1100},
    /* Fingerprints among broad, greasy wipes. */
    {"materials/masks/dirt/smudges.png", sparse,
     .scratches = {26, {110, 220}, {380, 620}, {2500, 7000}, SUNK},
     .course = {.spread = 100, .bend = 25}, .figure = fingerprints, .warp = {9, 9},
     .noise = {{7, 7, 4, 1900, 65}}},

    /* Bare materials, and how much they shine. */

    {"materials/masks/reflect/brushed.png", brushed_shine,
     .noise = {{3, 230, 3, 7000, 85}, {2, 11, 2, 3000, 80}}, .grain = 1000},
    {"materials/masks/reflect/panels.png", panel_shine, .figure = panels,
     .noise = {{6, 200, 1, 900, 0}}},
    {"materials/masks/reflect/patchy.png", patchy_shine, .noise = {{8, 8, 5, 11000, 58}}},
    {"materials/masks/reflect/polished.png", polished_shine,
     .scratches = {260, {14, 160}, {2, 8}, {2250, 9000}, SUNK},
     .course = {.spread = 100, .bend = 20, .companions = 1}, .noise = {{6, 6, 3, 1200, 70}},
     .grain = 700},
    /* The flakes in metallic paint. */
    {"materials/masks/reflect/speckle.png", flake_shine,
     .pits = {14000, {16, 36}, {2000, 16000}, RAISED}, .grain = 2500},

    /* Tarnish, with the marks of a polishing cloth through it. */
    {"materials/surfaces/brass.png", brass_colors,
     .scratches = {240, {14, 160}, {2, 8}, {1250, 5000}, RAISED},
     .course = {.spread = 100, .bend = 20, .companions = 1},
     .noise = {{7, 7, 5, 2600, 80}, {9, 330, 1, 1700, 0}}, .grain = 900},
    {"materials/surfaces/metal_bare.png", bare_colors,
     .scratches = {420, {14, 160}, {2, 8}, {2000, 8000}, RAISED},
     .course = {.spread = 100, .bend = 20, .companions = 1},
     .pits = {500, {14, 44}, {2000, 9000}, SUNK}, .noise = {{8, 8, 5, 2800, 85}}, .grain = 1700},
    {"materials/surfaces/metal_brushed.png", brushed_colors,
     .noise = {{3, 230, 3, 7000, 85}, {2, 11, 2, 3000, 80}}, .grain = 1000},
    /* The stipple of a moulded grip. */
    {"materials/surfaces/plastic_black.png", plastic_colors,
     .noise = {{150, 150, 1, 9000, 0}, {5, 5, 2, 1800, 60}}, .grain = 2500},
    {"materials/surfaces/steel_dark.png", dark_colors,
     .scratches = {420, {14, 160}, {2, 8}, {2000, 8000}, RAISED},
     .course = {.spread = 100, .bend = 20, .companions = 1},
     .pits = {500, {14, 44}, {2000, 9000}, SUNK}, .noise = {{8, 8, 5, 2800, 85}}, .grain = 1700},
};

#define TILE_COUNT ((uint32_t)MRW_COUNT_OF(tile_recipes))
#define IMAGE_COUNT (TILE_COUNT + MRW_MATCAP_COUNT)

const char *mrw_stock_image_path(uint32_t index)
{
    if (index >= IMAGE_COUNT)
        return NULL;
    return index < TILE_COUNT ? tile_recipes[index].path
                              : mrw_stock_image_matcap_path(index - TILE_COUNT);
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
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "there is no stock image %u; the last is %u",
                        index, IMAGE_COUNT - 1);
    if (!rgba)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "pass room for MRW_STOCK_IMAGE_BYTES, not NULL");
    if (index >= TILE_COUNT) {
        mrw_stock_image_draw_matcap(index - TILE_COUNT, rgba);
        return true;
    }

    mrw_allocator memory = allocator ? *allocator : (mrw_allocator){0};
    if (!mrw_allocator_resolve(&memory, error))
        return false;
    tile_buffer *tile = mrw_allocate_zeroed(&memory, 1, sizeof *tile, error);
    if (!tile)
        return false;
    draw_tile(tile, &tile_recipes[index], rgba);
    mrw_release(&memory, tile);
    return true;
}

bool mrw_stock_image_stand_in(const char *path, const mrw_allocator *allocator, mrw_image *image,
                              mrw_error *error)
{
    int32_t index = mrw_stock_image_find(path);
    if (index < 0) {
        mrw_guess guess = {.wrong = path};
        for (uint32_t i = 0; i < IMAGE_COUNT; i++)
            mrw_guess_consider(&guess, mrw_stock_image_path(i));
        return guess.best && MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the game has no such file%s",
                                      mrw_guess_advice(&guess));
    }
    uint8_t *rgba = mrw_allocate(allocator, MRW_STOCK_IMAGE_BYTES, 1, error);
    if (!rgba || !mrw_stock_image_generate((uint32_t)index, rgba, allocator, error)) {
        mrw_release(allocator, rgba);
        return false;
    }
    *image = (mrw_image){rgba, MRW_STOCK_IMAGE_SIDE, MRW_STOCK_IMAGE_SIDE};
    return true;
}
