/* A model laid out on its textures, and the images that an artist draws from that: the UV
 * wireframe and the edge bake. */
#include "addons/stock_images/stock_images.h"
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/mesh_builder.h"
#include "core/renderer/addon.h"

#include <marrow/authoring.h>

#include <math.h>
#include <stdlib.h>

/* A corner of a triangle on its texture. */
typedef struct uv_corner {
    float u, v;  /* 1 is the whole texture */
    float shade; /* of the edge bake, from 0 to 1 */
} uv_corner;

/* One texture's share of the corners, three to a triangle. */
typedef struct uv_chart {
    uint32_t width, height;
    uint32_t first, count;
} uv_chart;

/* A model laid out on its textures. The host owns it, and it borrows nothing of the renderer's. */
struct mrw_unwrap {
    mrw_allocator allocator;
    mrw_arena arena; /* holds the three arrays */
    char *path;
    uv_chart *charts;
    uint32_t chart_count;
    uv_corner *corners;
};

/* A corner of a triangle in the rest pose. */
typedef struct posed_corner {
    mrw_vec3 position, normal;
} posed_corner;

/* Curvature: how convex a model is at each of its points, compared with its others. */

/* Corners that meet, but hang on different bones, come out of posing a rounding error apart. */
#define WELDS_PER_UNIT 1024.0f

/* Less than this is rounding too: every point of a cube is as convex as the next. */
#define LEAST_DEVIATION 1e-4

#define CONTRAST 0.35

/* A corner, snapped to a grid so that sorting brings together those that meet. */
typedef struct weld {
    float cell[3];
    uint32_t corner;
} weld;

static int compare_cells(const weld *a, const weld *b)
{
    for (int axis = 0; axis < 3; axis++) {
        if (a->cell[axis] != b->cell[axis])
            return a->cell[axis] < b->cell[axis] ? -1 : 1;
    }
    return 0;
}

static int compare_welds(const void *first, const void *second)
{
    const weld *a = first, *b = second;
    int order = compare_cells(a, b);
    return order ? order : (a->corner > b->corner) - (a->corner < b->corner);
}

/* The mean slope of the edges that leave a point. Where it is convex, they fall away. */
static float measure_curvature(const posed_corner *posed, const weld *first, const weld *end)
{
    vec3 normal = {0}, slopes = {0};
    uint32_t edge_count = 0;
    for (const weld *each = first; each < end; each++) {
        uint32_t corner = each->corner, triangle = corner - corner % 3;
        glm_vec3_add(normal, MRW_XYZ(posed[corner].normal), normal);
        for (uint32_t other = triangle; other < triangle + 3; other++) {
            vec3 edge;
            glm_vec3_sub(MRW_XYZ(posed[other].position), MRW_XYZ(posed[corner].position), edge);
            float length = glm_vec3_norm(edge);
            if (length < 1 / WELDS_PER_UNIT || !isfinite(length))
                continue;
            glm_vec3_muladds(edge, 1 / length, slopes);
            edge_count++;
        }
    }
    /* The two faces of a sheet cancel, and what is left of them points nowhere. */
    float length = glm_vec3_norm(normal);
    return edge_count && length > 1e-3f ? glm_vec3_dot(slopes, normal) / length / (float)edge_count
                                        : 0;
}

/* Sets the shade of each of `flat` from the model's curvature at its twin in `posed`. `welds` is
 * room for as many. */
static void shade_by_curvature(const posed_corner *posed, uv_corner *flat, weld *welds,
                               uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        mrw_vec3 at = posed[i].position;
        welds[i] = (weld){.cell = {roundf(at.x * WELDS_PER_UNIT), roundf(at.y * WELDS_PER_UNIT),
                                   roundf(at.z * WELDS_PER_UNIT)},
                          .corner = i};
    }
    qsort(welds, count, sizeof *welds, compare_welds);

    double points = 0, sum = 0, squares = 0;
    for (const weld *first = welds, *end = welds; first < welds + count; points++) {
        while (end < welds + count && compare_cells(end, first) == 0)
            end++;
        float curvature = measure_curvature(posed, first, end);
        sum += curvature;
        squares += (double)curvature * curvature;
        for (; first < end; first++)
            flat[first->corner].shade = curvature;
    }
    double mean = sum / fmax(points, 1);
    double deviation = sqrt(fmax(squares / fmax(points, 1) - mean * mean, 0));
    for (uint32_t i = 0; i < count; i++) {
        double score = deviation > LEAST_DEVIATION ? (flat[i].shade - mean) / deviation : 0;
        flat[i].shade = mrw_clamp((float)(0.5 + CONTRAST * score), 0, 1);
    }
}

/* Laying a model out. */

