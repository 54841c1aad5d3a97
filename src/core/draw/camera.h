/* The public calls on cameras, and what a pass shares with them. */
#ifndef MRW_DRAW_CAMERA_H
#define MRW_DRAW_CAMERA_H

#include "core/base/geometry.h"

#include <marrow/camera.h>

/* One of a camera's, where zeros stand for the identity. */
void mrw_read_matrix(const float values[16], mat4 matrix);

#endif
