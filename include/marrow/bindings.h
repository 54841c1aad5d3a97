/* Materials that are bound to entities: by a server's messages, or from the console unless
 * mrw_is_locked. A draw that names its entity shows them in place of the model's own.
 *
 * mrw_change_map, mrw_disconnect and ceasing to be connected drop all bindings, presets and
 * strings. Connecting, or becoming locked, drops the console's. What a call returns by pointer is
 * valid until the next call that can change any of them.
 *
 * Threads: only the thread that owns the renderer. Nothing here needs GL. */
#ifndef MARROW_BINDINGS_H
#define MARROW_BINDINGS_H

#include <marrow/wire.h>

MRW_BEGIN_DECLARATIONS

#define MRW_MAX_BOUND_TEXTURES 16 /* that one entity shows */
#define MRW_MAX_PRESETS 32        /* files, those that failed included */

/* Takes the payload of a user message, and loads the presets that it needs. A message of another
 * record type is ignored, and a material that cannot be found is skipped and logged.
 *
 * A failure changes no binding. MRW_ERROR_LIMIT means that the server holds more than a client may,
 * so the two no longer agree: show the message and disconnect. Any other is only worth a line in a
 * developer's log. */
MRW_API bool mrw_receive_message(mrw_renderer *renderer, mrw_message_kind kind, const void *payload,
                                 size_t size, mrw_error *error);

/* The server's strings in the order of their ids, or NULL past the last. `id` may be NULL. */
MRW_API const char *mrw_get_server_string(const mrw_renderer *renderer, uint32_t index,
                                          uint32_t *id);

/* The console. These fail with MRW_ERROR_MISUSE while mrw_is_locked. */

/* Binds a material of a preset file to the texture that it is for, in place of an earlier one. */
MRW_API bool mrw_bind_material(mrw_renderer *renderer, uint32_t entity, const char *preset,
                               const char *material, mrw_error *error);

/* Drops what mrw_bind_material gave this entity. */
MRW_API bool mrw_unbind_materials(mrw_renderer *renderer, uint32_t entity, mrw_error *error);

/* Sets an instance scalar, clamped to its range, in what mrw_bind_material gave this entity. `key`
 * is "uWear" or "slide.bmp/uWear". Fails if no material has it. */
MRW_API bool mrw_set_bound_parameter(mrw_renderer *renderer, uint32_t entity, const char *key,
                                     float value, mrw_error *error);

/* Drops all presets, failures too, and with them all bindings. It fails in any connection, since a
 * server does not send its bindings twice. */
MRW_API bool mrw_clear_presets(mrw_renderer *renderer, mrw_error *error);

typedef struct mrw_preset_material {
    const char *name, *texture, *program;
} mrw_preset_material;

typedef struct mrw_preset_info {
    const char *path;
    const char *failure; /* why it could not be loaded; NULL if it was */
    uint32_t material_count;
} mrw_preset_info;

/* Loads a preset ahead of its first binding, and gives its index. `index` may be NULL. A file is
 * tried once: a failure is remembered like a success. */
MRW_API bool mrw_load_preset(mrw_renderer *renderer, const char *path, uint32_t *index,
                             mrw_error *error);

/* Listing, which works while connected too. Each gives NULL past the last. */

MRW_API const mrw_preset_info *mrw_get_preset(const mrw_renderer *renderer, uint32_t index);
MRW_API const mrw_preset_material *mrw_get_preset_material(const mrw_renderer *renderer,
                                                           uint32_t preset, uint32_t index);

typedef struct mrw_binding {
    const char *texture, *preset, *material, *program;
    uint32_t record; /* the server's id for it, unless it is the console's */
    bool from_console;
    bool entity_drawn; /* a draw has named the entity since it was given a binding */
} mrw_binding;

/* What an entity shows: one binding for each texture, in the order in which they took effect. */
MRW_API const mrw_binding *mrw_get_binding(const mrw_renderer *renderer, uint32_t entity,
                                           uint32_t index);

/* The value that a scalar of that binding is drawn with. False if it has none of this name. */
MRW_API bool mrw_get_bound_parameter(const mrw_renderer *renderer, uint32_t entity, uint32_t index,
                                     const char *name, float *value);

MRW_END_DECLARATIONS

#endif
