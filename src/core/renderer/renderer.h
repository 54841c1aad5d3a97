/* Everything that a renderer owns. The files of this folder are the public API over it. */
#ifndef MRW_RENDERER_RENDERER_H
#define MRW_RENDERER_RENDERER_H

#include "core/draw/capture.h"
#include "core/effects/view_stack.h"
#include "core/io/directory.h"
#include "core/material/materials.h"
#include "core/model/cache.h"

#include <marrow/renderer.h>

typedef enum mrw_event {
    MRW_EVENT_CONNECTION_CHANGED,
    MRW_EVENT_LOCKED,       /* within one connection: see mrw_is_locked */
    MRW_EVENT_MAP_CHANGED,  /* also at a disconnect */
    MRW_EVENT_GPU_RELEASED, /* delete every GL object, through mrw_device_delete */
    MRW_EVENT_SHUT_DOWN     /* free every material and document, and take out the other hooks */
} mrw_event;

/* The hook through which an add-on follows a renderer's life. It lies in the add-on's own state.
 * The other two hooks choose materials, and are in materials.h. */
typedef struct mrw_listener {
    void (*notify)(struct mrw_listener *listener, mrw_event event); /* may remove itself */
    struct mrw_listener *next;
} mrw_listener;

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
    mrw_listener *listeners;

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

void mrw_renderer_add_listener(mrw_renderer *renderer, mrw_listener *listener);
void mrw_renderer_remove_listener(mrw_renderer *renderer, mrw_listener *listener);
void mrw_renderer_notify(mrw_renderer *renderer, mrw_event event);

/* The listener with this function, or NULL. An add-on finds its state for a renderer so. */
mrw_listener *mrw_renderer_find_listener(const mrw_renderer *renderer,
                                         void (*notify)(mrw_listener *, mrw_event));

bool mrw_renderer_check_alive(const mrw_renderer *renderer, mrw_error *error);

bool mrw_renderer_check_in_pass(const mrw_renderer *renderer, mrw_error *error);
bool mrw_renderer_check_no_pass(const mrw_renderer *renderer, mrw_error *error);

/* Submits what is queued and draws what views have kept, before a resource changes. */
void mrw_renderer_flush(mrw_renderer *renderer);

/* Ends the pass and the views past this depth, and draws nothing of them. */
void mrw_renderer_discard_work(mrw_renderer *renderer, uint32_t view_depth);

/* False once the view has ended or been cancelled. */
bool mrw_renderer_has_view(const mrw_renderer *renderer, mrw_view_id view);

/* Free the GPU's copy of a model, and of every material image. The next draw uploads it again. */
void mrw_renderer_evict_model(mrw_renderer *renderer, mrw_model_id model);
void mrw_renderer_evict_images(mrw_renderer *renderer);

#endif
