/* The GPU's copy of the models: each part is uploaded when it is first drawn, into storage that all
 * of them share. */
#ifndef MRW_MODEL_STORE_H
#define MRW_MODEL_STORE_H

#include "core/gpu/slot_layouts.h"
#include "core/model/team_skins.h"
#include "core/shading/look.h"

typedef struct mrw_store {
    mrw_device *device;
    const mrw_look *look;
    mrw_shared_buffer vertices;
    mrw_shared_buffer indices;
    mrw_skin_pages pages;
    mrw_skin_pages images; /* of materials */
    mrw_team_skins team_skins;
    mrw_slot_layouts layouts;

    mrw_image shell_image; /* owned; with no texels it is white */
    mrw_skin_slot shell_slot;
} mrw_store;

void mrw_store_init(mrw_store *store, mrw_device *device, const mrw_look *look,
                    size_t team_color_budget);

/* The model must have triangles, and not yet be on the GPU for this layer. */
bool mrw_store_upload_geometry(mrw_store *store, mrw_model *model, mrw_layer layer,
                               mrw_error *error);

/* These upload the skin if they must. The result is NULL, or valid until the next call. */
const mrw_skin_slot *mrw_store_skin(mrw_store *store, mrw_texture *texture, mrw_team_colors colors,
                                    mrw_error *error);
const mrw_skin_slot *mrw_store_shell_skin(mrw_store *store, mrw_error *error);

/* Nothing queued may use what the following remove. */
bool mrw_store_set_shell_image(mrw_store *store, const uint8_t *rgba, uint32_t width,
                               uint32_t height, mrw_error *error);
void mrw_store_evict_host_copies(mrw_store *store, mrw_model *model);
void mrw_store_evict_skins(mrw_store *store, mrw_model *model);
void mrw_store_evict(mrw_store *store, mrw_model *model);

/* Gives the GPU storage back. Every model must have been evicted. */
void mrw_store_release(mrw_store *store);

#endif
