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

MRW_END_DECLARATIONS

#endif
