#include "core/base/geometry.h"

#include <string.h>

void mrw_read_matrix(const float values[16], mat4 matrix)
{
    memcpy(matrix, values, sizeof(mat4));
    for (int i = 0; i < 16; i++) {
        if (values[i] != 0)
            return;
    }
    glm_mat4_identity(matrix);
}

mrw_transform mrw_transform_from_radians(mrw_vec3 origin, mrw_vec3 angles)
{
    float sin_x = sinf(angles.x), cos_x = cosf(angles.x);
    float sin_y = sinf(angles.y), cos_y = cosf(angles.y);
    float sin_z = sinf(angles.z), cos_z = cosf(angles.z);
    float sin_xy = sin_x * sin_y, cos_x_sin_y = cos_x * sin_y;
    return (mrw_transform){{
        {cos_y * cos_z, sin_xy * cos_z - cos_x * sin_z, cos_x_sin_y * cos_z + sin_x * sin_z,
         origin.x},
        {cos_y * sin_z, sin_xy * sin_z + cos_x * cos_z, cos_x_sin_y * sin_z - sin_x * cos_z,
         origin.y},
        {-sin_y, sin_x * cos_y, cos_x * cos_y, origin.z},
    }};
}

mrw_transform mrw_transform_from_degrees(mrw_vec3 origin, float pitch, float yaw, float roll)
{
    return mrw_transform_from_radians(origin,
                                      (mrw_vec3){glm_rad(roll), glm_rad(pitch), glm_rad(yaw)});
}
