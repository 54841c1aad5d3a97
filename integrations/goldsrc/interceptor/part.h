/* One body part at StudioDrawPoints, and the verdict on it. */
#ifndef MRW_INTERCEPTOR_PART_H
#define MRW_INTERCEPTOR_PART_H

#include "interceptor/interceptor.h"

typedef struct mrw_engine_part {
    const engine_entity *entity;
    uint32_t forced_flags;
    bool is_shell;

    /* Once the model is loaded. */
    mrw_mdl_header *texture_header;
    uint32_t submodel_index;
    const mrw_submodel_info *submodel;
    bool has_additive_mesh;

    mrw_refusal refusal;
    const char *cause; /* NULL unless it is refused; may be the error's message */
    mrw_error error;
} mrw_engine_part;

static inline bool mrw_refuse_part(mrw_engine_part *part, mrw_refusal refusal, const char *cause)
{
    part->refusal = refusal;
    part->cause = cause;
    return false;
}

/* Temporary entities have none. The view model has its player's. */
static inline uint32_t mrw_index_of(const engine_entity *entity)
{
    return entity->index > 0 ? (uint32_t)entity->index : 0;
}

/* Whether the engine would draw it in a way that Marrow can, whatever the model holds. */
bool mrw_check_engine_state(const mrw_interceptor *self, mrw_engine_part *part);

/* Checks its meshes likewise, and asks the engine for their skins. */
bool mrw_resolve_meshes(mrw_interceptor *self, mrw_engine_part *part);

/* Counts it, and tells the observer. */
void mrw_report_part(mrw_interceptor *self, const mrw_engine_part *part);

#endif
