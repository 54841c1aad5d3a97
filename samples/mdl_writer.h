/* Turns a plain description into the files of a valid studio model. Whatever is left zero gets a
 * sensible default, so a test states only what it is about:
 *
 *     sample_mesh mesh = {.corners = corners, .triangle_count = 2};
 *     sample_submodel submodel = {.meshes = &mesh, .mesh_count = 1};
 *     sample_body_part part = {.submodels = &submodel, .submodel_count = 1};
 *     sample_model description = {.body_parts = &part, .body_part_count = 1};
 *     sample_files model = sample_write(&description);
 *     mrw_model_load_memory(renderer, model.files, model.count, NULL);
 *     sample_files_free(&model);
 *
 * Indices are written as given, so a test can also describe a faulty model. What the format cannot
 * hold aborts with a message. */
#ifndef SAMPLES_MDL_WRITER_H
#define SAMPLES_MDL_WRITER_H

#include <marrow/files.h>
#include <marrow/mdl_format.h>

#define SAMPLE_MAX_GROUPS 16

/* A bone at rest, in its parent's space. */
typedef struct sample_bone {
    const char *name;
    int32_t parent; /* -1 or the bone's own index for a root, so a zeroed first bone is one */
    mrw_vec3 position;
    mrw_vec3 rotation; /* radians about X, Y and Z */
} sample_bone;

/* A named point in a bone's space. */
typedef struct sample_attachment {
    const char *name;
    int32_t bone;
    mrw_vec3 point;
} sample_attachment;

/* One bone in one frame, as a change from the bone's own position and rotation. */
typedef struct sample_key {
    float channels[6]; /* position X, Y, Z, then radians about X, Y, Z */
} sample_key;

/* An animation, with a key for every bone in every frame. */
typedef struct sample_sequence {
    const char *label;
    float fps; /* written as it is: 0 stands still */
    bool loops;
    uint32_t frame_count;   /* 0 means 1 */
    uint32_t blend_count;   /* 0 means 1 */
    const sample_key *keys; /* [blend][frame][bone]; NULL holds the rest pose */
    uint32_t motion;        /* MRW_MDL_MOVE_X and so on */
    int32_t motion_bone;
    mrw_vec3 linear_movement;
    float blend_start, blend_end;
    uint32_t group; /* 0 is the model's own file, 1 is NAME01.mdl, and so on */
    const mrw_mdl_event *events;
    uint32_t event_count;
} sample_sequence;

/* One corner of a triangle. */
typedef struct sample_corner {
    mrw_vec3 position; /* in the space of `bone` */
    mrw_vec3 normal;   /* in the space of its own bone */
    int16_t s, t;      /* texels */
    uint8_t bone;
    bool has_normal_bone; /* otherwise the normal belongs to `bone` too */
    uint8_t normal_bone;
    mrw_mdl_weights weights; /* in a weighted model; they are the normal's too */
} sample_corner;

/* The triangles that share a texture. */
typedef struct sample_mesh {
    const sample_corner *corners; /* three for each triangle, clockwise from outside */
    uint32_t triangle_count;
    int32_t skin_reference;
} sample_mesh;

/* One alternative of a body part. */
typedef struct sample_submodel {
    const char *name;
    const sample_mesh *meshes;
    uint32_t mesh_count;
} sample_submodel;

/* Submodels, of which a draw shows one. */
typedef struct sample_body_part {
    const char *name;
    const sample_submodel *submodels;
    uint32_t submodel_count;
} sample_body_part;

/* An image with a palette of 256 colours. */
typedef struct sample_texture {
    const char *name;
    uint32_t flags;         /* MRW_TEXTURE_* */
    uint32_t width, height; /* 0 means 1 */
    const uint8_t *indices; /* top row first; NULL means all 0 */
    const mrw_rgb *palette; /* NULL is a ramp from white at 0 to black at 255 */
    size_t palette_count;   /* 0 means 256; later entries are black */
} sample_texture;

/* A whole model to write. The caller owns all that it points to. */
typedef struct sample_model {
    const char *name; /* of the file, ending in ".mdl"; NULL means "sample.mdl" */
    mrw_vec3 box[2];  /* the hull, the clip box and the box of every sequence */

    const sample_bone *bones; /* none means one root */
    uint32_t bone_count;
    /* One for each bone makes it weighted: every corner is then in the model's space. */
    const mrw_transform *pose_to_bone;
    const mrw_mdl_controller *controllers; /* each is wired to the channel that its motion names */
    uint32_t controller_count;
    const sample_attachment *attachments;
    uint32_t attachment_count;
    const mrw_mdl_hitbox *hitboxes;
    uint32_t hitbox_count;
    const sample_sequence *sequences; /* none means one frame of the rest pose, called "idle" */
    uint32_t sequence_count;
    const sample_body_part *body_parts;
    uint32_t body_part_count;
    const sample_texture *textures; /* none means one white texel */
    uint32_t texture_count;

    const int16_t *skins;          /* [skin][reference]; NULL gives reference n texture n */
    uint32_t skin_count;           /* 0 means 1 */
    uint32_t skin_reference_count; /* 0 means one for each texture */
    uint32_t flags;                /* the header's */
    bool texture_companion;        /* moves the textures and skins to NAMET.mdl */
} sample_model;

/* The model, then its texture companion if it has one, then its sequence groups in order. */
typedef struct sample_files {
    mrw_memory_file files[SAMPLE_MAX_GROUPS + 1];
    uint32_t count;
} sample_files;

sample_files sample_write(const sample_model *model);

/* Frees the names and the bytes, and leaves `files` empty. */
void sample_files_free(sample_files *files);

#endif
