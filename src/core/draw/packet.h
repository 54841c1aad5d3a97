/* A packet is one captured draw, and a run is the packets between two drains of the queue. Both are
 * plain values. The records are in the layout that prelude.vert reads. */
#ifndef MRW_DRAW_PACKET_H
#define MRW_DRAW_PACKET_H

#include "core/draw/view.h"
#include "core/gpu/stream.h"

/* An entity light, within its packet's record. */
typedef struct mrw_light_record {
    float origin[3];
    float radius_squared;
    float linear_color[3];
    uint32_t unused;
} mrw_light_record;

/* A packet's lighting, and where its bones are. In the stream it ends after the lights that it
 * has. */
typedef struct mrw_packet_record {
    float light_direction[3];
    uint32_t bones; /* an offset in the stream */

    float color[3];
    uint8_t ambient, shade;
    uint16_t amount; /* opacity, 0 to 255 */

    uint32_t light_bones;
    uint32_t light_count;
    float shell_thickness;
    uint32_t mirrored;

    mrw_light_record lights[MRW_MAX_ENTITY_LIGHTS];
} mrw_packet_record;

static inline uint32_t mrw_record_texels(const mrw_packet_record *record)
{
    uint32_t missing_lights = MRW_MAX_ENTITY_LIGHTS - record->light_count;
    return MRW_TEXELS_IN(mrw_packet_record) - missing_lights * MRW_TEXELS_IN(mrw_light_record);
}

/* What a vertex needs to know of its mesh. */
typedef struct mrw_mesh_record {
    uint32_t packet; /* the offset of its surface record if it has one, or else of its packet's */
    uint32_t base_vertex;
    uint16_t flags;        /* MRW_MESH_* */
    uint8_t layer;         /* of the pages */
    uint8_t slot;          /* of its batch's textures; the planner sets it */
    uint16_t skin_size[2]; /* what texel coordinates are divided by */

    float skin_rectangle[4];
} mrw_mesh_record;

/* What a rigid packet has of its own in an instanced draw. */
typedef struct mrw_instance_record {
    mrw_transform bone;
    uint32_t mesh;
    uint32_t amount;
    uint32_t unused[2];
} mrw_instance_record;

/* One mesh of a packet: a range of indices and all its state. It lies in the run. */
typedef struct mrw_mesh_draw {
    mrw_mesh_record record;
    uint32_t first_index, index_count;
    mrw_gpu_name texture; /* the host's, or of the pages; 0 if the skin does not matter */
    mrw_raster raster;
    uint8_t level; /* the least mrw_level that can draw it */
    uint16_t mesh; /* these two are its numbers in the model */
    uint16_t texture_index;
    uint8_t rigid_bone;     /* as in mrw_mesh */
    uint8_t surface_texels; /* the size of its surface record, or 0 */
    uint8_t texture_class;  /* of a host's skin, if the run has layouts */
    uint8_t cut;            /* the planner's: nonzero is the mrw_batch_end of a cut before it */
} mrw_mesh_draw;

static inline mrw_layer mrw_mesh_layer(const mrw_mesh_draw *mesh)
{
    if (mesh->record.flags & MRW_MESH_SHADOW)
        return MRW_LAYER_SHADOW;
    return mesh->record.flags & MRW_MESH_SHELL ? MRW_LAYER_SHELL : MRW_LAYER_SURFACE;
}

static inline mrw_skin_source mrw_mesh_source(const mrw_mesh_draw *mesh)
{
    return mesh->record.flags & MRW_MESH_HOST_SKIN ? MRW_FROM_HOST : MRW_FROM_PAGES;
}

/* What decides the programs that a packet or a run needs. Below these is a bit for each level of
 * the chain that a surface asks for. */
enum {
    MRW_NEEDS_LEVELS = (1 << MRW_LEVEL_FIRST_HOST) - 1,
    MRW_NEEDS_HOST_PROGRAM = 1 << MRW_LEVEL_FIRST_HOST,
    MRW_NEEDS_FIRST_SOURCE = MRW_NEEDS_HOST_PROGRAM << 1, /* see mrw_needs_source */
    MRW_NEEDS_PAGE_SLOTS = MRW_NEEDS_FIRST_SOURCE << (MRW_LAYER_SHADOW + 1) * MRW_SKIN_SOURCE_COUNT,
    MRW_NEEDS_WEIGHTS = MRW_NEEDS_PAGE_SLOTS << 1,
    MRW_NEEDS_LIGHTER_LEVELS = MRW_NEEDS_WEIGHTS << 1 /* the run is long enough to be cut */
};

static inline uint32_t mrw_needs_level(uint32_t level)
{
    return level < MRW_LEVEL_FIRST_HOST ? 1u << level : MRW_NEEDS_HOST_PROGRAM;
}

static inline uint32_t mrw_needs_source(mrw_layer layer, mrw_skin_source source)
{
    return (uint32_t)MRW_NEEDS_FIRST_SOURCE << (layer * MRW_SKIN_SOURCE_COUNT + source);
}

mrw_level mrw_highest_level(uint32_t needs);

/* One layer of a captured draw. It lies in the run. */
typedef struct mrw_packet {
    const struct mrw_model *model;
    uint32_t first_mesh, mesh_count;
    uint32_t record; /* its offset in the stream */
    uint32_t needs;

    /* For an effect that a later draw of its entity may bring. */
    uint32_t entity;
    float displacement; /* the furthest that its materials move a vertex, in pixels */
    bool is_retained;

    uint8_t layer; /* mrw_layer */
    bool is_ink;   /* it has the hulls of the surfaces that follow */
    uint8_t bone_count;
} mrw_packet;

/* The packets that are submitted together. A queue owns it, and the arrays that it points to. */
typedef struct mrw_run {
    mrw_view view;
    mrw_addressing addressing; /* never MRW_INSTANCES, which is for single batches */
    bool instancing;
    bool mapped; /* its stream lies in the ring */
    uint8_t slot_counts[MRW_SKIN_SOURCE_COUNT];
    uint32_t needs;       /* whose programs have been prepared */
    uint64_t index_count; /* of all its meshes */

    /* What the backend asks for; see mrw_gpu_limits. */
    uint32_t slice_packets, slice_triangles;
    struct mrw_slot_layouts *layouts; /* the store's, or NULL */
    bool isolates_materials;

    bool host_is_steady; /* and an earlier run of this pass has read its state */
    bool knows_viewport;
    bool marks;                      /* see MRW_OUTPUT_MARKS */
    bool clears_color, clears_depth; /* before it draws; the colour to zeros */

    mrw_stream stream;
    mrw_packet *packets;
    mrw_mesh_draw *meshes; /* each packet has at least one */
    uint32_t packet_count, mesh_count;
} mrw_run;

static inline bool mrw_run_is_merged(const mrw_run *run)
{
    return run->addressing != MRW_UNIFORMS;
}

/* The program for a layer of the run. `level` is that which a surface is to have. */
mrw_variant mrw_run_variant(const mrw_run *run, mrw_layer layer, mrw_skin_source source,
                            mrw_level level);

/* A copy, with the lights that it does not have zeroed. */
mrw_packet_record mrw_run_record(const mrw_run *run, const mrw_packet *packet);

#endif