/* Gives each chart its place, and leaves it empty. */
static void plan_charts(mrw_unwrap *unwrap, const mrw_model *model, const uint16_t *textures)
{
    for (uint32_t i = 0; i < model->mesh_count; i++)
        unwrap->charts[textures[model->meshes[i].skin_reference]].count +=
            model->meshes[i].index_count;
    for (uint32_t i = 0, first = 0; i < unwrap->chart_count; i++) {
        uint32_t count = unwrap->charts[i].count;
        const mrw_texture_info *texture = &model->textures[i].info;
        unwrap->charts[i] = (uv_chart){texture->width, texture->height, first, 0};
        first += count;
    }
}

static posed_corner pose_corner(const mrw_vertex *vertex, const mrw_transform *bones)
{
    vec3 stored = {vertex->normal[0], vertex->normal[1], vertex->normal[2]}, normal;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = glm_vec3_dot((float *)bones[vertex->normal_bone].rows[axis], stored);
    glm_vec3_normalize(normal);
    posed_corner corner = {
        mrw_transform_point(&bones[vertex->bone], mrw_vec3_from(vertex->position)),
        mrw_vec3_from(normal)};
    bool finite = mrw_vec3_is_finite(corner.position) && mrw_vec3_is_finite(corner.normal);
    return finite ? corner : (posed_corner){0};
}

static void lay_out(mrw_unwrap *unwrap, const mrw_model *model, uint32_t skin,
                    const mrw_geometry *geometry, posed_corner *posed)
{
    const uint16_t *textures = mrw_select_skin(model, skin);
    plan_charts(unwrap, model, textures);
    mrw_transform bones[MRW_MAX_BONES];
    mrw_model_rest_pose(model, bones);
    for (const mrw_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        uv_chart *chart = &unwrap->charts[textures[mesh->skin_reference]];
        float width = mesh->half_float_uv ? 1 : (float)chart->width;
        float height = mesh->half_float_uv ? 1 : (float)chart->height;
        for (uint32_t i = 0; i < mesh->index_count; i++) {
            const mrw_vertex *vertex =
                &geometry->vertices[mesh->base_vertex + geometry->indices[mesh->first_index + i]];
            uint32_t place = chart->first + chart->count++;
            assert(place < model->index_count);
            posed[place] = pose_corner(vertex, bones);
            unwrap->corners[place] =
                (uv_corner){vertex->texel[0] / width, vertex->texel[1] / height, 0};
        }
    }
}

static bool build_unwrap(mrw_unwrap *unwrap, mrw_model *model, uint32_t skin,
                         const mrw_profile *profile, mrw_error *error)
{
    mrw_arena *arena = &unwrap->arena, scratch = {.allocator = &unwrap->allocator};
    unwrap->path = mrw_arena_copy_text(arena, model->info.path, SIZE_MAX, error);
    unwrap->chart_count = model->info.texture_count;
    unwrap->charts = mrw_arena_allocate(arena, unwrap->chart_count, sizeof(uv_chart), error);
    unwrap->corners = mrw_arena_allocate(arena, model->index_count, sizeof(uv_corner), error);
    posed_corner *posed = mrw_arena_allocate(&scratch, model->index_count, sizeof *posed, error);
    weld *welds = mrw_arena_allocate(&scratch, model->index_count, sizeof *welds, error);
    mrw_geometry geometry;
    bool filled =
        unwrap->path && unwrap->charts && unwrap->corners && posed && welds &&
        mrw_geometry_build(&geometry, model, MRW_LAYER_SURFACE, profile, arena->allocator, error);
    if (filled) {
        lay_out(unwrap, model, skin, &geometry, posed);
        mrw_geometry_release(&geometry, arena->allocator);
        shade_by_curvature(posed, unwrap->corners, welds, model->index_count);
    }
    mrw_arena_release(&scratch);
    return filled;
}

mrw_unwrap *mrw_unwrap_create(const mrw_renderer *renderer, mrw_model_id model, uint32_t skin,
                              mrw_error *error)
{
    const mrw_addon core = mrw_addon_of(renderer);
    mrw_model *found = mrw_cache_get_drawable(core.models, model, error);
    if (!found)
        return NULL;
    if (skin > 0 && skin >= found->info.skin_count) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "%s has no skin %u; it has %u, numbered from 0",
                      found->info.path, skin, found->info.skin_count);
        return NULL;
    }
    mrw_unwrap *unwrap = mrw_allocate_zeroed(&core.device->allocator, 1, sizeof *unwrap, error);
    if (!unwrap)
        return NULL;
    unwrap->allocator = core.device->allocator;
    unwrap->arena.allocator = &unwrap->allocator;
    if (build_unwrap(unwrap, found, skin, core.look->profile, error))
        return unwrap;
    mrw_unwrap_destroy(unwrap);
    return NULL;
}

