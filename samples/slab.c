#include "slab.h"

#include <cglm/struct.h>

#include <string.h>

#define ARC_POINTS 5
#define MAX_RINGS 6

/* One step round the section: in from the outline, out from the middle, and how it faces. */
typedef struct ring {
    float inset, half_width;
    float tilt;     /* radians, from 0 on a face to a right angle on the rim */
    float unfolded; /* how far out on the skin, since from the side the rim has no area */
    sample_rim_point points[SAMPLE_MAX_OUTLINE_POINTS];
} ring;

/* A slab while sample_add_slab turns it into triangles. */
typedef struct cutter {
    const sample_slab *slab;
    sample_buffer *corners;
    vec2s middle, reach;
    size_t count;
} cutter;

static vec2s bend_at(const sample_slab *slab, size_t index)
{
    const sample_bend *bend = &slab->outline.items[index % slab->outline.count];
    return (vec2s){{bend->x, bend->z}};
}

size_t sample_trace_slab(const sample_slab *slab, uint32_t copy, float inset,
                         sample_rim_point points[SAMPLE_MAX_OUTLINE_POINTS])
{
    size_t count = 0, bends = slab->outline.count;
    sample_require(bends * ARC_POINTS <= SAMPLE_MAX_OUTLINE_POINTS, "an outline is too long");
    for (size_t i = 0; i < bends; i++) {
        vec2s at = bend_at(slab, i);
        vec2s in = glms_vec2_normalize(glms_vec2_sub(at, bend_at(slab, i + bends - 1)));
        vec2s out = glms_vec2_normalize(glms_vec2_sub(bend_at(slab, i + 1), at));
        float turn = atan2f(glms_vec2_cross(in, out), glms_vec2_dot(in, out));
        /* Negative in a hollow, whose centre lies outside. */
        float sign = turn < 0 ? -1.0f : 1.0f;
        float radius = sign * fmaxf(slab->outline.items[i].radius - sign * inset, 0.05f);
        vec2s normal = {{in.y, -in.x}};
        vec2s centre = glms_vec2_muladds(glms_vec2_rotate(normal, turn / 2),
                                         -(inset + radius) / cosf(turn / 2), at);
        centre.x += (float)copy * slab->pitch;
        for (int step = 0; step < ARC_POINTS; step++) {
            vec2s way = glms_vec2_rotate(normal, turn * (float)step / (ARC_POINTS - 1));
            points[count++] = (sample_rim_point){centre.x + way.x * radius,
                                                 centre.y + way.y * radius, way.x, way.y};
        }
    }
    return count;
}

static sample_corner make_corner(const cutter *cut, const ring *on, size_t index, float side)
{
    const sample_slab *slab = cut->slab;
    sample_rim_point at = on->points[index % cut->count];
    float face = cosf(on->tilt), rim = sinf(on->tilt), crown = slab->crown * face;
    vec3s normal = glms_vec3_normalize(
        (vec3s){{at.out_x * rim + crown * (at.x - cut->middle.x) / cut->reach.x, side * face,
                 at.out_z * rim + crown * (at.z - cut->middle.y) / cut->reach.y}});
    vec3s position = {{at.x, side * on->half_width, at.z}};
    if (slab->forward != 0) {
        position = (vec3s){{slab->forward + position.y, -position.x, position.z}};
        normal = (vec3s){{normal.y, -normal.x, normal.z}};
    }
    float s = at.x + at.out_x * on->unfolded - SAMPLE_SLAB_SKIN_LEFT;
    float t = SAMPLE_SLAB_SKIN_TOP - at.z - at.out_z * on->unfolded;
    return (sample_corner){.position = {position.x / 10, position.y / 10, position.z / 10},
                           .normal = {normal.x, normal.y, normal.z},
                           .s = (int16_t)lroundf(s * SAMPLE_TEXELS_PER_MILLIMETRE),
                           .t = (int16_t)lroundf(t * SAMPLE_TEXELS_PER_MILLIMETRE)};
}

/* On both faces. The corners are anticlockwise in the outline's plane. */
static void add_triangle(const cutter *cut, const ring *const rings[3], const size_t indices[3])
{
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 0; i < 3; i++) {
            int pick = side > 0 ? i : 2 - i;
            sample_corner corner = make_corner(cut, rings[pick], indices[pick], (float)side);
            sample_append(cut->corners, &corner, sizeof corner);
        }
    }
}

