/* Paints the corners' shades over a texture's triangles. */
#include "addons/authoring/unwrap.h"
#include "core/base/geometry.h"
#include "core/base/memory.h"

/* How far islands are grown, so that filtering never reaches the grey between them. */
#define MARGIN 8

/* A triangle that repeats the texture more often than this only paints over itself. */
#define MAX_TILES 6

#define SCRATCHES_PATH "materials/masks/scratches/fine_random.png"

typedef struct bake {
    uint32_t width, height;
    float *shades;
    uint8_t *rings; /* 0 for an empty pixel, 1 in a triangle, and one more for each step out */
} bake;

/* In pixels, from which half is taken, so that whole numbers are their centres. */
typedef struct triangle {
    double x[3], y[3], shades[3];
    double area; /* doubled, and signed */
    double left, right, top, bottom;
} triangle;

static void find_extent(const double values[3], uint32_t side, double *low, double *high)
{
    double middle = (values[0] + values[1] + values[2]) / 3, reach = side * (MAX_TILES / 2.0);
    *low = ceil(fmax(fmin(values[0], fmin(values[1], values[2])), middle - reach));
    *high = floor(fmin(fmax(values[0], fmax(values[1], values[2])), middle + reach));
}

static triangle place(const bake *work, const mrw_flat_corner corners[3])
{
    triangle t;
    for (int i = 0; i < 3; i++) {
        t.x[i] = (double)corners[i].u * work->width - 0.5;
        t.y[i] = (double)corners[i].v * work->height - 0.5;
        t.shades[i] = corners[i].shade;
    }
    t.area = (t.x[1] - t.x[0]) * (t.y[2] - t.y[0]) - (t.x[2] - t.x[0]) * (t.y[1] - t.y[0]);
    find_extent(t.x, work->width, &t.left, &t.right);
    find_extent(t.y, work->height, &t.top, &t.bottom);
    return t;
}

/* Along a row, each corner's weight is a straight line, and the triangle is where none
 * is negative. */
static void fill_row(bake *work, const triangle *t, int32_t y)
{
    const double tolerance = 1e-6;
    double left = t->left, right = t->right, shade = 0, gradient = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        double slope = (t->y[j] - t->y[k]) / t->area;
        double weight = (t->x[j] * (t->y[k] - y) - t->x[k] * (t->y[j] - y)) / t->area;
        if (slope > 0)
            left = fmax(left, ceil(-weight / slope - tolerance));
        else if (slope < 0)
            right = fmin(right, floor(-weight / slope + tolerance));
        shade += weight * t->shades[i];
        gradient += slope * t->shades[i];
    }
    if (left > right)
        return;
    uint32_t row = mrw_wrap_pixel(y, work->height) * work->width;
    for (int32_t x = (int32_t)left; x <= (int32_t)right; x++) {
        uint32_t pixel = row + mrw_wrap_pixel(x, work->width);
        work->shades[pixel] = mrw_clamp((float)(shade + gradient * x), 0, 1);
        work->rings[pixel] = 1;
    }
}

static bool fill_triangles(bake *work, const mrw_flat_corner *corners, uint32_t count,
                           mrw_error *error)
{
    const double cost_of_a_row = 8;
    double visits = 0;
    for (uint32_t i = 0; i < count; i += 3) {
        triangle t = place(work, corners + i);
        double rows = t.bottom - t.top + 1;
        visits += fmin(fabs(t.area) / 2, rows * (t.right - t.left + 1)) + rows * cost_of_a_row;
    }
    if (!mrw_check_pixel_visits(visits, error))
        return false;
    for (uint32_t i = 0; i < count; i += 3) {
        triangle t = place(work, corners + i);
        for (int32_t y = (int32_t)t.top; t.area != 0 && y <= (int32_t)t.bottom; y++)
            fill_row(work, &t, y);
    }
    return true;
}

/* Gives each empty pixel the mean of those round it that earlier rings hold. */
static void grow_row(bake *work, uint32_t y, uint8_t ring)
{
    uint32_t width = work->width, height = work->height;
    const uint32_t rows[3] = {(y + height - 1) % height * width, y * width,
                              (y + 1) % height * width};
    for (uint32_t x = 0; x < width; x++) {
        if (work->rings[rows[1] + x])
            continue;
        const uint32_t columns[3] = {x ? x - 1 : width - 1, x, x + 1 < width ? x + 1 : 0};
        float sum = 0, count = 0;
        for (int i = 0; i < 9; i++) {
            uint32_t pixel = rows[i / 3] + columns[i % 3];
            if (work->rings[pixel] && work->rings[pixel] < ring) {
                sum += work->shades[pixel];
                count++;
            }
        }
        if (count > 0) {
            work->shades[rows[1] + x] = sum / count;
            work->rings[rows[1] + x] = ring;
        }
    }
}

/* `marks` is NULL for none. They repeat pixel for pixel, so they are as fine at any size. */
static void develop(const bake *work, const uint8_t *marks, float scratches, uint8_t *rgba)
{
    const uint32_t side = MRW_STOCK_IMAGE_SIDE;
    for (uint32_t y = 0, pixel = 0; y < work->height; y++) {
        for (uint32_t x = 0; x < work->width; x++, pixel++) {
            float shade = work->rings[pixel] ? work->shades[pixel] : 0.5f;
            if (marks)
                shade *= 1 - scratches * (1 - (float)marks[(y % side * side + x % side) * 4] / 255);
            memset(rgba + pixel * 4, (int)lroundf(shade * 255), 3);
            rgba[pixel * 4 + 3] = 255;
        }
    }
}

static uint8_t *make_marks(const mrw_allocator *allocator, mrw_error *error)
{
    uint8_t *marks = mrw_allocate(allocator, MRW_STOCK_IMAGE_BYTES, 1, error);
    uint32_t index = (uint32_t)mrw_stock_image_find(SCRATCHES_PATH);
    if (marks && mrw_stock_image_generate(index, marks, allocator, error))
        return marks;
    mrw_release(allocator, marks);
    return NULL;
}

bool mrw_bake_edges(const mrw_unwrap *unwrap, const mrw_chart *chart, float scratches,
                    mrw_unwrap_image *image, mrw_error *error)
{
    const mrw_allocator *allocator = &unwrap->allocator;
    size_t pixels = (size_t)image->width * image->height;
    bake work = {image->width, image->height, mrw_allocate(allocator, pixels, sizeof(float), error),
                 mrw_allocate_zeroed(allocator, pixels, 1, error)};
    uint8_t *marks = scratches > 0 ? make_marks(allocator, error) : NULL;
    bool baked = work.shades && work.rings && (marks || scratches == 0) &&
                 fill_triangles(&work, unwrap->corners + chart->first, chart->count, error);
    if (baked) {
        for (uint8_t ring = 2; ring <= MARGIN + 1; ring++) {
            for (uint32_t y = 0; y < work.height; y++)
                grow_row(&work, y, ring);
        }
        develop(&work, marks, scratches, image->rgba);
    }
    mrw_release(allocator, work.shades);
    mrw_release(allocator, work.rings);
    mrw_release(allocator, marks);
    return baked;
}
