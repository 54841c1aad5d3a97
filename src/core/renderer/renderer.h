/* Everything that a renderer owns. The files of this folder are the public API over it. */
#ifndef MRW_RENDERER_RENDERER_H
#define MRW_RENDERER_RENDERER_H

#include "core/draw/capture.h"
#include "core/material/materials.h"
#include "core/model/cache.h"

#include <marrow/renderer.h>

typedef enum mrw_parts_state {
    MRW_PARTS_CLOSED,
    MRW_PARTS_OPEN,
    MRW_PARTS_REFUSED /* the rest of this model is the host's */
} mrw_parts_state;

struct mrw_renderer {
    mrw_device device;
    mrw_files files;
    char *directory;
    mrw_look look;
    mrw_mesh_styles styles;

    mrw_store store;
    mrw_model_cache models;
    mrw_materials materials;
    size_t team_color_budget;
    mrw_pose_pool poses;
    mrw_pipeline pipeline;
    mrw_queue queue;

    bool in_pass;
    mrw_pass_kind pass_kind;
    uint32_t pauses;
    mrw_parts_state parts_state;
    mrw_subject parts;

    bool shut_down;
};

bool mrw_renderer_check_alive(const mrw_renderer *renderer, mrw_error *error);

/* Leaves the rest of a draw in parts to the host, if it is of this model, which is changing. */
void mrw_renderer_refuse_parts_of(mrw_renderer *renderer, const mrw_model *model);

#endif
