/* A packet is one captured draw, and a run is the packets between two drains of the queue. Both are
 * plain values. The records are in the layout that prelude.vert reads. */
#ifndef MRW_DRAW_PACKET_H
#define MRW_DRAW_PACKET_H

#include "core/draw/view.h"
#include "core/gpu/stream.h"

typedef struct mrw_light_record {
    float origin[3];
    float radius_squared;
    float linear_color[3];
    uint32_t unused;
} mrw_light_record;

/* In the stream it ends after the lights that it has. */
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

typedef struct mrw_mesh_record {
    uint32_t packet; /* the offset of its surface record if it has one, or else of its packet's */
    uint32_t base_vertex;
    uint16_t flags; /* MRW_MESH_* */
    uint16_t layer;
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

typedef struct mrw_mesh_draw {
    mrw_mesh_record record;
    uint32_t first_index, index_count;
    mrw_gpu_name texture; /* the host's, or a skin's own; 0 for the shared pages */
    mrw_raster raster;
    uint8_t rigid_bone; /* or MRW_NOT_RIGID */
    uint16_t mesh;      /* these two are its numbers in the model */
    uint16_t texture_index;
    uint8_t surface_texels; /* the size of its surface record, or 0 */
    uint8_t own_level;      /* the mrw_level of a host's program, or 0 */
} mrw_mesh_draw;

static inline mrw_skin_source mrw_mesh_source(const mrw_mesh_draw *mesh)
{
    return mesh->record.flags & MRW_MESH_HOST_SKIN ? MRW_FROM_HOST : MRW_FROM_PAGES;
}

typedef struct mrw_packet {
    uint32_t model; /* the index of its id */
    uint32_t first_mesh, mesh_count;
    uint32_t record; /* its offset in the stream */
    uint8_t bone_count;
    uint8_t level;   /* the least mrw_level of the chain that can draw it */
    uint8_t sources; /* a bit for each mrw_skin_source of its meshes */
    bool has_own_levels;
} mrw_packet;

typedef struct mrw_run {
    mrw_view view;
    mrw_addressing addressing; /* never MRW_INSTANCES, which is for single batches */
    bool instancing;
    bool sliced;     /* for a software rasteriser; see MRW_SLICE_PACKETS */
    mrw_level level; /* the highest of its packets' */
    uint8_t sources; /* a bit for each mrw_skin_source of its meshes */

    bool knows_viewport;
    bool marks;                      /* see mrw_variant */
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

/* The program that draws a mesh of a packet. */
static inline mrw_variant mrw_run_variant(const mrw_run *run, const mrw_packet *packet,
                                          const mrw_mesh_draw *mesh)
{
    mrw_level shared = mrw_run_is_merged(run) ? run->level : (mrw_level)packet->level;
    return (mrw_variant){run->addressing, mesh->own_level ? (mrw_level)mesh->own_level : shared,
                         mrw_mesh_source(mesh), run->marks};
}

/* A copy, with the lights that it does not have zeroed. */
mrw_packet_record mrw_run_record(const mrw_run *run, const mrw_packet *packet);

/* Takes a model's packets out and closes the gaps. */
void mrw_run_discard_model(mrw_run *run, uint32_t model);

#endif
