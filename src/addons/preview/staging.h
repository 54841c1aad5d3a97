/* From a scene's description to rectangles, cameras and bones. Nothing here touches GL. */
#ifndef MRW_PREVIEW_STAGING_H
#define MRW_PREVIEW_STAGING_H

#include "addons/preview/scenery.h"
#include "core/model/model.h"

/* Whether the viewport, the clip and the camera can be drawn on a GL with this largest side. */
bool mrw_staging_check(const mrw_preview_scene *scene, uint32_t largest_side, mrw_error *error);

/* The scene must have passed the check. A clip of no width means that nothing can be seen. */
mrw_scenery_view mrw_staging_view(const mrw_preview_scene *scene);

/* The scene's camera, with this horizontal field of view. */
mrw_camera mrw_staging_camera(const mrw_preview_scene *scene, float fov);

/* A posed model, which a carried one may follow. */
typedef struct mrw_staged_pose {
    const mrw_model *model;
    mrw_transform bones[MRW_MAX_BONES];
} mrw_staged_pose;

/* In the model's own space: the world's or the camera's. `carrier` is NULL, or the pose that it
 * follows; `place` is then the carrier's entry, and otherwise the same as `entry`. */
bool mrw_staging_pose(mrw_staged_pose *pose, const mrw_preview_model *entry,
                      const mrw_preview_model *place, const mrw_staged_pose *carrier,
                      mrw_error *error);

/* Puts the model at rest, and aims the scene's camera at it. */
void mrw_staging_thumbnail(mrw_staged_pose *pose, mrw_preview_scene *scene);

void mrw_staging_move(mrw_staged_pose *pose, const mrw_transform *by);

#endif
