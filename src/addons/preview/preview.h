/* What the files of a preview share: its state, the loading of its models, and its controls. */
#ifndef MRW_PREVIEW_PREVIEW_H
#define MRW_PREVIEW_PREVIEW_H

#include "addons/preview/backdrop.h"
#include "core/renderer/addon.h"

#include <marrow/preview_controls.h>

#define MRW_PREVIEW_NEAR 4.0f
#define MRW_PREVIEW_FAR 4096.0f
#define MRW_ORBIT_FOV 60.0f
#define MRW_WEAPON_FOV 90.0f

/* One panel. The host owns it. */
struct mrw_preview {
    mrw_addon core;
    struct mrw_preview_registry *registry;
    bool held[MRW_MAX_PREVIEW_FILES]; /* which of the registry's models it uses */
    bool added_images;                /* to the GPU */
    mrw_backdrop backdrop;
    mrw_render_target offscreen;
    mrw_preview_result result;
    struct mrw_scene_part *parts;
    uint32_t part_capacity;

    /* A file callback may do anything to the preview while a call is under way. */
    bool busy;
    bool cancelled;
    bool closing;
};

/* Bracket each call that can read a file. The second frees a preview that was closed meanwhile. */
bool mrw_preview_begin_call(mrw_preview *preview, mrw_error *error);
mrw_preview_status mrw_preview_end_call(mrw_preview *preview, mrw_preview_status status);

/* Ask after anything that may have run a file callback. */
bool mrw_preview_check_not_cancelled(const mrw_preview *preview, mrw_error *error);

/* Finds or loads a model that can be drawn. `loaded` is null if the renderer had the model already;
 * otherwise it is for the function below, whatever the status. */
mrw_preview_status mrw_preview_find_or_load(mrw_preview *preview, const char *path,
                                            mrw_model_id *model, mrw_model_id *loaded,
                                            mrw_error *error);
void mrw_preview_unload_if_uncounted(mrw_preview *preview, mrw_model_id loaded);

/* The same two, but a model that fits the budget is counted. `model` is as in mrw_preview_load. */
mrw_preview_status mrw_preview_acquire_model(mrw_preview *preview, const char *path,
                                             mrw_model_id *model, mrw_error *error);

/* Fills in the defaults, and brings each value into its range. */
mrw_lamp mrw_lamp_resolve(const mrw_lamp *lamp);

/* From the camera's own space, where it looks along +X, to the world. */
mrw_transform mrw_preview_camera_place(const mrw_preview_camera *camera);

#endif
