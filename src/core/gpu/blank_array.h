/* The vertex array for a shader that makes its corners from gl_VertexID. It has an attribute all
 * the same, since in GL 3.3's compatibility profile only array 0 makes a vertex. */
#ifndef MRW_GPU_BLANK_ARRAY_H
#define MRW_GPU_BLANK_ARRAY_H

#include "core/gpu/device.h"

/* Zeroed is none. */
typedef struct mrw_blank_array {
    mrw_gpu_name buffer, vertex_array;
} mrw_blank_array;

/* Makes it, with room for six corners, unless it is there. */
bool mrw_blank_array_prepare(mrw_blank_array *blank, mrw_device *device, mrw_error *error);
void mrw_blank_array_release(mrw_blank_array *blank, mrw_device *device);

#endif
