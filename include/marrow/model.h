/* Loading studio models and asking what they hold. None of it needs a GL context: geometry and
 * skins reach the GPU when they are first drawn.
 *
 * Threads: the one that owns the renderer. The mrw_model_get_ and mrw_model_find_ calls that take
 * an id may also be made from others, by the rule in pose.h. */
#ifndef MARROW_MODEL_H
#define MARROW_MODEL_H

#include <marrow/base.h>
#include <marrow/files.h>

MRW_BEGIN_DECLARATIONS

#define MRW_MAX_BONES 128

#define MRW_TEXTURE_FLAT_SHADE 0x01u
#define MRW_TEXTURE_CHROME 0x02u
#define MRW_TEXTURE_FULLBRIGHT 0x04u
#define MRW_TEXTURE_MIPMAP_FLAG 0x08u /* the engines read it opposite ways; see mrw_mipmaps */
#define MRW_TEXTURE_ALPHA 0x10u       /* has no effect */
#define MRW_TEXTURE_ADDITIVE 0x20u
#define MRW_TEXTURE_MASKED 0x40u
#define MRW_TEXTURE_HALF_FLOAT_UV 0x80000000u

/* Flags of PrimeXT and MetaHookSv, which no stock engine draws by. */
#define MRW_TEXTURE_NORMAL_MAP 0x80u
#define MRW_TEXTURE_SOLID 0x800u       /* its holes stop a trace */
#define MRW_TEXTURE_TWO_SIDED 0x1000u  /* PrimeXT's; to MetaHookSv it means cel shading */
#define MRW_TEXTURE_HEIGHT_MAP 0x2000u /* to MetaHookSv, a cel-shaded face */
#define MRW_TEXTURE_CEL_HAIR 0x4000u
#define MRW_TEXTURE_DOUBLE_FACE 0x10000u /* MetaHookSv's for two sides */
#define MRW_TEXTURE_BOTH_SIDES (MRW_TEXTURE_TWO_SIDED | MRW_TEXTURE_DOUBLE_FACE)

/* Zeroed is null. An id outlives its model harmlessly: using it is MRW_ERROR_STALE_ID. */
typedef struct mrw_model_id {
    uint32_t index;
    uint32_t generation;
} mrw_model_id;

static inline bool mrw_model_is_null(mrw_model_id model)
{
    return model.generation == 0;
}

/* Loads a model and its companions through the renderer's files. A path that is already loaded
 * gives the same id, without reading. The renderer owns the model until it is unloaded, which a
 * map change does too.
 *
 * A missing texture companion fails the load, but for mrw_renderer_desc.placeholder_skins. Two
 * faults do not, and are logged instead: broken geometry (see mrw_model_info.draw_error) and a
 * missing or broken sequence group (see mrw_sequence_info.error). */
MRW_API mrw_model_id mrw_model_load(mrw_renderer *renderer, const char *path, mrw_error *error);

/* Loads the model in files[0], copying what it needs. Companions are looked for by name among the
 * other `files`, then through the renderer's files. The same name and bytes give the same id; other
 * bytes replace the model of that name, once its queued draws are submitted. */
MRW_API mrw_model_id mrw_model_load_memory(mrw_renderer *renderer, const mrw_memory_file *files,
                                           uint32_t file_count, mrw_error *error);

/* Likewise for a model that an engine has loaded, whose textures no longer lead to their pixels.
 * files[1] is its texture companion, if the engine keeps that apart. No file is opened and the
 * sequences are left out, so it is drawn with the host's bones and skins. A whole model of the same
 * name is another model, and neither replaces the other. */
MRW_API mrw_model_id mrw_model_load_resident(mrw_renderer *renderer, const mrw_memory_file *files,
                                             uint32_t file_count, mrw_error *error);

/* Reads the model again through the renderer's files and keeps its id. Queued draws are submitted
 * first. On failure the model stays as it was. */
MRW_API bool mrw_model_reload(mrw_renderer *renderer, mrw_model_id model, mrw_error *error);

/* Frees the model and discards its queued draws. A stale id is ignored. */
MRW_API void mrw_model_unload(mrw_renderer *renderer, mrw_model_id model);

/* Unloads each model that is, or has as a companion, the file of this name, ignoring case. */
MRW_API void mrw_model_unload_file(mrw_renderer *renderer, const char *path);

