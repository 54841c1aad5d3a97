/* The GL names of the engine's skins, and the team-coloured ones that it makes for each entity. */
#ifndef MRW_INTERCEPTOR_SKINS_H
#define MRW_INTERCEPTOR_SKINS_H

#include "interceptor/models.h"

/* Entities this far apart share a record, and end a run if both have team colours. */
#define MRW_TEAM_RECORD_COUNT 1024
#define MRW_TEAM_NAME_COUNT 6

/* The engine makes an entity's textures anew when any of this changes. */
typedef struct mrw_team_key {
    const engine_model *render_model, *entity_model;
    int top, bottom;
} mrw_team_key;

/* One entity's set of textures, as it was when Marrow last drew with it. */
typedef struct mrw_team_record {
    int32_t owner;
    mrw_team_key key;
    uint32_t run;         /* the last that drew with it */
    uint32_t masked_view; /* the last whose silhouettes may read it */
    uint32_t revision;    /* for which `names` hold */
    uint32_t name_count;
    struct {
        const mrw_engine_texture *texture;
        uint32_t name;
    } names[MRW_TEAM_NAME_COUNT];
} mrw_team_record;

/* What is known of the engine's team-coloured textures. The interceptor's. */
typedef struct mrw_engine_skins {
    uint32_t revision; /* a name holds while it is unchanged; from 1 */
    int top, bottom;   /* as the client last set them */
    bool are_colored;  /* it did so since the last header or restore, which Xash3D requires */
    /* A bit for each record that this view has used, so that other entities touch none. */
    uint32_t in_use[MRW_TEAM_RECORD_COUNT / 32];
    mrw_team_record records[MRW_TEAM_RECORD_COUNT];
} mrw_engine_skins;

/* Sets the current model's host skin for this texture to what StudioSetupSkin would bind. */
void mrw_resolve_skin(mrw_interceptor *self, const engine_entity *entity, mrw_mdl_header *header,
                      uint32_t texture);

/* Each comes before the engine's call. The second is for a StudioSetupSkin that is not Marrow's:
 * the client's own, or those in a part that the engine draws. */
void mrw_on_team_colors(mrw_interceptor *self, int top, int bottom);
void mrw_on_foreign_skin(mrw_interceptor *self);

#endif
