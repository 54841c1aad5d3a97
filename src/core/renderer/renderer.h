/* Everything that a renderer owns. Only the files of this folder see it. */
#ifndef MRW_RENDERER_RENDERER_H
#define MRW_RENDERER_RENDERER_H

#include "core/draw/capture.h"
#include "core/effects/view_stack.h"
#include "core/io/directory.h"
#include "core/material/materials.h"
#include "core/renderer/addon.h"

/* The host owns it, and it owns all below. */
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

    bool in_pass;
    bool pass_is_view; /* it began outside any */
    mrw_pass_kind pass_kind;
    uint32_t pauses;
    bool in_parts;
    mrw_draw_desc parts_desc;
    mrw_checked_draw parts; /* it has no model once the rest is the host's */
    uint32_t parts_serial;  /* tells whether a file callback began another model */
    bool logged_material_limit;

    bool shut_down;
};

void mrw_renderer_notify(mrw_renderer *renderer, mrw_event event);

/* Submits what is queued and draws what views have kept, before a resource changes. */
void mrw_renderer_flush(mrw_renderer *renderer);

/* Ends the pass and the views past this depth, and draws nothing of them. */
void mrw_renderer_discard_work(mrw_renderer *renderer, uint32_t view_depth);

#endif
