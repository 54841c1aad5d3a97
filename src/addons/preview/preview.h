/* A preview, as the files that implement its calls share it. */
#ifndef MRW_PREVIEW_PREVIEW_H
#define MRW_PREVIEW_PREVIEW_H

#include "addons/preview/admissions.h"
#include "addons/preview/staging.h"
#include "core/gpu/render_target.h"
#include "core/renderer/renderer.h"

/* One model of the scene that is being drawn. */
typedef struct mrw_preview_part {
    mrw_preview_model entry;
    mrw_model_id model; /* null if it did not load */
    uint32_t leader;    /* the index of its carrier, or its own */
    uint32_t draw;      /* its number in the view, or UINT32_MAX */
} mrw_preview_part;

/* What a renderer's previews share. It frees itself once there is no preview and no count of files
 * to remember. */
typedef struct mrw_preview_registry {
    mrw_listener listener;
    mrw_renderer *renderer;
    mrw_admissions admissions;
    uint32_t preview_count;
    bool added_images; /* to the GPU, since there were last no previews */
} mrw_preview_registry;

struct mrw_preview {
    mrw_listener listener;
    mrw_preview_registry *registry;
    mrw_renderer *renderer;
    mrw_claims claims;
    mrw_scenery scenery;
    mrw_render_target canvas;
    mrw_preview_result result;
    mrw_preview_part *parts;
    uint32_t part_capacity;
    bool programs_are_stale; /* the scenery's */

    /* A file callback may do anything to the preview while a call is under way. */
    bool busy;
    bool cancelled;
    bool closing;
    uint32_t session; /* of the models, when the call began */
};

/* Brackets each call that can read a file. Leaving frees a preview that was closed meanwhile. */
bool mrw_preview_enter(mrw_preview *preview, mrw_error *error);
mrw_preview_status mrw_preview_leave(mrw_preview *preview, mrw_preview_status status);

/* Ask after anything that may have run a file callback. */
bool mrw_preview_may_go_on(const mrw_preview *preview, mrw_error *error);

/* Finds or loads a model that can be drawn, and counts it. */
mrw_preview_status mrw_preview_admit(mrw_preview *preview, const char *path, mrw_model_id *model,
                                     mrw_error *error);

/* The same without counting. `loan` is null if the renderer had the model already; otherwise it is
 * for mrw_preview_give_back, whatever the status. */
mrw_preview_status mrw_preview_borrow(mrw_preview *preview, const char *path, mrw_model_id *model,
                                      mrw_model_id *loan, mrw_error *error);
void mrw_preview_give_back(mrw_preview *preview, mrw_model_id loan);

#endif