typedef enum mrw_mdl_kind {
    MRW_MDL_UNKNOWN, /* missing, damaged, or another kind of file */
    MRW_MDL_MODEL,
    MRW_MDL_COMPANION /* a model's textures or sequences */
} mrw_mdl_kind;

/* Reads only the header, so it suits a list of models. NULL `files` means the disk. */
MRW_API mrw_mdl_kind mrw_identify_mdl(const mrw_files *files, const char *path);

/* Names below are the file's bytes with a terminator. They need not be ASCII, UTF-8 or unique. */

typedef struct mrw_model_info {
    const char *path;            /* as it was loaded */
    const char *name;            /* as it was compiled */
    const mrw_error *draw_error; /* NULL, or why the geometry cannot be drawn */
    uint32_t flags;              /* the header's */
    uint32_t bone_count;
    uint32_t controller_count;
    uint32_t attachment_count;
    uint32_t sequence_count;
    uint32_t body_part_count;
    uint32_t texture_count;
    uint32_t skin_count;           /* skin families */
    uint32_t skin_reference_count; /* entries in each family */
    uint32_t oddities;             /* bit n is set for mrw_oddity n */
    uint32_t hitbox_count;
} mrw_model_info;

typedef struct mrw_bone_info {
    const char *name;
    int32_t parent; /* -1 for a root */
} mrw_bone_info;

typedef struct mrw_controller_info {
    uint32_t input;   /* 0 to 3, or 4 for the mouth */
    float start, end; /* degrees if it rotates, otherwise units */
    bool rotates;
    bool wraps; /* covers a full turn from `start` */
} mrw_controller_info;

typedef struct mrw_attachment_info {
    const char *name;
    uint32_t bone;
    mrw_vec3 point; /* in the bone's space */
} mrw_attachment_info;

typedef struct mrw_hitbox_info {
    uint32_t bone;
    /* In Half-Life: 0 generic, 1 head, 2 chest, 3 stomach, 4 and 5 left and right arm, 6 and 7 left
     * and right leg. */
    int32_t group;
    mrw_vec3 min, max; /* in the bone's space */
} mrw_hitbox_info;

typedef struct mrw_event_info {
    int32_t frame;    /* one outside its sequence never happens */
    int32_t number;   /* from 5000 it is the client's: 5001 is a muzzle flash, 5004 a sound */
    const char *text; /* such as the sound's file; may be empty */
} mrw_event_info;

typedef struct mrw_sequence_info {
    const char *name;
    const mrw_error *error; /* NULL, or why its sequence group could not be loaded */
    float fps;              /* frames per second; may be zero or negative */
    uint32_t frame_count;
    uint32_t blend_count;
    uint32_t group;           /* 0 is the model's own file */
    mrw_vec3 linear_movement; /* units travelled in one cycle */
    float blend_start;        /* the degrees that blend input 0 stands for at 0 */
    float blend_end;          /* and at 255 */
    bool loops;
    uint32_t event_count;
    const mrw_event_info *events; /* by frame, then in the file's order */
} mrw_sequence_info;

typedef struct mrw_body_part_info {
    const char *name;
    uint32_t submodel_count;
    uint32_t base; /* a body value selects submodel (body / base) % submodel_count; 0 if none can */
} mrw_body_part_info;

typedef struct mrw_submodel_info {
    const char *name;
    uint32_t mesh_count;
    uint32_t vertex_count;
    uint32_t triangle_count;
    const uint16_t *skin_references; /* one for each mesh; see mrw_model_find_texture */
    bool weighted;                   /* a vertex follows up to four bones */
} mrw_submodel_info;

typedef struct mrw_texture_info {
    const char *name;
    uint32_t flags;         /* MRW_TEXTURE_* */
    uint32_t width, height; /* in texels */
    bool team_colored;      /* under the renderer's shading profile */
} mrw_texture_info;

/* Each returns NULL for a stale id or an index out of range. The result is valid until the model is
 * unloaded, replaced or reloaded. */
MRW_API const mrw_model_info *mrw_model_get_info(const mrw_renderer *renderer, mrw_model_id model);
MRW_API const mrw_bone_info *mrw_model_get_bone(const mrw_renderer *renderer, mrw_model_id model,
                                                uint32_t index);