void mrw_unwrap_destroy(mrw_unwrap *unwrap)
{
    if (!unwrap)
        return;
    mrw_arena_release(&unwrap->arena);
    mrw_release(&unwrap->allocator, unwrap);
}

uint32_t mrw_unwrap_get_triangle_count(const mrw_unwrap *unwrap, uint32_t texture)
{
    return texture < unwrap->chart_count ? unwrap->charts[texture].count / 3 : 0;
}

/* What both kinds of image need. Each is drawn into one that starts zeroed. */

#define MAX_PIXEL_VISITS (64.0 * MRW_MAX_UNWRAP_SIDE * MRW_MAX_UNWRAP_SIDE)

/* A stranger's coordinates can span millions of tiles. This bounds the pixels visited for one image
 * at 64 times the largest, and is checked before any is. */
static bool check_pixel_visits(double visits, mrw_error *error)
{
    return visits <= MAX_PIXEL_VISITS ||
           MRW_FAIL(error, MRW_ERROR_LIMIT,
                    "its triangles repeat it over %.0f million pixels, and the limit is %.0f "
                    "million; ask for a smaller image",
                    visits / 1e6, MAX_PIXEL_VISITS / 1e6);
}

/* The pixel that a coordinate falls in, on an image that repeats. */
static uint32_t wrap_pixel(int32_t pixel, uint32_t side)
{
    int32_t rest = pixel % (int32_t)side;
    return (uint32_t)(rest < 0 ? rest + (int32_t)side : rest);
}

/* The wireframe. */

/* In pixels, with `from` before `to` on the axis that the line runs closer to. A side that two
 * triangles share is then the same pixels for both. */
typedef struct line {
    double from[2], to[2];
    int axis;
} line;

static line side_of(const uv_corner *corners, uint32_t corner, const mrw_unwrap_image *image)
{
    const uv_corner *a = &corners[corner], *b = corner % 3 == 2 ? a - 2 : a + 1;
    /* A coordinate that was a whole texel must not round into the pixel before it. */
    const double nudge = 1.0 / 1024, width = image->width, height = image->height;
    double ax = a->u * width + nudge, ay = a->v * height + nudge;
    double bx = b->u * width + nudge, by = b->v * height + nudge;
    int axis = fabs(by - ay) > fabs(bx - ax);
    return (axis ? ay <= by : ax <= bx) ? (line){{ax, ay}, {bx, by}, axis}
                                        : (line){{bx, by}, {ax, ay}, axis};
}

static void draw_line(const line *side, mrw_unwrap_image *image)
{
    int along = side->axis, aside = !along;
    int32_t first = (int32_t)floor(side->from[along]), last = (int32_t)floor(side->to[along]);
    double start = floor(side->from[aside]) + 0.5, rise = floor(side->to[aside]) + 0.5 - start;
    double slope = last > first ? rise / (last - first) : 0;
    int32_t pixel[2];
    for (pixel[along] = first; pixel[along] <= last; pixel[along]++) {
        pixel[aside] = (int32_t)floor(start + slope * (pixel[along] - first));
        uint32_t x = wrap_pixel(pixel[0], image->width);
        uint32_t y = wrap_pixel(pixel[1], image->height);
        memset(image->rgba + (y * image->width + x) * 4, 255, 4);
    }
}

static bool draw_wireframe(const mrw_unwrap *unwrap, const uv_chart *chart, mrw_unwrap_image *image,
                           mrw_error *error)
{
    const uv_corner *corners = unwrap->corners + chart->first;
    double visits = 0;
    for (uint32_t i = 0; i < chart->count; i++) {
        line side = side_of(corners, i, image);
        visits += side.to[side.axis] - side.from[side.axis];
    }
    if (!check_pixel_visits(visits, error))
        return false;
    for (uint32_t i = 0; i < chart->count; i++) {
        line side = side_of(corners, i, image);
        draw_line(&side, image);
    }
    return true;
}

/* The edge bake: the corners' shades, painted over a texture's triangles. */

/* How far islands are grown, so that filtering never reaches the grey between them. */
#define MARGIN 8

/* A triangle that repeats the texture more often than this only paints over itself. */
#define MAX_TILES 6

#define SCRATCHES_PATH "materials/masks/scratches/fine_random.png"

/* The working image of one bake. */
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

static triangle to_pixels(const bake *work, const uv_corner corners[3])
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
    uint32_t row = wrap_pixel(y, work->height) * work->width;
    for (int32_t x = (int32_t)left; x <= (int32_t)right; x++) {
        uint32_t pixel = row + wrap_pixel(x, work->width);
        work->shades[pixel] = mrw_clamp((float)(shade + gradient * x), 0, 1);
        work->rings[pixel] = 1;
    }
}

