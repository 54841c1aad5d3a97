/* A loaded model. The reader has checked every index and offset here, so users need not. Bulk data
 * stays in the copied files, at any alignment. */
#ifndef MRW_MODEL_MODEL_H
#define MRW_MODEL_MODEL_H

#include "core/base/base.h"
#include "core/base/hash_table.h"
#include "core/gpu/shared_buffer.h"
#include "core/gpu/skin_pages.h"
#include "core/shaders/shading.h"

#include <marrow/mdl_format.h>
#include <marrow/model.h>
#include <marrow/pose.h>

/* The two ranges of a palette whose hue the player chooses, as a texture's name gives them. A
 * range is empty if it ends before it starts. */
typedef struct mrw_remap {
    bool applies;
    bool irregular; /* named like a team-coloured texture, but off the pattern */
    uint8_t top_first, top_last;
    uint8_t bottom_last; /* the bottom range follows the top one */
} mrw_remap;

mrw_remap mrw_remap_from_name(const char *name, const mrw_profile *profile);

/* A bone. Like all below, it lies in its model's arena. */
typedef struct mrw_bone {
    mrw_bone_info info;
    bool takes_gait;
    uint32_t name_hash;
    mrw_bounds box; /* of its vertices in every submodel, in its own space */
} mrw_bone;

#define MRW_BONES_IN_GROUP 4
#define MRW_MAX_BONE_GROUPS (MRW_MAX_BONES / MRW_BONES_IN_GROUP)

/* The channels of adjacent bones, side by side for vector instructions. Past the last are zeros. */
typedef struct mrw_bone_group {
    float defaults[6][MRW_BONES_IN_GROUP];
    float scales[6][MRW_BONES_IN_GROUP];
} mrw_bone_group;

/* A channel of a bone that a controller adds to. */
typedef struct mrw_controlled_channel {
    uint8_t bone, channel, controller;
} mrw_controlled_channel;

/* An input that turns or moves bones, such as a head or a mouth. */
typedef struct mrw_controller {
    mrw_controller_info info;
    bool moves;
} mrw_controller;

/* A channel that has runs. */
typedef struct mrw_track {
    unsigned offset : 22; /* of its first run, from its blend's table */
    unsigned slot : 10;   /* its place in an array of [group][channel][bone of the group] */
} mrw_track;

/* The animated channels of one blend of a sequence. */
typedef struct mrw_blend_tracks {
    const uint8_t *table;
    const mrw_track *first, *end;
} mrw_blend_tracks;

/* An animation, with its blends. */
typedef struct mrw_sequence {
    mrw_sequence_info info;
    mrw_blend_tracks *blends; /* not to be read if info.error is set */
    mrw_bounds box;           /* as the file has it, unchecked */
    const uint8_t *file_end;
    int32_t channels_offset;
    uint32_t pinned_axes; /* of the motion bone's position, one bit each */
    uint32_t motion_bone;
} mrw_sequence;

/* A texture of the file, and its copies on the GPU, which the store manages. */
typedef struct mrw_texture {
    mrw_texture_info info;
    mrw_name_keys keys;
    const uint8_t *indices; /* followed by the palette; NULL in a resident model */
    mrw_remap remap;

    /* On the GPU: one skin, or one for each pair of team colours in use. */
    mrw_atlas_region region;
    struct mrw_team_skin *team_skins;
    mrw_host_copy host_copy;
    bool has_host_class;
    uint8_t host_class; /* see slot_layouts.h */
} mrw_texture;

/* So that 16-bit indices reach every corner. A longer mesh of the file becomes several. */
#define MRW_MAX_MESH_TRIANGLES 21845u
#define MRW_NOT_RIGID 0xFFu
#define MRW_WEIGHTED 0xFEu /* nor is this, whose model has bone weights */

/* The triangles of a submodel that share a skin. */
typedef struct mrw_mesh {
    const uint8_t *commands; /* NULL if it goes on where the mesh before it stopped */
    uint32_t first_index;    /* both count from the start of the model's geometry */
    uint32_t base_vertex;    /* known once the geometry is built */
    uint32_t index_count;
    uint16_t skin_reference;
    uint8_t rigid_bone; /* the one bone that it hangs on, MRW_NOT_RIGID or MRW_WEIGHTED */
    bool half_float_uv;
} mrw_mesh;

/* A submodel's vertices or normals, in the file: a vector and a bone for each. */
typedef struct mrw_points {
    const uint8_t *bones;
    const uint8_t *vectors;
    uint32_t count;

    /* NULL, or their mrw_mdl_weights. The vectors are then in the model's bind pose. */
    const uint8_t *weights;
    const struct mrw_model *model;
    bool are_normals;
} mrw_points;

/* One of the shapes that a body part can take. */
typedef struct mrw_submodel {
    mrw_submodel_info info;
    const uint8_t *record;
    mrw_points vertices, normals;
    mrw_mesh *meshes;
    uint32_t mesh_count;
    struct mrw_styled_meshes *styled[3]; /* by mrw_layer; kept for capture.c */
} mrw_submodel;

/* A choice among submodels, such as a head or a gun. */
typedef struct mrw_body_part {
    mrw_body_part_info info;
    mrw_submodel *submodels;
} mrw_body_part;

