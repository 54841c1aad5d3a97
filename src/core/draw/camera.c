#include "core/draw/camera.h"

#include "core/base/base.h"

void mrw_read_matrix(const float values[16], mat4 matrix)
{
    glm_mat4_identity(matrix);
    for (int i = 0; i < 16; i++) {
        if (values[i] != 0) {
            memcpy(matrix, values, sizeof(mat4));
            return;
        }
    }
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

/* How much larger `fov` makes the picture. */
static float magnification(const mrw_camera *camera, float fov)
{
    const float *projection = camera->projection;
    float half_height = fabsf(projection[11]) / hypotf(projection[1], projection[5]);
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
