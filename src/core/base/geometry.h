/* Between the public value types and cglm, which has no 3x4 matrix. */
#ifndef MRW_BASE_GEOMETRY_H
#define MRW_BASE_GEOMETRY_H

#include <marrow/base.h>

#include <cglm/cglm.h>

/* A public vector as a cglm argument or initialiser. */
#define MRW_XYZ(vector) ((vec3){(vector).x, (vector).y, (vector).z})

static inline mrw_vec3 mrw_vec3_from(const float values[3])
{
    return (mrw_vec3){values[0], values[1], values[2]};
}

static inline bool mrw_vec3_is_zero(mrw_vec3 vector)
{
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

static inline bool mrw_vec3_is_finite(mrw_vec3 vector)
{
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

/* Unlike glm_clamp, gives `low` for NaN, so that the result is safe to convert to an integer. */
static inline float mrw_clamp(float value, float low, float high)
{
    if (value > low)
        return value < high ? value : high;
    return low;
}

static inline mrw_vec3 mrw_transform_point(const mrw_transform *transform, mrw_vec3 point)
{
    vec3 result;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = transform->rows[axis];
        result[axis] = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
    }
    return mrw_vec3_from(result);
}

static inline mrw_transform mrw_transform_multiply(const mrw_transform *outer,
                                                   const mrw_transform *inner)
{
    mrw_transform result;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = outer->rows[axis];
        for (int column = 0; column < 4; column++)
            result.rows[axis][column] = row[0] * inner->rows[0][column] +
                                        row[1] * inner->rows[1][column] +
                                        row[2] * inner->rows[2][column];
        result.rows[axis][3] += row[3];
    }
    return result;
}

static inline bool mrw_transform_is_mirrored(const mrw_transform *transform)
{
    mat3 rotation;
    for (int axis = 0; axis < 3; axis++)
        glm_vec3_copy((float *)transform->rows[axis], rotation[axis]);
    return glm_mat3_det(rotation) < 0;
}

/* One of a camera's, where zeros stand for the identity. */
void mrw_read_matrix(const float values[16], mat4 matrix);

/* Moves to `origin` and turns by Rz Ry Rx, from the angles about X, Y and Z. */
mrw_transform mrw_transform_from_radians(mrw_vec3 origin, mrw_vec3 angles);

/* The same, with Rz(yaw) Ry(pitch) Rx(roll). */
mrw_transform mrw_transform_from_degrees(mrw_vec3 origin, float pitch, float yaw, float roll);

#endif
