/* Builds a model's indexed geometry: equal corners merged, and the triangles in two orders. */
#ifndef MRW_MODEL_MESH_BUILDER_H
#define MRW_MODEL_MESH_BUILDER_H

#include "core/model/model.h"

#define MRW_HAS_WEIGHTS 0x8000u

/* Two texels, which prelude.vert unpacks. */
typedef struct mrw_vertex {
    float position[3];
    uint8_t bone;
    uint8_t normal_bone;
    union {
        uint16_t mesh; /* so that an instance can clip away the bodies that it does not show */
        uint16_t edge_count;  /* on a shell, which is never instanced; see shell_normal */
        uint16_t weights_low; /* on a weighted surface, which is not either */
    };
    int16_t normal[3];   /* a direction: the shader makes it unit */
    uint16_t extra_high; /* of its weights or edges, from the base vertex; and MRW_HAS_WEIGHTS */
    union {
        float texel[2]; /* or texture coordinates, on a mesh with half-float UVs */
        struct {        /* on a shell, which has no use for texels */
            int16_t outward[3];
            uint16_t extra_low;
        };
    };
} mrw_vertex;

/* A model's vertices and indices in main memory. Its builder's caller releases it. */
typedef struct mrw_geometry {
    mrw_vertex *vertices;
    uint32_t vertex_count;
    uint32_t extra_count; /* bone weights and a shell's edges follow, in the room of so many */
    /* Two lists of model->index_count, each index from its mesh's base vertex. A mesh has the same
     * range in both, and both layers have the same lists. */
    uint16_t *indices;       /* in the file's order, which blending shows */
    uint16_t *cache_indices; /* for the vertex cache; they directly follow `indices` in memory */
} mrw_geometry;

/* Also sets each mesh's base vertex. Neighbours share one for as long as 16 bits reach, so that a
 * single range can cover several bodies of a small model. */
bool mrw_geometry_build(mrw_geometry *geometry, mrw_model *model, mrw_layer layer,
                        const mrw_profile *profile, const mrw_allocator *allocator,
                        mrw_error *error);

void mrw_geometry_release(mrw_geometry *geometry, const mrw_allocator *allocator);

#endif
