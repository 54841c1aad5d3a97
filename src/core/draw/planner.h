/* Cuts a run into batches, each of which is one draw call. It is a pure function, and never
 * reorders: a batch is a stretch of the run's meshes, and the next one starts where it ends. */
#ifndef MRW_DRAW_PLANNER_H
#define MRW_DRAW_PLANNER_H

#include "core/draw/packet.h"

#include <marrow/stats.h>

/* They fill the buffer that otherwise holds one packet's bones. */
#define MRW_MAX_INSTANCES (MRW_BONE_ROWS / MRW_TEXELS_IN(mrw_instance_record))

/* Above this a draw call is cheap next to its triangles, or to those that instances clip away. */
#define MRW_MAX_RIGID_INDICES 768u

/* llvmpipe's threads get no pixel to draw until it is flushed, so in one long call they idle while
 * the caller shades every vertex. A merged run reaches it in slices of at least this many. */
#define MRW_SLICE_PACKETS 80u

/* A run with too few packets for that is cut after each one that has this many triangles. */
#define MRW_SLICE_TRIANGLES 32768u

/* Values of `fallback` besides the mrw_rigid_fallback ones. */
#define MRW_NO_FALLBACK MRW_MAX_REASONS

typedef struct mrw_batch {
    uint32_t first_mesh, mesh_count;
    uint32_t packet;  /* of its first mesh; not set in a merged run */
    bool instanced;   /* each mesh is then a packet */
    uint8_t end;      /* mrw_batch_end */
    uint8_t fallback; /* on a packet's first batch, why it is not instanced */
} mrw_batch;

/* Why a packet can never be instanced, or MRW_NO_FALLBACK. */
uint8_t mrw_rigid_obstacle(const mrw_run *run, const mrw_packet *packet);

/* The indices that cover all of some instanced meshes. */
mrw_indirect_draw mrw_instanced_draw(const mrw_mesh_draw *meshes, uint32_t count);

/* Returns the number of batches, which is at most that of meshes. The last ends for `reason`. */
uint32_t mrw_plan_run(const mrw_run *run, mrw_batch_end reason, mrw_batch *batches);

#endif
