/* The records of a version 10 studio model, as they lie in the file.
 *
 * Drawing needs none of this. It is for programs that write models, or walk one that an engine
 * holds in memory. Everything is little-endian, offsets count bytes from the start of the file, and
 * a name that fills its field has no terminator. */
#ifndef MARROW_MDL_FORMAT_H
#define MARROW_MDL_FORMAT_H

#include <marrow/base.h>

#define MRW_MDL_VERSION 10
#define MRW_MDL_MAGIC "IDST"       /* a model, or its texture companion */
#define MRW_MDL_GROUP_MAGIC "IDSQ" /* a sequence group */

/* Header flags of Xash3D and PrimeXT. */
#define MRW_MDL_HAS_BONE_INFO 0x40000000u
#define MRW_MDL_HAS_BONE_WEIGHTS 0x80000000u

#define MRW_MDL_LOOPING 0x1u /* sequence flag */

/* Motion flags of sequences and controllers. Y and Z are the two bits after each X. */
#define MRW_MDL_MOVE_X 0x1u
#define MRW_MDL_ROTATE_X 0x8u
#define MRW_MDL_WRAPPING 0x8000u

typedef struct mrw_mdl_table {
    int32_t count;
    int32_t offset;
} mrw_mdl_table;

typedef struct mrw_mdl_header {
    char magic[4];
    int32_t version;
    char name[64];
    int32_t length;
    mrw_vec3 eye_position;
    mrw_vec3 hull[2];
    mrw_vec3 clip_box[2];
    uint32_t flags;
    mrw_mdl_table bones;
    mrw_mdl_table controllers;
    mrw_mdl_table hitboxes;
    mrw_mdl_table sequences;
    mrw_mdl_table groups;
    mrw_mdl_table textures;
    int32_t pixel_data;
    int32_t skin_references;
    mrw_mdl_table skin_families; /* int16_t[families][references] of texture indices */
    mrw_mdl_table body_parts;
    mrw_mdl_table attachments;
    int32_t sounds[4];
    mrw_mdl_table transitions;
} mrw_mdl_header;

typedef struct mrw_mdl_group_header {
    char magic[4];
    int32_t version;
    char name[64];
    int32_t length;
} mrw_mdl_group_header;

/* The six channels are position X, Y, Z, then rotation about X, Y, Z in radians. */
typedef struct mrw_mdl_bone {
    char name[32];
    int32_t parent; /* -1 for a root */
    uint32_t flags;
    int32_t controllers[6]; /* -1 for none */
    float defaults[6];
    float scales[6];
} mrw_mdl_bone;

/* With MRW_MDL_HAS_BONE_INFO, one for each bone follows the last bone. */
typedef struct mrw_mdl_bone_info {
    mrw_transform pose_to_bone; /* the inverse of the bone's matrix in the bind pose */
    float alignment[4];
    int32_t procedure[2];
    float rest_rotation[4];
    int32_t unused[10];
} mrw_mdl_bone_info;

typedef struct mrw_mdl_hitbox {
    int32_t bone;
    int32_t group;
    mrw_vec3 min, max; /* in the bone's space */
} mrw_mdl_hitbox;

typedef struct mrw_mdl_controller {
    int32_t bone;
    uint32_t motion;
    float start;
    float end;
    int32_t rest;
    int32_t input; /* 0 to 3, or 4 for the mouth */
} mrw_mdl_controller;

typedef struct mrw_mdl_group {
    char label[32];
    char file[64];
    int32_t unused[2];
} mrw_mdl_group;

typedef struct mrw_mdl_event {
    int32_t frame;
    int32_t number;
    int32_t type;
    char text[64];
} mrw_mdl_event;

typedef struct mrw_mdl_sequence {
    char label[32];
    float fps;
    uint32_t flags;
    int32_t activity[2];
    mrw_mdl_table events;
    int32_t frame_count;
    mrw_mdl_table pivots;
    uint32_t motion;
    int32_t motion_bone;
    mrw_vec3 linear_movement;
    int32_t unused[2];
    mrw_vec3 box[2];
    int32_t blend_count;
    int32_t animation; /* mrw_mdl_channels[blends][bones], in the group's own file */
    int32_t blend_types[2];
    float blend_starts[2];
    float blend_ends[2];
    int32_t blend_parent;
    int32_t group;
    int32_t transition[4];
} mrw_mdl_sequence;

/* Each offset counts from this record, or is 0 for no data. It leads to a chain of runs: a byte
 * for the number of values stored, a byte for the frames spanned, then the int16_t values. */
typedef struct mrw_mdl_channels {
    uint16_t offsets[6];
} mrw_mdl_channels;

typedef struct mrw_mdl_attachment {
    char name[32];
    int32_t type;
    int32_t bone;
    mrw_vec3 point;
    mrw_vec3 unused[3];
} mrw_mdl_attachment;

typedef struct mrw_mdl_body_part {
    char name[64];
    int32_t submodel_count;
    int32_t base;
    int32_t submodels;
} mrw_mdl_body_part;

typedef struct mrw_mdl_points {
    int32_t count;
    int32_t bones;   /* uint8_t each */
    int32_t vectors; /* mrw_vec3 each, in its bone's space */
} mrw_mdl_points;

typedef struct mrw_mdl_submodel {
    char name[64];
    int32_t type;
    float radius;
    mrw_mdl_table meshes;
    mrw_mdl_points vertices;
    mrw_mdl_points normals;
    union {
        int32_t unused[2];
        /* With MRW_MDL_HAS_BONE_WEIGHTS: the mrw_mdl_weights of each vertex, and of each normal.
         * Unless one is 0, the vectors are in the model's bind pose. */
        int32_t weights[2];
    };
} mrw_mdl_submodel;

/* The first bone also gets what the shares leave of 255. */
typedef struct mrw_mdl_weights {
    uint8_t shares[4];
    int8_t bones[4]; /* -1 for none */
} mrw_mdl_weights;

/* `commands` leads to runs of an int16_t count and that many corners: a strip if the count is
 * positive, a fan if negative. Zero ends the list. Visible faces are clockwise. */
typedef struct mrw_mdl_mesh {
    int32_t triangle_count;
    int32_t commands;
    int32_t skin_reference;
    int32_t normal_count; /* meshes own consecutive slices of the submodel's normals */
    int32_t unused;
} mrw_mdl_mesh;

typedef struct mrw_mdl_corner {
    int16_t vertex;
    int16_t normal;
    int16_t s, t; /* texels */
} mrw_mdl_corner;

typedef struct mrw_mdl_texture {
    char name[64];
    uint32_t flags; /* MRW_TEXTURE_* */
    int32_t width;
    int32_t height;
    int32_t pixels; /* palette indices, top row first, then 256 RGB triples */
} mrw_mdl_texture;

#endif
