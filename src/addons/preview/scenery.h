/* What a preview draws besides its models: the background, the backdrop and the obstacle. */
#ifndef MRW_PREVIEW_SCENERY_H
#define MRW_PREVIEW_SCENERY_H

#include "addons/preview/backdrop.h"
#include "core/gpu/device.h"
#include "core/shaders/programs.h"

/* A new one is zeroed, but for the two settings of its pages. */
typedef struct mrw_scenery {
    mrw_backdrop backdrop;
    mrw_skin_pages pages;
    mrw_gpu_name corners;
    mrw_gpu_name backdrop_array; /* made last, so it stands for the whole upload */
    mrw_blank_array obstacle_corners;
    mrw_program backdrop_program, obstacle_program;
    mrw_error failure; /* of the last compile that failed */
} mrw_scenery;

/* How one draw shows it. */
typedef struct mrw_scenery_view {
    mrw_target target;
    bool clears_color;
    float background[4];
    bool backdrop, obstacle;
    mrw_camera camera;
    mrw_lamp lamp;
} mrw_scenery_view;

/* Takes `backdrop` over, and frees the one before. */
void mrw_scenery_replace_backdrop(mrw_scenery *scenery, mrw_device *device, mrw_backdrop backdrop);

/* Does all that can fail. It opens no file, and once it has succeeded it costs nothing. */
bool mrw_scenery_prepare(mrw_scenery *scenery, mrw_device *device, const mrw_scenery_view *view,
                         mrw_error *error);

/* Clears the depth, then draws it all. The context must be current for these two. */
void mrw_scenery_draw(const mrw_scenery *scenery, mrw_device *device, const mrw_scenery_view *view);

/* After another clear of the depth. It leaves the colour, which may hold effects by now. */
void mrw_scenery_draw_obstacle_depth(const mrw_scenery *scenery, mrw_device *device,
                                     const mrw_scenery_view *view);

/* Also forgets a failed compile. */
void mrw_scenery_release_programs(mrw_scenery *scenery, mrw_device *device);

/* Deletes every GL object. The backdrop stays in main memory, to be uploaded again. */
void mrw_scenery_evict(mrw_scenery *scenery, mrw_device *device);

#endif
