/* All of a renderer's materials, and the choice among them. */
#ifndef MRW_MATERIAL_MATERIALS_H
#define MRW_MATERIAL_MATERIALS_H

#include "core/material/catalog.h"
#include "core/material/document.h"
#include "core/material/replacement.h"
#include "core/model/cache.h"

#include <marrow/bindings.h>

/* The material that an entity has on one texture. The hook that gives it owns both pointers. */
typedef struct mrw_entity_material {
    uint64_t texture_key;
    mrw_material *material; /* gives the program and the images */
    const float *values;    /* in place of the material's */
} mrw_entity_material;

/* Its material with its values, of which those that differ count as set. */
mrw_material *mrw_entity_material_copy(const mrw_entity_material *bound, mrw_error *error);

/* The hook that gives entities materials of their own, above their model's document. */
typedef struct mrw_entity_hook {
    /* Fills in at most one for each texture, and returns how many. It is asked anew for each draw,
     * and after each file callback. It reads no file. */
    uint32_t (*find)(void *user, uint32_t entity,
                     mrw_entity_material found[MRW_MAX_BOUND_TEXTURES]);
    void *user;
} mrw_entity_hook;

/* A hook that stands in for one model's document, and unless locked comes before all else. Its
 * owner links it, and unlinks it at shutdown at the latest. */
typedef struct mrw_document_hook {
    struct mrw_document_hook *next;
    uint64_t document_key; /* mrw_name_key of the document's path */
    mrw_material *(*find)(const struct mrw_document_hook *hook, uint64_t texture_key);
} mrw_document_hook;

/* The renderer owns it. */
struct mrw_materials {
    const mrw_model_cache *models;
    const mrw_device *device; /* for its allocator and log */
    mrw_game_files game;
    mrw_catalog programs;
    mrw_image_cache images;
    mrw_id_pool host_materials;
    mrw_entity_hook entity_hook;
    mrw_document_hook *document_hooks; /* the newest first */
    mrw_skin_hook *skin_hook;          /* may be NULL */
    uint32_t skin_conventions;
    bool disabled, connected, in_own_game, playing_alone;

    uint64_t last_serial;
    mrw_surface bound_surfaces[MRW_MAX_BOUND_TEXTURES]; /* of the last choice */
    bool stale_id_logged;
};

/* See mrw_is_locked. */
static inline bool mrw_materials_are_locked(const mrw_materials *materials)
{
    return materials->connected && !(materials->in_own_game && materials->playing_alone);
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

/* Turns off what would show an entity through walls, or remove or move its pixels. */
void mrw_zero_guarded_values(const mrw_material_program *program, float *values);

/* Checks the path, then reads and parses the preset, logging the materials that it drops. File
 * callbacks run; a map change in one gives MRW_ERROR_CANCELLED. Free it with mrw_document_free. */
mrw_document *mrw_materials_read_preset(mrw_materials *materials, const char *path,
                                        mrw_error *error);

/* The text of one material, in which any fault is an error. */
mrw_material *mrw_materials_parse(mrw_materials *materials, const char *json, mrw_error *error);

bool mrw_materials_check(mrw_materials *materials, const mrw_check_desc *desc, mrw_error *error);

void mrw_materials_forget_replacements(mrw_materials *materials);

/* One of these must come before a model is freed. A NULL path stands for every document. */
void mrw_materials_forget_model(mrw_materials *materials, mrw_model *model);
void mrw_materials_forget_documents(mrw_materials *materials, const char *path);

/* The renderer's phases, each after the one before it. */
void mrw_materials_change_map(mrw_materials *materials);
void mrw_materials_disconnect(mrw_materials *materials);
void mrw_materials_release(mrw_materials *materials);

#endif
