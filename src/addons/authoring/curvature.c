/* How convex a model is at each of its points, compared with its others. */
#include "addons/authoring/unwrap.h"
#include "core/base/geometry.h"
#include "core/base/memory.h"

#include <stdlib.h>

/* Corners that meet, but hang on different bones, come out of posing a rounding error apart. */
#define WELDS_PER_UNIT 1024.0f

/* Less than this is rounding too: every point of a cube is as convex as the next. */
#define LEAST_DEVIATION 1e-4

#define CONTRAST 0.35

typedef struct weld {
    float cell[3];
    uint32_t corner;
    float curvature; /* in the first of those that share a cell */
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

/* One past the last weld of the point that starts at `first`. */
static const weld *end_of_point(const weld *first, const weld *end)
{
    const weld *each = first;
    while (each < end && compare_cells(each, first) == 0)
        each++;
    return each;
}

/* The mean slope of the edges that leave a point. Where it is convex, they fall away. */
static float measure(const mrw_solid_corner *solid, const weld *first, const weld *end)
{
    vec3 normal = {0}, slopes = {0};
    uint32_t edge_count = 0;
    for (const weld *each = first; each < end; each++) {
        uint32_t corner = each->corner, triangle = corner - corner % 3;
        glm_vec3_add(normal, MRW_XYZ(solid[corner].normal), normal);
        for (uint32_t other = triangle; other < triangle + 3; other++) {
            vec3 edge;
            glm_vec3_sub(MRW_XYZ(solid[other].position), MRW_XYZ(solid[corner].position), edge);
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

static void shade(const mrw_solid_corner *solid, mrw_flat_corner *flat, weld *welds, uint32_t count)
{
    const weld *end = welds + count;
    double points = 0, sum = 0, squares = 0;
    for (const weld *first = welds, *next; first < end; first = next) {
        next = end_of_point(first, end);
        float curvature = welds[first - welds].curvature = measure(solid, first, next);
        points++;
        sum += curvature;
        squares += (double)curvature * curvature;
    }
    double mean = sum / points, deviation = sqrt(fmax(squares / points - mean * mean, 0));
    for (const weld *each = welds; each < end;) {
        double score = deviation > LEAST_DEVIATION ? (each->curvature - mean) / deviation : 0;
        for (const weld *next = end_of_point(each, end); each < next; each++)
            flat[each->corner].shade = mrw_clamp((float)(0.5 + CONTRAST * score), 0, 1);
    }
}

bool mrw_shade_by_curvature(const mrw_solid_corner *solid, mrw_flat_corner *flat, uint32_t count,
                            const mrw_allocator *allocator, mrw_error *error)
{
    if (count == 0)
        return true;
    weld *welds = mrw_allocate(allocator, count, sizeof *welds, error);
    if (!welds)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        mrw_vec3 at = solid[i].position;
        welds[i] = (weld){.cell = {roundf(at.x * WELDS_PER_UNIT), roundf(at.y * WELDS_PER_UNIT),
                                   roundf(at.z * WELDS_PER_UNIT)},
                          .corner = i};
    }
    qsort(welds, count, sizeof *welds, compare_welds);
    shade(solid, flat, welds, count);
    mrw_release(allocator, welds);
    return true;
}
