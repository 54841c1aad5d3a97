/* Cameras: two OpenGL matrices, taken from the host or built here.
 *
 * Threads: any. */
#ifndef MARROW_CAMERA_H
#define MARROW_CAMERA_H

#include <marrow/base.h>

MRW_BEGIN_DECLARATIONS

/* Column-major, as glGetFloatv returns them. A matrix of zeros stands for the identity. */
typedef struct mrw_camera {
    float view[16]; /* world to eye, which looks along -Z with +Y up */
    float projection[16];
} mrw_camera;

typedef struct mrw_camera_desc {
    mrw_vec3 origin;
    mrw_vec3 angles;  /* pitch, yaw, roll; zeros look along +X, and positive pitch looks down */
    float fov_y;      /* the full vertical angle; 0 means 60 */
    float aspect;     /* width over height; 0 means 1 */
    float near_plane; /* 0 means 4 */
    float far_plane;  /* 0 means 8192 */
} mrw_camera_desc;

MRW_API mrw_camera mrw_camera_perspective_sized(const mrw_camera_desc *desc, size_t desc_size);

static inline mrw_camera mrw_camera_perspective(const mrw_camera_desc *desc)
{
    return mrw_camera_perspective_sized(desc, sizeof *desc);
}

/* The camera with another field of view, and the same shape of picture and the same depths. `fov`
 * is in degrees across a 4:3 picture, like the games' default_fov, so a wider one shows more at its
 * sides. Unless `fov` is above 0 and below 180 and the camera has perspective, it stays as it is.
 */
MRW_API mrw_camera mrw_camera_with_fov(const mrw_camera *camera, float fov);

/* Where `camera` sees what a pass with this `fov` shows at `point`, at the same depth. It puts a
 * muzzle flash or a tracer that is drawn with the world at a view model's attachment. */
MRW_API mrw_vec3 mrw_camera_match_fov(const mrw_camera *camera, float fov, mrw_vec3 point);

/* A point is in front of it if dot(normal, point) >= distance, as in the engines. */
typedef struct mrw_plane {
    mrw_vec3 normal;
    float distance;
} mrw_plane;

MRW_END_DECLARATIONS

#endif