MRW_API const mrw_controller_info *mrw_model_get_controller(const mrw_renderer *renderer,
                                                            mrw_model_id model, uint32_t index);
MRW_API const mrw_attachment_info *mrw_model_get_attachment(const mrw_renderer *renderer,
                                                            mrw_model_id model, uint32_t index);
MRW_API const mrw_hitbox_info *mrw_model_get_hitbox(const mrw_renderer *renderer,
                                                    mrw_model_id model, uint32_t index);
MRW_API const mrw_sequence_info *mrw_model_get_sequence(const mrw_renderer *renderer,
                                                        mrw_model_id model, uint32_t index);
MRW_API const mrw_body_part_info *mrw_model_get_body_part(const mrw_renderer *renderer,
                                                          mrw_model_id model, uint32_t index);
MRW_API const mrw_submodel_info *mrw_model_get_submodel(const mrw_renderer *renderer,
                                                        mrw_model_id model, uint32_t body_part,
                                                        uint32_t index);
MRW_API const mrw_texture_info *mrw_model_get_texture(const mrw_renderer *renderer,
                                                      mrw_model_id model, uint32_t index);

/* The texture that a skin family gives to a mesh's skin reference, or -1. */
MRW_API int32_t mrw_model_find_texture(const mrw_renderer *renderer, mrw_model_id model,
                                       uint32_t skin, uint32_t reference);

/* These ignore ASCII case, and take a name's own bytes or its mrw_spell_name. Several textures may
 * have one name. Of several sequences the first is found, and of none -1. */
MRW_API bool mrw_model_texture_has_name(const mrw_renderer *renderer, mrw_model_id model,
                                        uint32_t index, const char *name);
MRW_API int32_t mrw_model_find_sequence(const mrw_renderer *renderer, mrw_model_id model,
                                        const char *name);

/* Hues from 0 to 255. They always apply to team-coloured skins: 0 is red, not "unchanged". */
typedef struct mrw_team_colors {
    uint8_t top, bottom;
} mrw_team_colors;

/* Writes a texture as it is drawn, after team colours, gamma and masking: width * height RGBA
 * texels, top row first. */
MRW_API bool mrw_model_decode_texture(const mrw_renderer *renderer, mrw_model_id model,
                                      uint32_t index, mrw_team_colors colors, uint8_t *rgba,
                                      mrw_error *error);

/* Things that real files contain and other programs trip over. None stops a model from loading. */
typedef enum mrw_oddity {
    MRW_ODDITY_EMPTY_HEADER_BOXES,
    MRW_ODDITY_UNTERMINATED_NAME,
    MRW_ODDITY_NON_ASCII_NAME,
    MRW_ODDITY_SEVERAL_ROOTS,
    MRW_ODDITY_DUPLICATE_BONE_NAME,
    MRW_ODDITY_PARENT_AFTER_CHILD,
    MRW_ODDITY_ONE_FRAME_SEQUENCE,
    MRW_ODDITY_STOPPED_SEQUENCE,
    MRW_ODDITY_UNUSUAL_BLEND_COUNT,
    MRW_ODDITY_UNAVAILABLE_GROUP,
    MRW_ODDITY_NON_POWER_OF_TWO,
    MRW_ODDITY_CHROME_SIZE,
    MRW_ODDITY_UNKNOWN_TEXTURE_FLAGS,
    MRW_ODDITY_IRREGULAR_REMAP_NAME,
    MRW_ODDITY_EMPTY_SUBMODEL,
    MRW_ODDITY_ZERO_NORMAL,
    MRW_ODDITY_REPEATING_UV,
    MRW_ODDITY_ADDITIVE_BEFORE_OPAQUE,
    MRW_ODDITY_PARENT_LOOP,
    MRW_ODDITY_WRONG_LENGTH,
    MRW_ODDITY_NO_TEXTURE_COMPANION, /* see mrw_renderer_desc.placeholder_skins */
    MRW_ODDITY_BAD_HITBOX,
    MRW_ODDITY_EVENT_OUTSIDE_SEQUENCE,
    MRW_ODDITY_SHARED_EVENTS
} mrw_oddity;

/* A short description in English, or NULL past the last oddity. */
MRW_API const char *mrw_oddity_text(mrw_oddity oddity);

MRW_END_DECLARATIONS

#endif
