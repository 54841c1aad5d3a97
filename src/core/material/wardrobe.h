/* What one model's textures wear according to its document, worked out when it is first drawn. */
#ifndef MRW_MATERIAL_WARDROBE_H
#define MRW_MATERIAL_WARDROBE_H

#include "core/material/materials.h"

typedef struct mrw_worn_texture {
    mrw_name_keys keys;
    mrw_material *material; /* the document's, or NULL */
} mrw_worn_texture;

typedef struct mrw_wardrobe {
    uint64_t ticket; /* no other wardrobe has had it */
    uint32_t texture_count;
    mrw_worn_texture *textures;
    const mrw_surface **surfaces; /* of the last choice, by texture */
    mrw_document *document;       /* NULL if no entry applies, and while it is being read */
    const char *path;             /* of the document */
    uint64_t path_key;
} mrw_wardrobe;

/* NULL if the id is stale, or the model has none yet. */
static inline mrw_wardrobe *mrw_wardrobe_find(const mrw_materials *materials, mrw_model_id model)
{
    bool may_exist = model.index < materials->wardrobe_count &&
                     mrw_id_pool_find(&materials->models->ids, model.index, model.generation);
    return may_exist ? materials->wardrobes[model.index] : NULL;
}

/* Makes the wardrobe of a model that has none, reading its document and logging its faults. File
 * callbacks run. It fails if the id is stale, or if it was cancelled or memory ran out, of which
 * nothing is remembered. */
bool mrw_wardrobe_read(mrw_materials *materials, mrw_model_id model, mrw_error *error);

#endif
