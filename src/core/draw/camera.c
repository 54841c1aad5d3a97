/* The public calls on cameras and frustums. */
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/model.h"

#include <marrow/camera.h>
#include <marrow/frustum.h>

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

/* How much larger `fov` makes the picture. */
static float magnification(const mrw_camera *camera, float fov)
{
    const float *projection = camera->projection;
    float half_height = fabsf(projection[11]) / glm_vec2_norm((vec2){projection[1], projection[5]});
    if (!(fov > 0 && fov < 180 && half_height > 0 && isfinite(half_height)))
        return 1;
    return half_height / (0.75f * tanf(glm_rad(fov) / 2));
}

mrw_camera mrw_camera_with_fov(const mrw_camera *camera, float fov)
{
    mrw_camera changed = *camera;
    float scale = magnification(camera, fov);
    for (int i = 0; i < 8; i++) /* the columns of the eye's X and Y */
        changed.projection[i] *= scale;
    return changed;
}

mrw_vec3 mrw_camera_match_fov(const mrw_camera *camera, float fov, mrw_vec3 point)
{
    mat4 eye_from_world, world_from_eye;
    mrw_read_matrix(camera->view, eye_from_world);
    glm_mat4_inv(eye_from_world, world_from_eye);
    vec3 step;
    glm_mat4_mulv3(eye_from_world, MRW_XYZ(point), 1, step);
    glm_vec3_scale((vec3){step[0], step[1], 0}, magnification(camera, fov) - 1, step);
    glm_mat4_mulv3(world_from_eye, step, 0, step);
    return (mrw_vec3){point.x + step[0], point.y + step[1], point.z + step[2]};
}

mrw_frustum mrw_camera_frustum(const mrw_camera *camera)
{
    mat4 view, projection, rows;
    mrw_read_matrix(camera->view, view);
    mrw_read_matrix(camera->projection, projection);
    glm_mat4_mul(projection, view, rows);
    glm_mat4_transpose(rows);
    /* Not glm_frustum_planes, which divides by the zero normal of an infinitely far plane. */
    mrw_frustum frustum = {0};
    for (int i = 0; i < 6; i++) {
        vec4 plane;
        (i % 2 ? glm_vec4_sub : glm_vec4_add)(rows[3], rows[i / 2], plane);
        frustum.planes[i] = (mrw_plane){mrw_vec3_from(plane), -plane[3]};
    }
    return frustum;
}

mrw_frustum mrw_pass_frustum_sized(const mrw_pass_desc *desc, size_t desc_size)
{
    mrw_pass_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    const mrw_camera camera = mrw_camera_with_fov(&given.camera, given.fov);
    mrw_frustum frustum = mrw_camera_frustum(&camera);
    frustum.planes[6] = given.clip_plane;
    return frustum;
}

bool mrw_frustum_sees(const mrw_frustum *frustum, mrw_bounds bounds)
{
    for (size_t i = 0; i < MRW_COUNT_OF(frustum->planes); i++) {
        const mrw_vec3 normal = frustum->planes[i].normal;
        const mrw_vec3 foremost =
            mrw_bounds_corner(&bounds, (normal.x > 0) | (normal.y > 0) << 1 | (normal.z > 0) << 2);
        if (glm_vec3_dot(MRW_XYZ(normal), MRW_XYZ(foremost)) < frustum->planes[i].distance)
            return false;
    }
    return !mrw_bounds_are_empty(&bounds);
}
