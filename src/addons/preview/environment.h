/* What a preview draws besides its models: the background, the backdrop and the obstacle. */
#ifndef MRW_PREVIEW_ENVIRONMENT_H
#define MRW_PREVIEW_ENVIRONMENT_H

#include "addons/preview/backdrop.h"
#include "core/gpu/device.h"
#include "core/shaders/programs.h"

/* The backdrop and the GL objects that draw it. A preview owns it. A new one is zeroed, but for the
 * filter of its pages. */
typedef struct mrw_environment {
    mrw_backdrop backdrop;
    mrw_skin_pages pages;
    mrw_vertex_buffer backdrop_corners; /* there only if the whole backdrop is uploaded */
    mrw_vertex_buffer obstacle_corners;
    mrw_program backdrop_program, obstacle_program;
    mrw_error failure; /* of the last compile that failed */
} mrw_environment;

/* How one draw shows it. */
typedef struct mrw_environment_view {
    mrw_target target;
    bool clears_color;
    float background[4];
    bool backdrop, obstacle;
    mrw_camera camera;
    mrw_lamp lamp;
} mrw_environment_view;

/* Takes `backdrop` over, and frees the one before. */
void mrw_environment_set_backdrop(mrw_environment *environment, mrw_device *device,
                                  mrw_backdrop backdrop);

/* Does all that can fail. It opens no file, and once it has succeeded it costs nothing. */
bool mrw_environment_prepare(mrw_environment *environment, mrw_device *device,
                             const mrw_environment_view *view, mrw_error *error);

/* Clears the depth, then draws it all. The context must be current for these two. */
void mrw_environment_draw(const mrw_environment *environment, mrw_device *device,
                          const mrw_environment_view *view);

/* After another clear of the depth. It leaves the colour, which may hold effects by now. */
void mrw_environment_draw_obstacle_depth(const mrw_environment *environment, mrw_device *device,
                                         const mrw_environment_view *view);

/* Also forgets a failed compile. */
void mrw_environment_release_programs(mrw_environment *environment, mrw_device *device);

/* Deletes every GL object. The backdrop stays in main memory, to be uploaded again. */
void mrw_environment_evict(mrw_environment *environment, mrw_device *device);

#endif
