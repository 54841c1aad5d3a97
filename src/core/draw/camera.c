#include <marrow/camera.h>

#include "core/base/descriptor.h"
#include "core/base/geometry.h"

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
