/* The GL objects that submission needs besides the models'. Capture prepares them before it
 * publishes a packet, so that submitting cannot fail and never has to create anything. */
#ifndef MRW_DRAW_PIPELINE_H
#define MRW_DRAW_PIPELINE_H

#include "core/draw/packet.h"
#include "core/draw/programs.h"
#include "core/model/store.h"

/* A buffer, and the texture through which shaders read it. It owns both. Zeroed is none. */
typedef struct mrw_texel_buffer {
    mrw_gpu_name buffer, texture;
    uint32_t capacity; /* in texels */
} mrw_texel_buffer;

/* A buffer that stays mapped, with what a merged run needs to draw from it. The ring owns it. */
typedef struct mrw_ring_block {
    mrw_texel_buffer buffer;
    mrw_gpu_name vertex_array;
    mrw_texel *texels;
    mrw_fence *fence; /* after the last run that was drawn from it */
} mrw_ring_block;

#define MRW_MOST_WAITING_BLOCKS 7

/* The pipeline's mapped blocks. Runs are captured one after another into the current one. */
typedef struct mrw_ring {
    mrw_ring_block current;
    mrw_ring_block waiting[MRW_MOST_WAITING_BLOCKS]; /* for the GPU, oldest first */
    uint32_t waiting_count;
    uint32_t used; /* of the current block; both are in texels */
    uint32_t longest_run;
} mrw_ring;

/* The programs, buffers and vertex arrays that all queues share. The renderer owns it. */
typedef struct mrw_pipeline {
    mrw_store *store; /* a new one needs this set, and what its programs need */
    mrw_programs programs;

    mrw_texel_buffer gamma;
    bool gamma_is_current;
    mrw_ring ring;
    mrw_texel_buffer stream;            /* for a run that is not in the ring */
    const struct mrw_run *stream_owner; /* whose texels it holds */
    mrw_gpu_name packet_buffer;         /* one packet's bones, or one batch's instances */
    mrw_gpu_name vertex_arrays[MRW_ADDRESSING_COUNT];
} mrw_pipeline;

bool mrw_texel_buffer_resize(mrw_texel_buffer *texels, mrw_device *device, uint32_t count,
                             mrw_error *error);
void mrw_texel_buffer_release(mrw_texel_buffer *texels, mrw_device *device);

/* Leaves the ring's current block for an empty one of at least this many texels. It never waits:
 * if the GPU is not done with an old block, it makes a new one. */
bool mrw_pipeline_advance_ring(mrw_pipeline *pipeline, uint32_t texels, mrw_error *error);

/* For the variant and its twins; see mrw_programs_compile. The store must hold some geometry.
 * `stream_texels` is 0 unless the run is to be uploaded. */
bool mrw_pipeline_prepare(mrw_pipeline *pipeline, mrw_variant variant, uint32_t stream_texels,
                          mrw_error *error);

/* Keeps the programs. It must come before the release of the store, whose buffers it refers to. */
void mrw_pipeline_release(mrw_pipeline *pipeline);

#endif
