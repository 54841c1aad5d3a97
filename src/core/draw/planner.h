/* Cuts a run into batches, each of which is one draw call. It needs no backend, and never
 * reorders: a batch is a stretch of the run's meshes, and the next one starts where it ends. */
#ifndef MRW_DRAW_PLANNER_H
#define MRW_DRAW_PLANNER_H

#include "core/draw/packet.h"

#include <marrow/stats.h>

/* Instances fill the buffer that otherwise holds one packet's bones. */
#define MRW_MAX_INSTANCES (MRW_BONE_ROWS / MRW_TEXELS_IN(mrw_instance_record))

/* A stretch of this many triangles, and a quarter of its run, is worth two more calls if a lighter
 * program can draw it: one that does not discard, or one without materials. */
#define MRW_LIGHT_STRETCH_TRIANGLES 8192u

/* Values of `fallback` besides the mrw_rigid_fallback ones. */
#define MRW_NO_FALLBACK MRW_MAX_REASONS

#define MRW_NO_LAYOUT UINT8_MAX

/* A texture that a batch binds, and the slot that it goes to. */
typedef struct mrw_batch_texture {
    mrw_gpu_name name;
    uint8_t texture_class;
    uint8_t slot;
} mrw_batch_texture;

/* A stretch of a run's meshes that one draw call draws. It lies in the queue's plan. */
typedef struct mrw_batch {
    uint32_t first_mesh, mesh_count;
    uint32_t packet; /* of its first mesh; not set in a merged run */
    uint8_t texture_count;
    uint8_t layout;   /* of its slots, or MRW_NO_LAYOUT if its textures fill the first ones */
    uint8_t level;    /* the mrw_level of a surface */
    bool instanced;   /* each mesh is then a packet */
    uint8_t end;      /* mrw_batch_end */
    uint8_t fallback; /* on a packet's first batch, why it is not instanced */
    bool has_weights; /* some of its meshes do */
} mrw_batch;

/* Why a packet can never be instanced, or MRW_NO_FALLBACK. */
uint8_t mrw_rigid_obstacle(const mrw_run *run, const mrw_packet *packet);

/* The indices that cover all of some instanced meshes. */
mrw_indirect_draw mrw_instanced_draw(const mrw_mesh_draw *meshes, uint32_t count);

/* The level that draws a batch of a merged run whose meshes need at most `level`. Levels that cost
 * about the same share the run's highest, so that few programs are needed. */
mrw_level mrw_merged_level(uint32_t run_needs, mrw_level level);

/* Returns the number of batches, of which the last ends for `reason`. Both arrays have room for
 * every mesh; a batch's textures start at the number of its first. Sets each mesh's slot. */
uint32_t mrw_plan_run(mrw_run *run, mrw_batch_end reason, mrw_batch *batches,
                      mrw_batch_texture *textures);

#endif
