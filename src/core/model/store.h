/* The GPU's copy of the models: each part is uploaded when it is first drawn, into storage that all
 * of them share. */
#ifndef MRW_MODEL_STORE_H
#define MRW_MODEL_STORE_H

#include "core/gpu/slot_layouts.h"
#include "core/model/model.h"
#include "core/shaders/shading.h"

/* Owned by mrw_team_skins. One that lost its place stays without a region until it is idle: if its
 * colours come back, it was wanted after all, and displaces no other. */
typedef struct mrw_team_skin {
    mrw_atlas_region region;
    mrw_team_colors colors;
    uint32_t last_pass;
    mrw_texture *texture;
    struct mrw_team_skin *next; /* of that texture */
    struct mrw_team_skin *older, *newer;
} mrw_team_skin;

/* The store's skins of team-coloured textures, one for each pair of colours. Those that a scene
 * keeps drawing stay, whatever the budget. Past it, a new pair first takes the place of idle
 * skins, and then that of its texture's oldest one, so that colours which change each frame use
 * no more memory than steady ones. */
typedef struct mrw_team_skins {
    mrw_device *device; /* a new one needs these three set */
    mrw_skin_pages *pages;
    uint64_t budget;

    uint64_t bytes;
    uint32_t pass;      /* counts them */
    uint32_t view_pass; /* the first of the open views; what was drawn since may be drawn again */
    mrw_team_skin *oldest, *newest;
} mrw_team_skins;

/* Also drops idle skins, oldest first, as far as they pass the budget. */
void mrw_team_skins_begin_pass(mrw_team_skins *skins, bool begins_view);

/* The renderer owns it. The models hold their places in it. */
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
    mrw_atlas_region shell_region;
} mrw_store;

void mrw_store_init(mrw_store *store, mrw_device *device, const mrw_look *look,
                    size_t team_color_budget);

/* The model must have triangles, and not yet be on the GPU for this layer. */
bool mrw_store_upload_geometry(mrw_store *store, mrw_model *model, mrw_layer layer,
                               mrw_error *error);
bool mrw_store_upload_ink_hull(mrw_store *store, mrw_model *model, mrw_error *error);

/* These upload the skin if they must. The result is NULL, or valid until the next call. */
const mrw_atlas_region *mrw_store_skin(mrw_store *store, mrw_texture *texture,
                                       mrw_team_colors colors, mrw_error *error);
const mrw_atlas_region *mrw_store_shell_skin(mrw_store *store, mrw_error *error);

/* Nothing queued may use what the following remove. */
bool mrw_store_set_shell_image(mrw_store *store, const uint8_t *rgba, uint32_t width,
                               uint32_t height, mrw_error *error);
void mrw_store_evict_host_copies(mrw_store *store, mrw_model *model);
void mrw_store_evict_skins(mrw_store *store, mrw_model *model);
void mrw_store_evict(mrw_store *store, mrw_model *model);

/* Gives the GPU storage back. Every model must have been evicted. */
void mrw_store_release(mrw_store *store);

#endif
