#include "core/draw/view.h"

#include "core/base/base.h"
#include "core/base/geometry.h"

/* In seconds. At the fastest speed of a material its ticks still fit 32 bits. */
#define LATEST_TIME 7e7f

#define LARGEST_HALF_FLOAT 65504.0f

static_assert(sizeof(mrw_view_uniforms) == sizeof(vec4) * MRW_VIEW_TEXELS, "see common.glsl");

/* Whether depth falls with distance. In perspective that is so if it is positive at the eye. A
 * parallel projection is taken to look down -Z, unless it leaves Z as it is. */
static bool reverses_depth(mat4 projection)
{
    if (projection[2][3] == 0)
        return projection[2][2] > 0 && projection[2][2] != 1;
    return projection[3][2] - projection[2][2] * projection[3][3] / projection[2][3] > 0;
}

static void set_camera(mrw_view *view, const mrw_camera *camera)
{
    mat4 eye_from_world, projection, world_from_eye;
    mrw_read_matrix(camera->view, eye_from_world);
    mrw_read_matrix(camera->projection, projection);
    glm_mat4_inv(eye_from_world, world_from_eye);

    mrw_view_uniforms *uniforms = &view->uniforms;
    glm_mat4_mul(projection, eye_from_world, uniforms->clip_from_world);
    view->is_finite = true;
    for (int column = 0; column < 4; column++)
        view->is_finite &= glm_vec4_isvalid(uniforms->clip_from_world[column]);
    glm_vec3_copy(world_from_eye[3], uniforms->eye);
    glm_vec3_normalize_to(world_from_eye[0], uniforms->right);
    for (int column = 0; column < 4; column++)
        uniforms->depth_from_world[column] = -eye_from_world[column][2];

    const float *range = view->target.depth_range;
    view->target.reversed_depth = reverses_depth(projection) != (range[0] > range[1]);

    /* A reflection in the view, or a projection that flips the picture, reverses every triangle. */
    float picture_area = projection[0][0] * projection[1][1] - projection[0][1] * projection[1][0];
    view->mirrored = (glm_mat4_det(eye_from_world) < 0) != (picture_area < 0);
}

static void set_fog(mrw_view *view, const mrw_fog *fog)
{
    mrw_view_uniforms *uniforms = &view->uniforms;
    if (fog->mode == MRW_FOG_NONE)
        return;
    view->level = MRW_LEVEL_FOG;
    glm_vec3_copy(MRW_XYZ(fog->color), uniforms->fog_color);
    glm_vec3_clamp(uniforms->fog_color, 0, 1);
    uniforms->fog_mode = (float)fog->mode;
    uniforms->fog_scale = fog->density;
    if (fog->mode == MRW_FOG_LINEAR) {
        uniforms->fog_scale = fog->end != fog->start ? 1 / (fog->end - fog->start) : 1;
        uniforms->fog_offset = 1 - fog->end * uniforms->fog_scale;
    }
}

mrw_rectangle mrw_view_viewport(const mrw_view *view, mrw_backend *backend)
{
    return view->target.viewport.width > 0 ? view->target.viewport
                                           : backend->commands->read_viewport(backend);
}

void mrw_view_set_viewport_uniform(mrw_view *view, mrw_rectangle viewport)
{
    glm_vec4_copy(
        (vec4){(float)viewport.x, (float)viewport.y, (float)viewport.width, (float)viewport.height},
        view->uniforms.viewport);
}

static bool check_pass(const mrw_pass_desc *desc, mrw_error *error)
{
    if ((unsigned)desc->fog.mode > MRW_FOG_EXP2)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the fog's mode is not an mrw_fog_mode");
    if ((unsigned)desc->host_state > MRW_HOST_STATE_STEADY)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the pass's host_state is not an mrw_host_state");
    if (desc->viewport.width < 0 || desc->viewport.height < 0 || desc->clip.width < 0 ||
        desc->clip.height < 0)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the viewport or the clip has a negative size");
    if ((unsigned)desc->depth_function > MRW_DEPTH_ALWAYS)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the pass's depth_function is not an mrw_depth_function");
    if (desc->masked > (MRW_MASK_COLOR | MRW_MASK_DEPTH))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the pass's masked has a bit that is no MRW_MASK_");
    if (!mrw_vec3_is_finite(desc->clip_plane.normal) || !isfinite(desc->clip_plane.distance) ||
        !isfinite(desc->polygon_offset.factor) || !isfinite(desc->polygon_offset.units))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the clip plane or the polygon offset is not finite");
    return (desc->fov >= 0 && desc->fov < 180) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the pass's fov must be 0, or an angle below 180");
}

