/* A client's bindings: every owner, and what each entity shows of its owners' candidates. */
#ifndef MRW_BINDINGS_BINDINGS_H
#define MRW_BINDINGS_BINDINGS_H

#include "addons/bindings/owner.h"
#include "addons/bindings/string_table.h"
#include "core/renderer/renderer.h"

#define MRW_OWNER_BUCKETS 1024u

typedef struct mrw_bound_entity {
    mrw_owner *owners; /* by descending id */
    const mrw_candidate *admitted;
    bool drawn;
} mrw_bound_entity;

typedef struct mrw_bindings {
    mrw_renderer *renderer;
    mrw_listener listener;
    const mrw_device *device; /* for its allocator and log */
    mrw_string_table strings;
    mrw_presets presets;

    mrw_owner *buckets[MRW_OWNER_BUCKETS]; /* by id */
    uint32_t record_count;                 /* the console's owners do not count */
    size_t record_bytes;
    mrw_bound_entity entities[MRW_MAX_ENTITY + 1];
} mrw_bindings;

/* They are made on first use and plugged into the materials, whose phases then drive and free them.
 * So a renderer that binds nothing pays nothing. */
mrw_bindings *mrw_bindings_open(mrw_renderer *renderer, mrw_error *error);

/* NULL before that. */
static inline mrw_bindings *mrw_bindings_of(const mrw_materials *materials)
{
    return materials->entity_hook.user;
}

mrw_owner *mrw_bindings_find(const mrw_bindings *bindings, uint32_t id);

/* Makes or replaces the owner of the draft's id. On failure the old one stays as it was. */
mrw_owner *mrw_bindings_commit(mrw_bindings *bindings, const mrw_draft *draft, mrw_error *error);

/* An unknown id is ignored. */
void mrw_bindings_remove(mrw_bindings *bindings, uint32_t id);

/* Drops every owner and preset. The strings stay. */
void mrw_bindings_clear(mrw_bindings *bindings);

/* NULL past the last, and for an entity that cannot have any. */
const mrw_candidate *mrw_bindings_admitted(const mrw_bindings *bindings, uint32_t entity,
                                           uint32_t index);

/* See mrw_receive_message. File callbacks run, and a failure may leave `bindings` freed. */
bool mrw_bindings_receive(mrw_bindings *bindings, mrw_message_kind kind, const uint8_t *payload,
                          size_t size, mrw_error *error);

/* See mrw_bind_material and mrw_set_bound_parameter. */
bool mrw_console_bind(mrw_bindings *bindings, uint32_t entity, const mrw_preset_entry *entry,
                      mrw_error *error);
bool mrw_console_set(mrw_bindings *bindings, uint32_t entity, const char *key, float value,
                     mrw_error *error);

#endif