static float turn_of(sample_rim_point a, sample_rim_point b, sample_rim_point c)
{
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

static bool is_ear(const sample_rim_point *points, const size_t *left, size_t count,
                   const size_t ear[3])
{
    sample_rim_point a = points[ear[0]], b = points[ear[1]], c = points[ear[2]];
    for (size_t i = 0; i < count; i++) {
        sample_rim_point other = points[left[i]];
        if (left[i] != ear[0] && left[i] != ear[1] && left[i] != ear[2] &&
            turn_of(a, b, other) > 0 && turn_of(b, c, other) > 0 && turn_of(c, a, other) > 0)
            return false;
    }
    return turn_of(a, b, c) >= 0;
}

/* Clips ears off the innermost ring, going round it so that the triangles stay plump. */
static void add_face(const cutter *cut, const ring *inner)
{
    size_t left[SAMPLE_MAX_OUTLINE_POINTS], count = cut->count;
    for (size_t i = 0; i < count; i++)
        left[i] = i;
    for (size_t at = 0, misses = 0; count >= 3; at = (at + 1) % count) {
        const size_t ear[3] = {left[(at + count - 1) % count], left[at], left[(at + 1) % count]};
        if (!is_ear(inner->points, left, count, ear) && ++misses <= count)
            continue;
        add_triangle(cut, (const ring *[]){inner, inner, inner}, ear);
        memmove(&left[at], &left[at + 1], (--count - at) * sizeof *left);
        misses = 0;
    }
}

/* From the face outwards, to the middle of the rim. */
static size_t plan_rings(const sample_slab *slab, ring *rings)
{
    float bevel = slab->bevel, width = slab->half_width, margin = slab->margin;
    float sag = bevel * (1 - GLM_SQRT1_2f), round = bevel * (GLM_PI_2f - 1);
    float rim = width - bevel, rim_margin = fminf(margin, rim / 2);
    size_t count = 0;
    if (margin > 0)
        rings[count++] = (ring){.inset = bevel + margin, .half_width = width};
    rings[count++] = (ring){.inset = bevel, .half_width = width, .tilt = 0.1f};
    rings[count++] =
        (ring){.inset = sag, .half_width = width - sag, .tilt = GLM_PI_4f, .unfolded = round / 7};
    rings[count++] = (ring){.half_width = rim, .tilt = GLM_PI_2f - 0.1f, .unfolded = round};
    if (margin > 0)
        rings[count++] = (ring){
            .half_width = rim - rim_margin, .tilt = GLM_PI_2f, .unfolded = round + rim_margin};
    /* A small part keeps to its own patch of the skin. */
    rings[count++] = (ring){.tilt = GLM_PI_2f, .unfolded = round + (margin > 0 ? rim : 0)};
    return count;
}

static void add_copy(sample_buffer *corners, const sample_slab *slab, uint32_t copy)
{
    ring rings[MAX_RINGS];
    cutter cut = {.slab = slab, .corners = corners};
    size_t ring_count = plan_rings(slab, rings);
    for (size_t i = 0; i < ring_count; i++)
        cut.count = sample_trace_slab(slab, copy, rings[i].inset, rings[i].points);

    vec2s low = {{FLT_MAX, FLT_MAX}}, high = {{-FLT_MAX, -FLT_MAX}};
    for (size_t i = 0; i < cut.count; i++) {
        vec2s at = {{rings[ring_count - 1].points[i].x, rings[ring_count - 1].points[i].z}};
        low = glms_vec2_minv(low, at);
        high = glms_vec2_maxv(high, at);
    }
    cut.middle = glms_vec2_lerp(low, high, 0.5f);
    cut.reach = glms_vec2_sub(high, cut.middle);

    /* From the rim inwards: where they overlap on the skin, a bake keeps the last. */
    for (const ring *outer = &rings[ring_count - 1]; outer > rings; outer--) {
        const ring *inner = outer - 1;
        for (size_t i = 0; i < cut.count; i++) {
            add_triangle(&cut, (const ring *[]){outer, outer, inner}, (size_t[]){i, i + 1, i});
            add_triangle(&cut, (const ring *[]){inner, outer, inner}, (size_t[]){i, i + 1, i + 1});
        }
    }
    add_face(&cut, rings);
}

void sample_add_slab(sample_buffer *corners, const sample_slab *slab)
{
    for (uint32_t copy = 0; copy == 0 || copy < slab->copies; copy++)
        add_copy(corners, slab, copy);
}
