/* All that an add-on has of a renderer beyond the public API. The renderer's own structure, its
 * queue, its views and its choice of materials stay hidden. hooks.h has the calls the other way. */
#ifndef MRW_RENDERER_ADDON_H
#define MRW_RENDERER_ADDON_H

#include "core/draw/view.h"
#include "core/effects/steps.h"
#include "core/material/document.h"
#include "core/model/cache.h"

#include <marrow/renderer.h>
#include <marrow/views.h>

/* What a renderer lends, for as long as it lasts. An add-on's state starts with one. */
typedef struct mrw_addon {
    mrw_listener listener;
    mrw_renderer *renderer; /* NULL once it is detached */
    mrw_device *device;     /* the allocator, the log and the GPU */
    const mrw_look *look;
    const mrw_game_files *game;
    const mrw_model_cache *models;
    mrw_catalog *catalog; /* to make materials with */
    mrw_steps *steps;     /* to draw triangles of its own with */
    const mrw_view *view; /* of the open pass */
} mrw_addon;

/* For the length of a call, in an add-on that keeps no state. It is not attached. */
mrw_addon mrw_addon_of(const mrw_renderer *renderer);

void mrw_renderer_set_image_hooks(mrw_renderer *renderer, mrw_image_hooks hooks);

/* Allocates `size` zeroed bytes of state, and attaches them. Fails after a shutdown. */
void *mrw_addon_create(mrw_renderer *renderer, const mrw_hooks *hooks, size_t size,
                       mrw_error *error);

/* The state of the newest add-on with these hooks, or NULL. */
void *mrw_addon_find(const mrw_renderer *renderer, const mrw_hooks *hooks);

/* After the first, no hook is called. The second also frees the state. */
void mrw_addon_detach(mrw_addon *addon);
void mrw_addon_destroy(mrw_addon *addon);

/* What an add-on may ask. */

bool mrw_renderer_check_alive(const mrw_renderer *renderer, mrw_error *error);
bool mrw_renderer_check_in_pass(const mrw_renderer *renderer, mrw_error *error);
bool mrw_renderer_check_no_pass(const mrw_renderer *renderer, mrw_error *error);

/* False once the view has ended or been cancelled. */
bool mrw_renderer_has_view(const mrw_renderer *renderer, mrw_view_id view);

/* Asks the hook find_bound, if an add-on has it. */
uint32_t mrw_renderer_find_bound(const mrw_renderer *renderer, uint32_t entity,
                                 mrw_entity_material found[MRW_MAX_BOUND_TEXTURES]);

/* As mrw_query_material, but the caller gets the copy itself. NULL on failure. */
mrw_material *mrw_renderer_copy_material(mrw_renderer *renderer, const mrw_material_query *query,
                                         mrw_error *error);

/* How many of the materials' images are on the GPU. */
uint32_t mrw_renderer_count_images(const mrw_renderer *renderer);

/* What it may have done. */

/* Reads the files that a draw of the model with these materials will need. File callbacks run. */
void mrw_renderer_read_materials(mrw_renderer *renderer, mrw_model_id model,
                                 const mrw_material_id *materials);

/* mrw_draw, as if materials were switched off. */
bool mrw_renderer_draw_stock(mrw_renderer *renderer, const mrw_draw_desc *desc, mrw_error *error);

/* Free the GPU's copy of a model, of every material image, and the targets of effects unless a view
 * is open. The next draw makes again what it needs. */
void mrw_renderer_evict_model(mrw_renderer *renderer, mrw_model_id model);
void mrw_renderer_evict_images(mrw_renderer *renderer);
void mrw_renderer_evict_targets(mrw_renderer *renderer);

#endif
