#include "core/draw/view.h"

#include "core/base/base.h"
#include "core/base/geometry.h"

#include <marrow/camera.h>

/* In seconds. At the fastest speed of a material its ticks still fit 32 bits. */
#define LATEST_TIME 7e7f

static_assert(sizeof(mrw_view_uniforms) == sizeof(vec4) * MRW_VIEW_TEXELS, "see common.glsl");

static void read_matrix(const float values[16], mat4 matrix)
{
    glm_mat4_identity(matrix);
    for (int i = 0; i < 16; i++) {
        if (values[i] != 0) {
            memcpy(matrix, values, sizeof(mat4));
            return;
        }
    }
}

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
    read_matrix(camera->view, eye_from_world);
    read_matrix(camera->projection, projection);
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

bool mrw_view_build(mrw_view *view, const mrw_pass_desc *desc, mrw_error *error)
{
    if ((unsigned)desc->fog.mode > MRW_FOG_EXP2)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the fog's mode is not an mrw_fog_mode");
    if ((unsigned)desc->host_state > MRW_HOST_STATE_STEADY)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the pass's host_state is not an mrw_host_state");
    if (desc->viewport.width < 0 || desc->viewport.height < 0 || desc->clip.width < 0 ||
        desc->clip.height < 0)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the viewport or the clip has a negative size");

    bool whole_range = desc->depth_range[0] == 0 && desc->depth_range[1] == 0;
    *view = (mrw_view){
        .target = {.framebuffer = desc->framebuffer,
                   .viewport = desc->viewport,
                   .clip = desc->clip,
                   .depth_range = {desc->depth_range[0], whole_range ? 1 : desc->depth_range[1]},
                   .keep_host_clipping = desc->keep_host_clipping},
        .has_steady_host = desc->host_state == MRW_HOST_STATE_STEADY};
    set_camera(view, &desc->camera);
    set_fog(view, &desc->fog);
    view->uniforms.time = mrw_clamp(desc->time, 0, LATEST_TIME);

    /* A shell's chrome is seen from a distant point that circles the world. */
    float phase = desc->time * (desc->shell_frequency != 0 ? desc->shell_frequency : 2.2f);
    glm_vec3_scale((vec3){cosf(phase), sinf(phase), cosf(0.33f * phase)}, 4000,
                   view->uniforms.shell_eye);
    return true;
}

static float or_default(float value, float fallback)
{
    return value != 0 ? value : fallback;
}

mrw_camera mrw_camera_perspective_sized(const mrw_camera_desc *desc, size_t desc_size)
{
    mrw_camera_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    mrw_transform pose =
        mrw_transform_from_degrees(given.origin, given.angles.x, given.angles.y, given.angles.z);
    vec3 forward = {pose.rows[0][0], pose.rows[1][0], pose.rows[2][0]};
    vec3 up = {pose.rows[0][2], pose.rows[1][2], pose.rows[2][2]};

    /* Turned at the origin and moved afterwards: far from it, eye + forward loses the direction. */
    mat4 view, projection;
    glm_look(GLM_VEC3_ZERO, forward, up, view);
    glm_translate(view, (vec3){-given.origin.x, -given.origin.y, -given.origin.z});
    glm_perspective(glm_rad(or_default(given.fov_y, 60)), or_default(given.aspect, 1),
                    or_default(given.near_plane, 4), or_default(given.far_plane, 8192), projection);

    mrw_camera camera;
    memcpy(camera.view, view, sizeof view);
    memcpy(camera.projection, projection, sizeof projection);
    return camera;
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
