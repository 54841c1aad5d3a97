/* Materials on the GPU. A mesh's values are a record in the stream and its images are tiles in
 * pages, so neither is GL state, and meshes that differ only in them share a draw call. */
#ifndef MRW_DRAW_SURFACE_RECORD_H
#define MRW_DRAW_SURFACE_RECORD_H

#include "core/draw/packet.h"
#include "core/draw/pipeline.h"
#include "core/gpu/image_tile.h"

typedef struct mrw_surface_header {
    uint32_t packet; /* the offset of its record */
    uint32_t mark;
    uint32_t unused[2];
} mrw_surface_header;

/* As surface.glsl reads it. The values follow. */
typedef struct mrw_surface_record {
    mrw_surface_header header;
    mrw_image_record images[MRW_MAX_MATERIAL_IMAGES];
} mrw_surface_record;

/* 0 for NULL. */
static inline uint32_t mrw_surface_texels(const mrw_surface *surface)
{
    return surface ? MRW_SURFACE_VALUES + surface->program->value_count / 4 : 0;
}

/* Gives the meshes of the run's last packet their materials. The room must have been reserved. */
bool mrw_dress_packet(mrw_store *store, mrw_run *run, mrw_packet *packet,
                      const mrw_surface *const *surfaces, mrw_error *error);

typedef struct mrw_parameter_macros {
    char roles[2048], others[8192];
} mrw_parameter_macros;

/* The result points into `macros`. */
mrw_material_source mrw_surface_source(const mrw_material_program *program,
                                       mrw_parameter_macros *macros);

#endif
