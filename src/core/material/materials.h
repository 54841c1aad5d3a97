/* All of a renderer's materials, and the choice among them. */
#ifndef MRW_MATERIAL_MATERIALS_H
#define MRW_MATERIAL_MATERIALS_H

#include "core/material/catalog.h"
#include "core/material/document.h"
#include "core/material/replacement.h"
#include "core/model/cache.h"

/* The renderer owns it. */
typedef struct mrw_materials {
    const mrw_model_cache *models;
    const mrw_device *device; /* for its allocator and log */
    mrw_game_files game;
    mrw_catalog programs;
    mrw_image_cache images;
    mrw_id_pool host_materials;
    mrw_listener *listeners; /* every add-on that is attached, the newest first */
    mrw_listener *binder;    /* the one that has find_bound, or NULL */
    uint32_t editor_count;   /* of those that have find_edited */
    uint32_t skin_conventions;
    bool disabled, connected, in_own_game, playing_alone;

    uint64_t last_serial;
    mrw_surface bound_surfaces[MRW_MAX_BOUND_TEXTURES]; /* of the last choice */
    bool stale_id_logged;
} mrw_materials;

/* See mrw_is_locked. */
static inline bool mrw_materials_are_locked(const mrw_materials *materials)
{
    return materials->connected && !(materials->in_own_game && materials->playing_alone);
}

static inline uint32_t mrw_materials_find_bound(const mrw_materials *materials, uint32_t entity,
                                                mrw_entity_material found[MRW_MAX_BOUND_TEXTURES])
{
    mrw_listener *binder = materials->binder;
    return entity && binder ? binder->hooks->find_bound(binder, entity, found) : 0;
}

/* Allocates nothing. Both must outlive `materials`. */
void mrw_materials_init(mrw_materials *materials, const mrw_model_cache *models,
                        const mrw_files *files);

/* One surface for each texture of the model, where NULL is the stock look; or NULL if all would be,
 * or the id is stale. `entity` and `ids` are as in mrw_draw_desc. Copy what is needed at once: the
 * result lasts only until the next call on `materials`.
 *
 * Once the files have been read, it opens none, compares no names and allocates nothing. Until then
 * file callbacks run, which may unload the model or end the pass: look at those afterwards. */
const mrw_surface *const *mrw_materials_choose(mrw_materials *materials, mrw_model_id model,
                                               uint32_t entity, const mrw_material_id *ids);

/* See mrw_query_material. `copy` may be NULL. */
bool mrw_materials_query(mrw_materials *materials, const mrw_material_query *query,
                         mrw_material_origin *origin, mrw_material **copy, mrw_error *error);

/* See mrw_model_find_replacement. */
const mrw_replacement_info *mrw_materials_find_replacement(mrw_materials *materials,
                                                           mrw_model_id model, uint32_t texture);

void mrw_materials_forget_replacements(mrw_materials *materials);

/* One of these must come before a model is freed. A NULL path stands for every document. */
void mrw_materials_forget_model(mrw_materials *materials, mrw_model *model);
void mrw_materials_forget_documents(mrw_materials *materials, const char *path);

/* The renderer's phases, each after the one before it. */
void mrw_materials_change_map(mrw_materials *materials);
void mrw_materials_disconnect(mrw_materials *materials);
void mrw_materials_release(mrw_materials *materials);

#endif
