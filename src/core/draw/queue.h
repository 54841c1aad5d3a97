/* Holds the run that is being captured, within a budget, and drains it. */
#ifndef MRW_DRAW_QUEUE_H
#define MRW_DRAW_QUEUE_H

#include "core/draw/submit.h"

#include <marrow/renderer.h>

#define MRW_DEFAULT_QUEUE_BUDGET (1u << 20)

/* The open run, its storage and its plan. The renderer owns one for the scene and one for masks. */
typedef struct mrw_queue {
    mrw_pipeline *pipeline;
    mrw_schedule schedule;
    uint32_t mesh_budget;
    uint32_t texel_budget;

    mrw_run run;
    mrw_plan plan;
    uint32_t mesh_capacity; /* of the arrays of both, which share one block */
    mrw_texel *staging;     /* the stream of a run that is not in the ring */
    uint32_t staging_capacity;
    uint32_t prepared[2][MRW_LEVEL_FIRST_HOST]; /* of an unmerged run; see prepare_unmerged */

    /* Sees each run just before it is submitted. May be NULL. */
    void (*before_drain)(void *user, mrw_run *run);
    void *user;

    mrw_run submitted;  /* the last merged run; it has no meshes once it cannot be repeated */
    uint32_t unflushed; /* packets of this pass towards the next slice */
    mrw_gpu_timer timer;
    bool dropped; /* a run found no context to drain to */
} mrw_queue;

void mrw_queue_init(mrw_queue *queue, mrw_pipeline *pipeline, mrw_schedule schedule, size_t budget);

/* How runs are drawn under this schedule, on this GL, with the geometry that there is now. */
mrw_addressing mrw_queue_addressing(const mrw_queue *queue);

/* Whether runs with this addressing instance their rigid packets. */
static inline bool mrw_queue_instances(const mrw_queue *queue, mrw_addressing addressing)
{
    return addressing == MRW_UNIFORMS && queue->schedule != MRW_SCHEDULE_IMMEDIATE;
}

/* Makes room for a draw at the end of the run, after draining it if it is full. */
bool mrw_queue_reserve(mrw_queue *queue, uint32_t mesh_count, uint32_t texel_count,
                       mrw_error *error);

/* Makes the programs and buffers that the run's last packet needs. */
bool mrw_queue_prepare_last_packet(mrw_queue *queue, mrw_error *error);

/* Plans and submits the run, or drops it if no context is current. */
void mrw_queue_drain(mrw_queue *queue, mrw_batch_end reason);

/* Drains, and gives up the last run, since what it refers to is about to change. */
void mrw_queue_flush(mrw_queue *queue);

/* The first takes a model's packets out and closes the gaps. */
void mrw_queue_discard_model(mrw_queue *queue, const mrw_model *model);
void mrw_queue_discard(mrw_queue *queue);

/* Issues the draw calls of the last merged run again. */
bool mrw_queue_repeat(mrw_queue *queue, mrw_error *error);

/* Discards, and frees the storage. */
void mrw_queue_release(mrw_queue *queue);

#endif
