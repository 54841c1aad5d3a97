/* Frustum culling. Marrow draws whatever it is given, so test a model before posing it.
 *
 * Threads: any. */
#ifndef MARROW_FRUSTUM_H
#define MARROW_FRUSTUM_H

#include <marrow/draw.h>
#include <marrow/pose.h>

MRW_BEGIN_DECLARATIONS

/* What can be seen is in front of all of them. A plane of zeros hides nothing. */
typedef struct mrw_frustum {
    mrw_plane planes[7]; /* left, right, bottom, top, two for depth, and a pass's clip plane */
} mrw_frustum;

/* It serves every convention of depth. Where glClipControl has depth start at 0, one of the depth
 * planes lies further out than it need. */
MRW_API mrw_frustum mrw_camera_frustum(const mrw_camera *camera);

MRW_API mrw_frustum mrw_pass_frustum_sized(const mrw_pass_desc *desc, size_t desc_size);

/* With the pass's own field of view and clip plane. */
static inline mrw_frustum mrw_pass_frustum(const mrw_pass_desc *desc)
{
    return mrw_pass_frustum_sized(desc, sizeof *desc);
}

/* False if the box is empty or wholly behind a plane, so one just past a corner may pass. Take the
 * box from mrw_pose_sequence_bounds or mrw_pose_bounds, and grow it for a shell or a shadow. */
MRW_API bool mrw_frustum_sees(const mrw_frustum *frustum, mrw_bounds bounds);

MRW_END_DECLARATIONS

#endif
