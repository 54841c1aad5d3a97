#include "core/effects/area.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"

static mrw_rectangle between(int64_t left, int64_t bottom, int64_t right, int64_t top)
{
    if (right <= left || top <= bottom)
        return (mrw_rectangle){0};
    return (mrw_rectangle){(int32_t)left, (int32_t)bottom, (int32_t)(right - left),
                           (int32_t)(top - bottom)};
}

static int64_t right_of(mrw_rectangle area)
{
    return (int64_t)area.x + area.width;
}

static int64_t top_of(mrw_rectangle area)
{
    return (int64_t)area.y + area.height;
}

mrw_rectangle mrw_area_union(mrw_rectangle a, mrw_rectangle b)
{
    if (mrw_area_is_empty(a) || mrw_area_is_empty(b))
        return mrw_area_is_empty(a) ? b : a;
    return between(MRW_MIN(a.x, b.x), MRW_MIN(a.y, b.y), MRW_MAX(right_of(a), right_of(b)),
                   MRW_MAX(top_of(a), top_of(b)));
}

mrw_rectangle mrw_area_intersection(mrw_rectangle a, mrw_rectangle b)
{
    return between(MRW_MAX(a.x, b.x), MRW_MAX(a.y, b.y), MRW_MIN(right_of(a), right_of(b)),
                   MRW_MIN(top_of(a), top_of(b)));
}

mrw_rectangle mrw_area_grown(mrw_rectangle area, int32_t pixels)
{
    if (mrw_area_is_empty(area))
        return area;
    return between((int64_t)area.x - pixels, (int64_t)area.y - pixels, right_of(area) + pixels,
                   top_of(area) + pixels);
}

bool mrw_area_contains(mrw_rectangle outer, mrw_rectangle inner)
{
    return inner.x >= outer.x && inner.y >= outer.y && right_of(inner) <= right_of(outer) &&
           top_of(inner) <= top_of(outer);
}

typedef struct projection {
    vec2 low, high; /* in normalised device coordinates */
    bool in_front, behind, broken;
} projection;

static void project(projection *seen, mat4 clip_from_world, mrw_vec3 point)
{
    vec4 clip;
    glm_mat4_mulv(clip_from_world, (vec4){point.x, point.y, point.z, 1}, clip);
    if (!glm_vec4_isvalid(clip)) {
        seen->broken = true;
    } else if (clip[2] < -clip[3] || clip[3] <= 0) {
        seen->behind = true;
    } else {
        vec2 device = {clip[0] / clip[3], clip[1] / clip[3]};
        glm_vec2_minv(seen->low, device, seen->low);
        glm_vec2_maxv(seen->high, device, seen->high);
        seen->in_front = true;
    }
}

/* A model may lie off the screen and be glitched onto it, so this goes a screen beyond. */
static int64_t to_pixel(float device, int32_t start, int32_t size)
{
    return start + (int64_t)floorf((mrw_clamp(device, -3, 3) + 1) / 2 * (float)size);
}

mrw_rectangle mrw_area_of_piece(const mrw_piece *piece, mrw_rectangle viewport, bool upside_down)
{
    const mrw_transform *bones = mrw_pose_palette(piece->pose)->bones;
    projection seen = {.low = {FLT_MAX, FLT_MAX}, .high = {-FLT_MAX, -FLT_MAX}};
    mat4 clip_from_world;
    memcpy(clip_from_world, piece->view.uniforms.clip_from_world, sizeof clip_from_world);
    for (int column = 0; upside_down && column < 4; column++)
        clip_from_world[column][1] *= -1;
    for (uint32_t i = 0; i < piece->model->info.bone_count; i++) {
        const mrw_bounds *box = &piece->model->bones[i].box;
        for (int corner = 0; corner < 8 && !mrw_bounds_are_empty(box); corner++)
            project(&seen, clip_from_world,
                    mrw_transform_point(&bones[i], mrw_bounds_corner(box, corner)));
    }
    if (seen.broken || (seen.in_front && seen.behind))
        return viewport;
    if (!seen.in_front)
        return (mrw_rectangle){0};
    /* One pixel more on each side, for rounding. */
    return between(to_pixel(seen.low[0], viewport.x, viewport.width) - 1,
                   to_pixel(seen.low[1], viewport.y, viewport.height) - 1,
                   to_pixel(seen.high[0], viewport.x, viewport.width) + 2,
                   to_pixel(seen.high[1], viewport.y, viewport.height) + 2);
}
