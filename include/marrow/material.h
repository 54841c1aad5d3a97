/* Materials: a program, and a value for each of its parameters. See docs/artist/materials.md.
 *
 * Each texture of a model takes the first of: the draw's own material, the entity's binding, the
 * entry in the model's document (x.mat beside x.mdl), and the stock look. Documents and images are
 * read when a draw first needs them. A faulty one is logged once, and the model is still drawn.
 *
 * Nothing here needs a GL context. Images are decoded with malloc rather than the host's allocator;
 * all that is kept afterwards comes from the host's.
 *
 * Threads: only the thread that owns the renderer. */
#ifndef MARROW_MATERIAL_H
#define MARROW_MATERIAL_H

#include <marrow/model.h>

MRW_BEGIN_DECLARATIONS

/* Programs, as their manifests describe them. What these calls return lasts until shutdown. */

typedef enum mrw_parameter_type {
    MRW_PARAMETER_SCALAR,
    MRW_PARAMETER_VEC4,
    MRW_PARAMETER_TEXTURE
} mrw_parameter_type;

typedef enum mrw_widget {
    MRW_WIDGET_PLAIN,
    MRW_WIDGET_COLOR, /* red, green, blue and alpha */
    MRW_WIDGET_CHOICE /* a whole number that picks one of `choices` */
} mrw_widget;

typedef struct mrw_parameter_info {
    const char *name;
    const char *label; /* for people; the name if the manifest has none */
    const char *hint;  /* may be empty */
    mrw_parameter_type type;
    mrw_widget widget;
    float defaults[4];         /* a scalar's is the first */
    const char *default_image; /* a path, or NULL */
    bool bounded;              /* whether `min` and `max` apply, to each component */
    bool instance;             /* a server may set it for each entity */
    float min, max;
    const char *const *choices; /* labels */
    uint32_t choice_count;
} mrw_parameter_info;

typedef struct mrw_group_info {
    const char *name; /* empty for the last group, of the parameters that no other lists */
    const char *label;
    const mrw_parameter_info *const *parameters; /* in the order to show them */
    uint32_t parameter_count;
} mrw_group_info;

typedef struct mrw_program_info {
    const char *name;
    const char *render_contract; /* "studio_effects_v1", or NULL */
    uint32_t parameter_count;
    uint32_t group_count;
    uint32_t max_overlays;
} mrw_program_info;

/* `studio`, `weapon_finish`, the host's in the order of registration, then `cel` and `normal_map`
 * unless the host has taken their names. NULL past the last. */
MRW_API const mrw_program_info *mrw_get_program(mrw_renderer *renderer, uint32_t index);

/* On failure, the error suggests the nearest name. */
MRW_API const mrw_program_info *mrw_find_program(mrw_renderer *renderer, const char *name,
                                                 mrw_error *error);

/* NULL if there is no such parameter or group. */
MRW_API const mrw_parameter_info *mrw_program_get_parameter(const mrw_program_info *program,
                                                            uint32_t index);
MRW_API const mrw_parameter_info *mrw_program_find_parameter(const mrw_program_info *program,
                                                             const char *name);
MRW_API const mrw_group_info *mrw_program_get_group(const mrw_program_info *program,
                                                    uint32_t index);

typedef struct mrw_program_desc {
    const char *name;     /* if set, the manifest's `program` must be the same */
    const char *manifest; /* JSON text */
    const char *vertex;   /* GLSL text; may be NULL */
    const char *fragment; /* GLSL text */
} mrw_program_desc;

MRW_API const mrw_program_info *mrw_register_program_sized(mrw_renderer *renderer,
                                                           const mrw_program_desc *desc,
                                                           size_t desc_size, mrw_error *error);

/* Adds a program, for good; there is room for 30. The manifest's `strings` file is read through the
 * renderer's files. Register before drawing: a document that was read earlier has dropped its
 * materials of this program, until mrw_reload_materials. */
static inline const mrw_program_info *
mrw_register_program(mrw_renderer *renderer, const mrw_program_desc *desc, mrw_error *error)
{
    return mrw_register_program_sized(renderer, desc, sizeof *desc, error);
}

/* The host's own materials, for mrw_draw_desc.materials. They last through map changes. A draw
 * copies the values, so one material can be changed between draws of the same pass. */

/* Zeroed is null. An id outlives its material harmlessly: using it is MRW_ERROR_STALE_ID, and in a
 * draw it is logged and passed over. */