/* The cache owns it, and its arena holds it and all that it points to. */
typedef struct mrw_model {
    mrw_model_info info;
    mrw_arena arena;
    mrw_memory_file file;
    mrw_memory_file *companions;
    const mrw_error *missing_textures; /* why it has a placeholder, or NULL */
    uint32_t companion_count;
    mrw_model_id id;                      /* these two are the cache's */
    mrw_hash_link link;                   /* by its path */
    bool resident;                        /* see mrw_model_load_resident */
    struct mrw_material_table *materials; /* kept for materials.c; NULL until it is first drawn */

    mrw_bone *bones;
    uint8_t bone_order[MRW_MAX_BONES]; /* parents first */
    mrw_bone_group *bone_groups;
    mrw_controller *controllers;
    mrw_controlled_channel *controlled;
    uint32_t controlled_count;
    mrw_attachment_info *attachments;
    mrw_hitbox_info *hitboxes;
    mrw_sequence *sequences;
    mrw_texture *textures;
    uint16_t *skin_table;
    mrw_body_part *body_parts;
    mrw_mesh *meshes; /* of every submodel, in order */
    uint32_t mesh_count;
    uint32_t index_count;
    bool has_split_corners; /* some normal is on another bone than its vertex */

    /* With bone weights. */
    const uint8_t *bone_infos; /* in the file; NULL if no submodel is weighted */
    uint32_t most_shares; /* of any vertex; above 255 they stretch it from the world's origin */

    /* On the GPU. Both layers have the same corners, and so share the indices. */
    mrw_span indices;                   /* in the file's order, then in the vertex cache's */
    mrw_span vertices[2];               /* by mrw_layer */
    mrw_span ink_indices, ink_vertices; /* see ink_hull.h */
} mrw_model;

static inline uint32_t mrw_bone_group_count(const mrw_model *model)
{
    return (model->info.bone_count + MRW_BONES_IN_GROUP - 1) / MRW_BONES_IN_GROUP;
}

static inline mrw_vec3 mrw_stored_point(const mrw_points *points, uint32_t index)
{
    assert(index < points->count);
    mrw_vec3 point;
    memcpy(&point, points->vectors + index * sizeof point, sizeof point);
    return point;
}

/* From a weighted model's bind pose into a bone's space: the matrix, and a point moved by it. */
mrw_transform mrw_pose_to_bone(const mrw_model *model, uint32_t bone);
mrw_vec3 mrw_point_on_bone(const mrw_points *points, uint32_t index, uint8_t bone);

/* In the space of its own bone. */
static inline mrw_vec3 mrw_point_at(const mrw_points *points, uint32_t index)
{
    return points->weights ? mrw_point_on_bone(points, index, points->bones[index])
                           : mrw_stored_point(points, index);
}

#define MRW_MOST_INFLUENCES 4

/* A bone's part in a point. It is one texel, which weights.vert reads. */
typedef struct mrw_influence {
    mrw_vec3 vector; /* in the bone's space */
    uint16_t bone;
    uint16_t share; /* of 255 */
} mrw_influence;

/* Returns their number, which is 1 for a point without weights. */
uint32_t mrw_list_influences(const mrw_points *points, uint32_t index, mrw_influence *influences);

/* A vertex or a normal in a pose. A normal is not made unit. */
mrw_vec3 mrw_pose_point(const mrw_points *points, uint32_t index, const mrw_transform *bones);

/* NULL if the part has no submodels. */
static inline mrw_submodel *mrw_select_submodel(const mrw_body_part *part, uint32_t body)
{
    if (part->info.submodel_count <= 1 || part->info.base == 0)
        return part->info.submodel_count ? part->submodels : NULL;
    return &part->submodels[body / part->info.base % part->info.submodel_count];
}

/* Texture indices, by skin reference. */
static inline const uint16_t *mrw_select_skin(const mrw_model *model, uint32_t skin)
{
    uint32_t family = skin < model->info.skin_count ? skin : 0;
    return model->skin_table + family * model->info.skin_reference_count;
}

#define MRW_EMPTY_BOUNDS ((mrw_bounds){{1, 1, 1}, {-1, -1, -1}})

static inline bool mrw_bounds_are_empty(const mrw_bounds *bounds)
{
    return bounds->min.x > bounds->max.x;
}

/* One of the eight. */
static inline mrw_vec3 mrw_bounds_corner(const mrw_bounds *box, int corner)
{
    return (mrw_vec3){corner & 1 ? box->max.x : box->min.x, corner & 2 ? box->max.y : box->min.y,
                      corner & 4 ? box->max.z : box->min.z};
}

void mrw_bounds_add(mrw_bounds *bounds, mrw_vec3 point);

/* Every bone at its defaults, in the model's own space. */
void mrw_model_rest_pose(const mrw_model *model, mrw_transform *bones);

/* It must have nothing on the GPU. NULL is ignored. */
void mrw_model_free(mrw_model *model);

/* From palette indices to the width * height RGBA texels that are drawn. */
void mrw_decode_skin(const mrw_texture *texture, mrw_team_colors colors, const mrw_look *look,
                     uint8_t *rgba);

/* Fails for a texture of a resident model. */
bool mrw_texture_check_pixels(const mrw_texture *texture, mrw_error *error);

bool mrw_skin_has_mipmaps(const mrw_texture *texture, const mrw_look *look);

#endif
