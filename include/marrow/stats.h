/* What was asked for, what it cost, and why it did not cost less.
 *
 * Threads: only the thread that owns the renderer. */
#ifndef MARROW_STATS_H
#define MARROW_STATS_H

#include <marrow/base.h>

MRW_BEGIN_DECLARATIONS

/* The length of the arrays indexed by a reason, with room for later ones. */
#define MRW_MAX_REASONS 24

/* Why a batch, which is one draw call, ended. The first five also end the run. */
typedef enum mrw_batch_end {
    MRW_END_PASS,
    MRW_END_BARRIER,
    MRW_END_QUEUE_FULL,
    MRW_END_RESOURCE_CHANGE,
    MRW_END_NOT_DEFERRED, /* an immediate schedule or pass, a pause, or a rewritten host skin */
    MRW_END_RASTER_STATE, /* blending, depth writing or culling changed */
    MRW_END_TEXTURE,      /* the next skin found every texture slot taken, or is of another kind */
    MRW_END_SLICE,        /* llvmpipe only: its threads get each part of a long run early */
    MRW_END_PACKET,       /* per-packet only: the next packet began */
    MRW_END_MESH_INPUTS,  /* per-packet only: the next mesh has another skin, material or flags */
    MRW_END_PROGRAM,      /* a host's program, or a long stretch that a lighter one can draw */
    MRW_END_EFFECT        /* a silhouette, an effect's step, a backdrop or debug lines */
} mrw_batch_end;

/* Why the per-packet schedule did not instance a packet. */
typedef enum mrw_rigid_fallback {
    MRW_RIGID_SEVERAL_MESHES,
    MRW_RIGID_SEVERAL_BONES,
    MRW_RIGID_TOO_LARGE,
    MRW_RIGID_OTHER_MODEL, /* the next packet is of another model, or there is none */
    MRW_RIGID_OTHER_STATE, /* the next packet differs in light, skin or raster state */
    MRW_RIGID_MATERIAL
} mrw_rigid_fallback;

/* Totals since the renderer was created, or since mrw_reset_stats. */
typedef struct mrw_stats {
    uint64_t packets;            /* one for each draw or part, and for each shell and shadow */
    uint64_t meshes;             /* in those packets */
    uint64_t triangles_selected; /* in those meshes */

    uint64_t runs; /* times that a queue drained, a silhouette's too; a clear is none */
    uint64_t draw_calls;
    uint64_t single_groups; /* multi-draws of one mesh */
    uint64_t multi_groups;  /* multi-draws of several */
    uint64_t instanced_draws;
    uint64_t instances;
    uint64_t triangles_submitted; /* includes those that instances clip away */
    uint64_t bytes_uploaded;      /* to buffers, textures and uniforms */
    uint64_t unmerged_runs;       /* drawn per packet, for a limit or a fault of a GL 3.3 driver */

    uint64_t batch_ends[MRW_MAX_REASONS];      /* by mrw_batch_end; they add up to draw_calls */
    uint64_t rigid_fallbacks[MRW_MAX_REASONS]; /* by mrw_rigid_fallback */

    /* In nanoseconds, while mrw_set_timing is on. */
    uint64_t capture_ns; /* CPU time from draws to packets, first uploads included */
    uint64_t submit_ns;  /* CPU time from packets to GL calls */
    uint64_t gpu_ns;     /* added when a later pass begins and finds it ready; nothing waits */
    uint64_t gpu_runs;   /* how many runs that covers: up to 256 are timed at once */

    uint64_t silhouettes; /* entities whose effects were composited */
    uint64_t early_masks; /* times that one had to be drawn before its view was composited */
} mrw_stats;

/* Live totals, valid until the renderer is destroyed. Queued draws count once submitted. */
MRW_API const mrw_stats *mrw_get_stats(const mrw_renderer *renderer);
MRW_API void mrw_reset_stats(mrw_renderer *renderer);

/* Off at first. It costs two readings of the clock for a draw, and two GL queries for a run. */
MRW_API void mrw_set_timing(mrw_renderer *renderer, bool on);

/* The bytes of geometry and skins that the renderer holds on the GPU, unused space included. */
MRW_API uint64_t mrw_get_gpu_bytes(const mrw_renderer *renderer);

/* The pixels of the masks that are kept for the effects of later views. */
MRW_API uint64_t mrw_get_retained_mask_pixels(const mrw_renderer *renderer);

/* A reason's name, such as "raster_state", or NULL past the last one. */
MRW_API const char *mrw_batch_end_name(mrw_batch_end reason);
MRW_API const char *mrw_rigid_fallback_name(mrw_rigid_fallback reason);

MRW_END_DECLARATIONS

#endif
