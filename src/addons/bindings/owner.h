/* One source of an entity's materials: a record of the server's, or the console. A change is worked
 * out in a draft, and touches an owner only once nothing can fail. */
#ifndef MRW_BINDINGS_OWNER_H
#define MRW_BINDINGS_OWNER_H

#include "addons/bindings/presets.h"
#include "addons/bindings/requests.h"

/* A higher id comes first. A record's is the server's 16 bits, and the console's lie above. */
static inline uint32_t mrw_console_id(uint32_t entity)
{
    return UINT16_MAX + entity;
}

static inline bool mrw_is_console_id(uint32_t id)
{
    return id > UINT16_MAX;
}

typedef struct mrw_draft {
    uint32_t id, entity;
    mrw_requests requests;
    const mrw_preset_entry *entries[MRW_MAX_ENTITY_REQUESTS]; /* one for each texture */
    uint32_t entry_count;
    const float *kept_values[MRW_MAX_BOUND_TEXTURES]; /* where set, in place of the preset's */
} mrw_draft;

typedef struct mrw_candidate {
    mrw_binding info;
    const mrw_preset_entry *entry;
    float *values;
    const struct mrw_candidate *next_admitted;
} mrw_candidate;

/* One block, with its values and requests after the candidates. */
typedef struct mrw_owner {
    uint32_t id, entity;
    size_t capacity;           /* of the block, in bytes */
    uint32_t strings_revision; /* of the string table, when its names were last looked up */
    struct mrw_owner *next_in_bucket, *next_on_entity;
    mrw_requests requests;
    /* Only its first 16 textures: by the 17th, the entity is full or another owner has won. */
    uint32_t candidate_count;
    mrw_candidate candidates[];
} mrw_owner;

/* Where the draft has this entry's texture, or else its entry count. */
uint32_t mrw_draft_place(const mrw_draft *draft, const mrw_preset_entry *entry);

size_t mrw_owner_size(const mrw_draft *draft);

/* Sets all but the capacity and the links. A server's guarded values start at zero. */
void mrw_owner_fill(mrw_owner *owner, const mrw_draft *draft);

/* A key is "name" or "texture/name", and reaches only instance scalars. */

/* Few are, which spares trying each of a thousand keys on a thousand entries. */
bool mrw_may_be_choice(const mrw_catalog *programs, const char *key);

/* Fails with `code` if the key would give a choice of one of the entries a fractional value. */
bool mrw_check_choices(const mrw_preset_entry *const *entries, uint32_t count, const char *key,
                       float value, mrw_code code, mrw_error *error);

/* Clamps the value. False if the key reaches no candidate. */
bool mrw_owner_set(mrw_owner *owner, const char *key, float value);

#endif