static bool fill_triangles(bake *work, const uv_corner *corners, uint32_t count, mrw_error *error)
{
    assert(count % 3 == 0);
    const double cost_of_a_row = 8;
    double visits = 0;
    for (uint32_t i = 0; i < count; i += 3) {
        triangle t = to_pixels(work, corners + i);
        double rows = t.bottom - t.top + 1;
        visits += fmin(fabs(t.area) / 2, rows * (t.right - t.left + 1)) + rows * cost_of_a_row;
    }
    if (!check_pixel_visits(visits, error))
        return false;
    for (uint32_t i = 0; i < count; i += 3) {
        triangle t = to_pixels(work, corners + i);
        for (int32_t y = (int32_t)t.top; t.area != 0 && y <= (int32_t)t.bottom; y++)
            fill_row(work, &t, y);
    }
    return true;
}

/* Gives each empty pixel the mean of those round it that earlier rings hold. */
static void dilate_row(bake *work, uint32_t y, uint8_t ring)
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
static void write_pixels(const bake *work, const uint8_t *marks, float scratches, uint8_t *rgba)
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

static bool bake_edges(const mrw_unwrap *unwrap, const uv_chart *chart, float scratches,
                       mrw_unwrap_image *image, mrw_error *error)
{
    const mrw_allocator *allocator = &unwrap->allocator;
    size_t pixels = (size_t)image->width * image->height;
    bake work = {image->width, image->height, mrw_allocate(allocator, pixels, sizeof(float), error),
                 mrw_allocate_zeroed(allocator, pixels, 1, error)};
    mrw_image marks = {0};
    bool baked =
        work.shades && work.rings &&
        (scratches == 0 || mrw_stock_image_stand_in(SCRATCHES_PATH, allocator, &marks, error)) &&
        fill_triangles(&work, unwrap->corners + chart->first, chart->count, error);
    if (baked) {
        for (uint8_t ring = 2; ring <= MARGIN + 1; ring++) {
            for (uint32_t y = 0; y < work.height; y++)
                dilate_row(&work, y, ring);
        }
        write_pixels(&work, marks.rgba, scratches, image->rgba);
    }
    mrw_release(allocator, work.shades);
    mrw_release(allocator, work.rings);
    mrw_release(allocator, marks.rgba);
    return baked;
}

/* Drawing an image. */

static uint32_t scale_side(uint32_t side, const uv_chart *chart, uint32_t longer_side)
{
    uint64_t longer = MRW_MAX(chart->width, chart->height);
    uint64_t scaled = longer_side ? ((uint64_t)side * longer_side + longer / 2) / longer : side;
    return (uint32_t)MRW_MIN(MRW_MAX(scaled, MRW_MIN_UNWRAP_SIDE), MRW_MAX_UNWRAP_SIDE);
}

static bool check_request(const mrw_unwrap *unwrap, const mrw_unwrap_image_desc *desc,
                          mrw_error *error)
{
    if (desc->texture >= unwrap->chart_count)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no texture %u", unwrap->path,
                        desc->texture);
    if (desc->content != MRW_UNWRAP_WIREFRAME && desc->content != MRW_UNWRAP_EDGES)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "content is not an mrw_unwrap_content");
    return (desc->scratches >= 0 && desc->scratches <= 1) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "scratches must be from 0 to 1");
}

mrw_unwrap_image *mrw_unwrap_draw_sized(const mrw_unwrap *unwrap, const mrw_unwrap_image_desc *desc,
                                        size_t desc_size, mrw_error *error)
{
    mrw_unwrap_image_desc wanted;
    mrw_read_descriptor(&wanted, sizeof wanted, desc, desc_size);
    if (!check_request(unwrap, &wanted, error))
        return NULL;

    const uv_chart *chart = &unwrap->charts[wanted.texture];
    uint32_t width = scale_side(chart->width, chart, wanted.longer_side);
    uint32_t height = scale_side(chart->height, chart, wanted.longer_side);
    mrw_unwrap_image *image =
        mrw_allocate_zeroed(&unwrap->allocator, 1, sizeof *image + width * height * 4, error);
    if (!image)
        return NULL;
    *image = (mrw_unwrap_image){(uint8_t *)(image + 1), width, height};
    if (wanted.content == MRW_UNWRAP_EDGES
            ? bake_edges(unwrap, chart, wanted.scratches, image, error)
            : draw_wireframe(unwrap, chart, image, error))
        return image;
    mrw_locate_error(error, "%s: texture %u", unwrap->path, wanted.texture);
    mrw_unwrap_release_image(unwrap, image);
    return NULL;
}

void mrw_unwrap_release_image(const mrw_unwrap *unwrap, mrw_unwrap_image *image)
{
    mrw_release(&unwrap->allocator, image);
}
