/* The two encoded sections of a model, for mdl_writer.c. */
#ifndef SAMPLES_MDL_SECTIONS_H
#define SAMPLES_MDL_SECTIONS_H

#include "buffer.h"
#include "mdl_writer.h"

static inline uint32_t sample_at_least_one(uint32_t count)
{
    return count ? count : 1;
}

/* The size of one step of a channel: the finest that lets its largest key fit 16 bits. */
float sample_channel_scale(const sample_model *model, uint32_t bone, uint32_t channel);

/* Appends a sequence's animation block and returns its offset. */
int32_t sample_write_animation(sample_buffer *file, const sample_model *model,
                               const sample_sequence *sequence);

/* Appends a submodel's meshes, vertices and normals, and returns its record, without the name. */
mrw_mdl_submodel sample_write_geometry(sample_buffer *file, const sample_submodel *submodel);

#endif