typedef struct mrw_material_id {
    uint32_t index;
    uint32_t generation;
} mrw_material_id;

static inline bool mrw_material_is_null(mrw_material_id material)
{
    return material.generation == 0;
}

/* With every parameter at its default. "studio_legacy" gives the stock look. It lasts until
 * mrw_material_destroy or shutdown. */
MRW_API mrw_material_id mrw_material_create(mrw_renderer *renderer, const char *program,
                                            mrw_error *error);

/* From the text of one material, such as {"program": "studio", "params": {"uNoise": 0.5}}. */
MRW_API mrw_material_id mrw_material_parse(mrw_renderer *renderer, const char *json,
                                           mrw_error *error);

/* A stale id is ignored. */
MRW_API void mrw_material_destroy(mrw_renderer *renderer, mrw_material_id material);

/* A value that the manifest does not allow is refused, not clamped. Numbers allocate nothing. */
MRW_API bool mrw_material_set_scalar(mrw_renderer *renderer, mrw_material_id material,
                                     const char *parameter, float value, mrw_error *error);
MRW_API bool mrw_material_set_vec4(mrw_renderer *renderer, mrw_material_id material,
                                   const char *parameter, const float value[4], mrw_error *error);
MRW_API bool mrw_material_set_image(mrw_renderer *renderer, mrw_material_id material,
                                    const char *parameter, const char *path, mrw_error *error);

/* Brings back the default. */
MRW_API bool mrw_material_clear(mrw_renderer *renderer, mrw_material_id material,
                                const char *parameter, mrw_error *error);

typedef struct mrw_parameter_value {
    float numbers[4];  /* a scalar is the first; as written, even while connected */
    const char *image; /* a path, or NULL; it lasts until the material changes */
    bool is_set;       /* false for a default that nobody wrote */
} mrw_parameter_value;

/* Fails if the program has no such parameter. */
MRW_API bool mrw_material_get_value(const mrw_renderer *renderer, mrw_material_id material,
                                    const char *parameter, mrw_parameter_value *value,
                                    mrw_error *error);

/* NULL for a stale id. */
MRW_API const mrw_program_info *mrw_material_get_program(const mrw_renderer *renderer,
                                                         mrw_material_id material);

/* Which material a texture has. */

typedef enum mrw_material_origin {
    MRW_MATERIAL_FROM_FLAGS, /* the stock look */
    MRW_MATERIAL_FROM_DOCUMENT,
    MRW_MATERIAL_FROM_BINDING,
    MRW_MATERIAL_FROM_HOST,
    MRW_MATERIAL_FROM_EDIT /* a session of editing.h, which comes before all of these */
} mrw_material_origin;

typedef struct mrw_material_query {
    mrw_model_id model;
    uint32_t texture;         /* its index in the model */
    uint32_t entity;          /* as in mrw_draw_desc */
    mrw_material_id material; /* what the draw would give for this texture; may be null */
} mrw_material_query;

MRW_API bool mrw_query_material_sized(mrw_renderer *renderer, const mrw_material_query *query,
                                      size_t query_size, mrw_material_origin *origin,
                                      mrw_material_id *copy, mrw_error *error);

/* Says where the material that a draw would use comes from. Unless `copy` is NULL, it also makes a
 * copy of that material, which the host reads, edits and destroys like any of its own. */
static inline bool mrw_query_material(mrw_renderer *renderer, const mrw_material_query *query,
                                      mrw_material_origin *origin, mrw_material_id *copy,
                                      mrw_error *error)
{
    return mrw_query_material_sized(renderer, query, sizeof *query, origin, copy, error);
}

/* Replacement skins: images that stand in for a model's textures with no document, where other
 * engines and plugins look for them. See docs/artist/replacement-skins.md. A material that names no
 * uBaseTexture is drawn on top of one. A bare renderer finds none. */

typedef enum mrw_skin_convention {
    MRW_SKINS_METAHOOK = 1 << 0, /* models/NAME_external.txt */
    MRW_SKINS_CSLDR = 1 << 1,    /* models/NAME.txt */
    MRW_SKINS_XASH3D = 1 << 2,   /* materials/models/NAME/TEXTURE.tga */
    MRW_SKINS_PRIMEXT = 1 << 3,  /* textures/NAME/TEXTURE.tga */
    MRW_SKINS_STUB = 1 << 4,     /* models/texture/, for a name that starts with # or @ */
    MRW_SKINS_ALL = 31,
    MRW_SKINS_USUAL = MRW_SKINS_ALL & ~MRW_SKINS_XASH3D /* which Xash3D has off too */
} mrw_skin_convention;

