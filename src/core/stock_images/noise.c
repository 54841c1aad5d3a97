#include "core/base/memory.h"
#include "core/stock_images/canvas.h"

#include <string.h>

/* Where a texel lies in a lattice: its cell, and the weights of the values and slopes at the cell's
 * two ends. */
typedef struct place {
    int16_t cell;
    int16_t values[2], slopes[2];
} place;

/* One row of the lattice, already interpolated across. That leaves four products a texel, with
 * weights that hold for a whole row of texels, which compilers vectorize. */
typedef struct lattice_row {
    int16_t values[MRW_SIDE], slopes[MRW_SIDE];
} lattice_row;

static place locate(int32_t texel, int32_t cells)
{
    int32_t position = mrw_wrap(texel) * cells * (MRW_UNIT / MRW_SIDE);
    int32_t t = position % MRW_UNIT, end_weight = mrw_ease(t), start_weight = MRW_UNIT - end_weight;
    return (place){(int16_t)(position / MRW_UNIT),
                   {(int16_t)start_weight, (int16_t)end_weight},
                   {(int16_t)(start_weight * t / MRW_UNIT),
                    (int16_t)(end_weight * (t - MRW_UNIT) / MRW_UNIT)}};
}

static void make_row(mrw_canvas *canvas, const place *columns, int32_t cells, int32_t height,
                     lattice_row *row)
{
    struct {
        int16_t value, across, down;
    } knots[MRW_SIDE + 1];
    for (int32_t i = 0; i < cells; i++) {
        /* With values as well as slopes, the noise is not zero at every knot, which would show. */
        knots[i].value = (int16_t)mrw_random(canvas, -height / 2, height / 2);
        knots[i].across = (int16_t)mrw_random(canvas, -height, height);
        knots[i].down = (int16_t)mrw_random(canvas, -height, height);
    }
    knots[cells] = knots[0];
    for (int32_t x = 0; x < MRW_SIDE; x++) {
        const place *at = &columns[x];
        int32_t value = 0, slope = 0;
        for (int end = 0; end < 2; end++) {
            value += knots[at->cell + end].value * at->values[end] +
                     knots[at->cell + end].across * at->slopes[end];
            slope += knots[at->cell + end].down * at->values[end];
        }
        row->values[x] = (int16_t)(value / MRW_UNIT);
        row->slopes[x] = (int16_t)(slope / MRW_UNIT);
    }
}

static void add_between(int16_t *restrict texels, const lattice_row *restrict above,
                        const lattice_row *restrict below, place at)
{
    for (int32_t x = 0; x < MRW_SIDE; x++) {
        int32_t sum = above->values[x] * at.values[0] + above->slopes[x] * at.slopes[0] +
                      below->values[x] * at.values[1] + below->slopes[x] * at.slopes[1];
        texels[x] = (int16_t)(texels[x] + (sum >> 12));
    }
}

static void add_octave(mrw_canvas *canvas, mrw_field *field, int32_t across, int32_t down,
                       int32_t height)
{
    int32_t left = mrw_random(canvas, 0, MRW_SIDE - 1);
    int32_t top = mrw_random(canvas, 0, MRW_SIDE - 1);
    place columns[MRW_SIDE];
    for (int32_t x = 0; x < MRW_SIDE; x++)
        columns[x] = locate(x + left, across);

    lattice_row first, rows[2];
    make_row(canvas, columns, across, height, &first);
    const lattice_row *above = NULL, *below = &first;
    for (int32_t y = 0, cell = -1; y < MRW_SIDE; y++) {
        place at = locate(y, down);
        if (at.cell != cell) {
            cell = at.cell;
            above = below;
            below = cell + 1 < down ? &rows[cell % 2] : &first;
            if (below != &first)
                make_row(canvas, columns, across, height, &rows[cell % 2]);
        }
        add_between(field->rows[mrw_wrap(y + top)], above, below, at);
    }
}

void mrw_add_noise(mrw_canvas *canvas, mrw_field *field, mrw_noise noise)
{
    for (int32_t octave = 0; octave < noise.octaves; octave++) {
        add_octave(canvas, field, noise.across, noise.down, noise.height);
        /* Not quite double, so that the lattices do not line up. */
        noise.across = MRW_MIN(noise.across * 2 + 1, MRW_SIDE);
        noise.down = MRW_MIN(noise.down * 2 + 1, MRW_SIDE);
        noise.height = noise.height * noise.roughness / 100;
    }
}

void mrw_add_grain(mrw_canvas *canvas, mrw_field *field, int32_t height)
{
    for (int32_t y = 0; y < MRW_SIDE; y++) {
        for (int32_t x = 0; x < MRW_SIDE; x++) {
            canvas->random = canvas->random * 747796405u + 2891336453u;
            int32_t step = (int32_t)(canvas->random >> 16) - 32768;
            field->rows[y][x] = (int16_t)(field->rows[y][x] + (step * height >> 15));
        }
    }
}

/* Bilinear, at a position in sixteenths of a texel. */
static int32_t sample(const mrw_field *field, int32_t x, int32_t y)
{
    const int16_t *above = field->rows[mrw_wrap(y >> 4)];
    const int16_t *below = field->rows[mrw_wrap((y >> 4) + 1)];
    int32_t left = mrw_wrap(x >> 4), right = mrw_wrap(left + 1), s = x & 15, t = y & 15;
    return ((above[left] * (16 - s) + above[right] * s) * (16 - t) +
            (below[left] * (16 - s) + below[right] * s) * t) >>
           8;
}

void mrw_warp(mrw_canvas *canvas, int32_t cells, int32_t reach)
{
    mrw_field *spare = &canvas->spare;
    mrw_add_noise(canvas, spare, (mrw_noise){cells, cells, 3, reach * 16, 50});
    /* Rows half a side apart lend each other their second offset, and are then free for results. */
    for (int32_t y = 0; y < MRW_SIDE / 2; y++) {
        int16_t *upper = spare->rows[y], *lower = spare->rows[y + MRW_SIDE / 2];
        for (int32_t x = 0; x < MRW_SIDE; x++) {
            int32_t a = upper[x], b = lower[x];
            upper[x] = (int16_t)sample(&canvas->image, x * 16 + a, y * 16 + b);
            lower[x] = (int16_t)sample(&canvas->image, x * 16 + b, (y + MRW_SIDE / 2) * 16 + a);
        }
    }
    canvas->image = *spare;
    memset(spare, 0, sizeof *spare);
}
