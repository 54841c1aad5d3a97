#include "core/base/geometry.h"

void mrw_quaternion_from_angles(const float radians[3], versor rotation)
{
    float sin_x = sinf(radians[0] / 2), cos_x = cosf(radians[0] / 2);
    float sin_y = sinf(radians[1] / 2), cos_y = cosf(radians[1] / 2);
    float sin_z = sinf(radians[2] / 2), cos_z = cosf(radians[2] / 2);
    rotation[0] = sin_x * cos_y * cos_z - cos_x * sin_y * sin_z;
    rotation[1] = cos_x * sin_y * cos_z + sin_x * cos_y * sin_z;
    rotation[2] = cos_x * cos_y * sin_z - sin_x * sin_y * cos_z;
    rotation[3] = cos_x * cos_y * cos_z + sin_x * sin_y * sin_z;
}

mrw_transform mrw_transform_from(const versor rotation, const float position[3])
{
    mat3 columns;
    glm_quat_mat3((float *)rotation, columns);
    mrw_transform result;
    for (int axis = 0; axis < 3; axis++) {
        for (int column = 0; column < 3; column++)
            result.rows[axis][column] = columns[column][axis];
        result.rows[axis][3] = position[axis];
    }
    return result;
}

mrw_transform mrw_transform_from_degrees(mrw_vec3 origin, float pitch, float yaw, float roll)
{
    versor rotation;
    mrw_quaternion_from_angles((vec3){glm_rad(roll), glm_rad(pitch), glm_rad(yaw)}, rotation);
    return mrw_transform_from(rotation, MRW_XYZ(origin));
}
