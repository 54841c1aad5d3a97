/* Xash3D's planar shadow, which Marrow draws, and a client's blob, which waits behind the queue. */
#ifndef MRW_INTERCEPTOR_SHADOWS_H
#define MRW_INTERCEPTOR_SHADOWS_H

#include "abi/studio.h"

#include <marrow/goldsrc.h>

#define MRW_MAX_WAITING_BLOBS 128

/* The arguments of a client's shadow sprite, copied while it waits. */
typedef struct mrw_blob_shadow {
    int sprite;
    float corners[4][3];
    bool culls;
} mrw_blob_shadow;

/* The ground for a planar shadow, and the blobs behind the queue. The interceptor's. */
typedef struct mrw_engine_shadows {
    float ground; /* the height of the engine's light spot */
    uint32_t blob_count;
    mrw_blob_shadow blobs[MRW_MAX_WAITING_BLOBS];
} mrw_engine_shadows;

/* After StudioDynamicLight. */
void mrw_follow_light_spot(mrw_interceptor *self, const engine_entity *entity);

/* Whether the engine's GL_StudioDrawShadow would draw this entity's. */
bool mrw_has_planar_shadow(const mrw_interceptor *self, const engine_entity *entity);

/* False leaves the blob to the caller, who must first drain the queue. */
bool mrw_queue_blob_shadow(mrw_interceptor *self, int sprite, float *const corners[4]);

/* Call it once the queue has drained. */
void mrw_draw_blob_shadows(mrw_interceptor *self);

#endif