static void set_raster_state(mrw_view *view, const mrw_pass_desc *desc)
{
    const mrw_plane plane = desc->clip_plane;
    glm_vec4(MRW_XYZ(plane.normal), -plane.distance, view->uniforms.clip_plane);
    view->target.state =
        (mrw_pass_state){.polygon_offset = desc->polygon_offset,
                         .depth_function = (uint8_t)desc->depth_function,
                         .masked = (uint8_t)desc->masked,
                         .wireframe = desc->wireframe,
                         .clips = !mrw_vec3_is_zero(plane.normal) || plane.distance != 0};
    if (desc->depth_function == MRW_DEPTH_ALWAYS || desc->depth_function == MRW_DEPTH_NOT_EQUAL ||
        (desc->masked & MRW_MASK_DEPTH) || desc->wireframe)
        view->overrides |= MRW_OVERRIDE_ORDER;
}

/* Lines of one colour are in a fog that hides everything, so they need no program of their own. */
static mrw_fog choose_fog(mrw_view *view, const mrw_pass_desc *desc)
{
    const mrw_rgb color = desc->wire_color;
    if (!desc->wireframe || !(color.r || color.g || color.b))
        return desc->fog;
    view->overrides |= MRW_OVERRIDE_FOG;
    return (mrw_fog){.mode = MRW_FOG_LINEAR,
                     .color = {(float)color.r / 255, (float)color.g / 255, (float)color.b / 255},
                     .start = -1};
}

bool mrw_view_build(mrw_view *view, const mrw_pass_desc *desc, mrw_error *error)
{
    if (!check_pass(desc, error))
        return false;
    bool whole_range = desc->depth_range[0] == 0 && desc->depth_range[1] == 0;
    *view = (mrw_view){
        .target = {.framebuffer = desc->framebuffer,
                   .viewport = desc->viewport,
                   .clip = desc->clip,
                   .depth_range = {desc->depth_range[0], whole_range ? 1 : desc->depth_range[1]},
                   .keep_host_clipping = desc->keep_host_clipping},
        .has_steady_host = desc->host_state == MRW_HOST_STATE_STEADY};
    const mrw_camera camera = mrw_camera_with_fov(&desc->camera, desc->fov);
    const mrw_fog fog = choose_fog(view, desc);
    set_camera(view, &camera);
    set_fog(view, &fog);
    set_raster_state(view, desc);
    view->uniforms.brightest = desc->high_dynamic_range ? LARGEST_HALF_FLOAT : 1;
    view->uniforms.time = mrw_clamp(desc->time, 0, LATEST_TIME);

    /* A shell's chrome is seen from a distant point that circles the world. */
    float phase = desc->time * (desc->shell_frequency != 0 ? desc->shell_frequency : 2.2f);
    glm_vec3_scale((vec3){cosf(phase), sinf(phase), cosf(0.33f * phase)}, 4000,
                   view->uniforms.shell_eye);
    return true;
}

mrw_rectangle mrw_area_between(int64_t left, int64_t bottom, int64_t right, int64_t top)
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
    return mrw_area_between(MRW_MIN(a.x, b.x), MRW_MIN(a.y, b.y), MRW_MAX(right_of(a), right_of(b)),
                            MRW_MAX(top_of(a), top_of(b)));
}

mrw_rectangle mrw_area_intersection(mrw_rectangle a, mrw_rectangle b)
{
    return mrw_area_between(MRW_MAX(a.x, b.x), MRW_MAX(a.y, b.y), MRW_MIN(right_of(a), right_of(b)),
                            MRW_MIN(top_of(a), top_of(b)));
}

mrw_rectangle mrw_area_grown(mrw_rectangle area, int32_t pixels)
{
    if (mrw_area_is_empty(area))
        return area;
    return mrw_area_between((int64_t)area.x - pixels, (int64_t)area.y - pixels,
                            right_of(area) + pixels, top_of(area) + pixels);
}

bool mrw_area_contains(mrw_rectangle outer, mrw_rectangle inner)
{
    return inner.x >= outer.x && inner.y >= outer.y && right_of(inner) <= right_of(outer) &&
           top_of(inner) <= top_of(outer);
}
