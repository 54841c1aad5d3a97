/* Everything that a renderer owns. The files of this folder are the public API over it. */
#ifndef MRW_RENDERER_RENDERER_H
#define MRW_RENDERER_RENDERER_H

#include "core/draw/capture.h"
#include "core/effects/view_stack.h"
#include "core/files/directory.h"
#include "core/material/materials.h"
#include "core/model/cache.h"
#include "core/preview/admissions.h"

#include <marrow/renderer.h>

typedef enum mrw_parts_state {
    MRW_PARTS_CLOSED,
    MRW_PARTS_OPEN,
    MRW_PARTS_REFUSED /* the rest of this model is the host's */
} mrw_parts_state;

struct mrw_renderer {
    mrw_device device;
    mrw_files files;
    mrw_directory directory;
    bool placeholder_skins;
    mrw_look look;
    mrw_mesh_styles styles;

    mrw_store store;
    mrw_model_cache models;
    mrw_materials materials;
    mrw_pose_pool poses;
    mrw_pipeline pipeline;
    mrw_queue queue;
    mrw_view_stack views;
    mrw_admissions admissions;
    uint32_t preview_count;
    bool previews_added_images; /* to the GPU, since there were last no previews */
    uint32_t program_reloads;   /* previews reload theirs when this changes */

    bool in_pass;
    bool pass_is_view; /* it began outside any */
    mrw_pass_kind pass_kind;
    uint32_t pauses;
    mrw_parts_state parts_state;
    mrw_draw_desc parts_desc;
    mrw_subject parts;
    uint32_t parts_serial; /* tells whether a file callback began another model */
    bool logged_material_limit;

    bool shut_down;
};

bool mrw_renderer_check_alive(const mrw_renderer *renderer, mrw_error *error);

bool mrw_renderer_check_in_pass(const mrw_renderer *renderer, mrw_error *error);

/* Submits what is queued and draws what views have kept, before a resource changes. */
void mrw_renderer_settle(mrw_renderer *renderer);

/* Ends the pass and the views past this depth, and draws nothing of them. */
void mrw_renderer_discard_work(mrw_renderer *renderer, uint32_t view_depth);

/* False once the view has ended or been cancelled. */
bool mrw_renderer_has_view(const mrw_renderer *renderer, mrw_view_id view);

/* Composites and ends the innermost view. */
bool mrw_renderer_end_view(mrw_renderer *renderer, mrw_error *error);

/* Free the GPU's copy of a model, and of every material image. The next draw uploads it again. */
void mrw_renderer_evict_model(mrw_renderer *renderer, mrw_model_id model);
void mrw_renderer_evict_images(mrw_renderer *renderer);

/* An mrw_image_visitor for the renderer. */
void mrw_renderer_retire_image(void *renderer, mrw_material_image *image);

/* Compiles a host's program, if there is a context. On failure nothing of it is remembered. */
bool mrw_renderer_try_program(mrw_renderer *renderer, const mrw_material_program *program,
                              mrw_error *error);

/* Leaves the rest of a draw in parts to the host, if it is of this model, which is changing. */
void mrw_renderer_refuse_parts_of(mrw_renderer *renderer, const mrw_model *model);

#endif