/* Any of those bits; it starts as MRW_SKINS_USUAL. With 0, no file is looked for. */
MRW_API void mrw_set_skin_conventions(mrw_renderer *renderer, uint32_t conventions);

typedef struct mrw_replacement_info {
    const char *path; /* from the game's folder */
    mrw_skin_convention convention;
    uint32_t width, height;
    const uint8_t *rgba; /* top row first */
} mrw_replacement_info;

/* Reads the files, as a draw would, and logs their faults. NULL if no sound image replaces this
 * texture. The result lasts until the next call that takes the renderer as other than const. */
MRW_API const mrw_replacement_info *
mrw_model_find_replacement(mrw_renderer *renderer, mrw_model_id model, uint32_t texture);

/* Settings. They apply from the next draw, and no phase of the renderer changes them. */

/* Off gives every model the stock look, and reads no document or replacement skin. It starts on. */
MRW_API void mrw_set_materials_enabled(mrw_renderer *renderer, bool enabled);

/* While connected, no material can show a model through walls or change what it covers, whoever
 * wrote it: fill, outline, dissolve, noise and glitch are off until a server turns them on for an
 * entity. A server's message connects a renderer, and an interceptor's starts connected. */
MRW_API void mrw_set_connected(mrw_renderer *renderer, bool connected);
MRW_API bool mrw_is_connected(const mrw_renderer *renderer);

/* Says that the server runs in this process, so that documents may change what a model covers. Any
 * change of mrw_is_connected takes it back. */
MRW_API void mrw_set_own_game(mrw_renderer *renderer, bool in_own_game);

/* Says that no other person has joined the player's own game. Edit sessions and the console's
 * bindings then work as they do while disconnected. Any change of mrw_is_connected takes it back.
 */
MRW_API void mrw_set_playing_alone(mrw_renderer *renderer, bool playing_alone);

/* True while connected, unless the player is alone in their own game. Edit sessions are then hidden
 * and frozen, and the console's bindings are dropped and refused. */
MRW_API bool mrw_is_locked(const mrw_renderer *renderer);

/* For a renderer whose paths do not start at the game's folder: the folder to put before the path
 * of each image, preset and strings file. NULL means none. Images are read again. */
MRW_API bool mrw_set_material_directory(mrw_renderer *renderer, const char *directory,
                                        mrw_error *error);

/* Has the document or image of this path read again when it is next needed, also if it failed
 * before. NULL means all of them. Any path but a document's has replacement skins looked for anew.
 * Queued draws keep what they captured. */
MRW_API void mrw_reload_materials(mrw_renderer *renderer, const char *path);

/* Checking a document, a preset or a manifest. */

/* What a fault costs. */
typedef enum mrw_fault_effect {
    MRW_FAULT_WARNING,  /* nothing */
    MRW_FAULT_IMAGE,    /* that image: white is used, or the skin for uBaseTexture */
    MRW_FAULT_MATERIAL, /* that material */
    MRW_FAULT_FILE      /* the whole file */
} mrw_fault_effect;

typedef struct mrw_fault {
    mrw_fault_effect effect;
    uint32_t line;        /* from 1; 0 for the file as a whole */
    const char *key_path; /* such as materials["grip.bmp"].params.uWear; may be empty */
    const char *cause;    /* what was found, and what is allowed */
    const char *message;  /* the file and the three above, in one line */
} mrw_fault;

typedef struct mrw_check_desc {
    const char *path; /* read through the renderer's files, unless `data` is set */
    const void *data;
    size_t size; /* of `data`, in bytes */
    /* Called for each fault. It must not call Marrow, and the fault lasts only for the call. */
    void (*report)(void *user, const mrw_fault *fault);
    void *user;
    mrw_model_id model; /* if set, also warns of what would not show on this model */
} mrw_check_desc;

MRW_API bool mrw_check_materials_sized(mrw_renderer *renderer, const mrw_check_desc *desc,
                                       size_t desc_size, mrw_error *error);

/* Tells the three apart by their keys, and reports every fault in the file and in its images. It
 * succeeds if there are only warnings; otherwise `error` is the first of the worst. */
static inline bool mrw_check_materials(mrw_renderer *renderer, const mrw_check_desc *desc,
                                       mrw_error *error)
{
    return mrw_check_materials_sized(renderer, desc, sizeof *desc, error);
}

MRW_END_DECLARATIONS

#endif
