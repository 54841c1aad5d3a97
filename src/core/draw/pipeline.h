/* The GL objects that submission needs besides the models'. Capture prepares them before it
 * publishes a packet, so that submitting cannot fail and never has to create anything. */
#ifndef MRW_DRAW_PIPELINE_H
#define MRW_DRAW_PIPELINE_H

#include "core/material/catalog.h"
#include "core/model/store.h"
#include "core/shaders/programs.h"

/* A buffer, and the texture through which shaders read it. */
typedef struct mrw_texel_buffer {
    mrw_gpu_name buffer, texture;
} mrw_texel_buffer;

typedef struct mrw_pipeline {
    mrw_store *store; /* these two are all that a new one needs set */
    mrw_catalog *catalog;
    mrw_programs programs;

    mrw_texel_buffer gamma;
    bool gamma_is_current;
    mrw_texel_buffer stream;
    uint32_t stream_capacity;           /* in texels */
    const struct mrw_run *stream_owner; /* whose texels it holds */
    mrw_gpu_name packet_buffer;         /* one packet's bones, or one batch's instances */
    mrw_gpu_name vertex_texture;
    mrw_gpu_name vertex_arrays[MRW_ADDRESSING_COUNT];
} mrw_pipeline;

bool mrw_texel_buffer_resize(mrw_texel_buffer *texels, mrw_device *device, uint32_t count,
                             mrw_error *error);
void mrw_texel_buffer_release(mrw_texel_buffer *texels, mrw_device *device);

/* For a program that is not in the catalog yet. */
bool mrw_pipeline_compile_with(mrw_pipeline *pipeline, mrw_variant variant,
                               const mrw_material_program *program, mrw_error *error);
bool mrw_pipeline_compile(mrw_pipeline *pipeline, mrw_variant variant, mrw_error *error);

/* The store must hold some geometry. */
bool mrw_pipeline_prepare(mrw_pipeline *pipeline, mrw_variant variant, uint32_t stream_texels,
                          mrw_error *error);

/* Keeps the programs. It must come before the release of the store, whose buffers it refers to. */
void mrw_pipeline_release(mrw_pipeline *pipeline);

#endif
