/* From a server's message to a record.
 *
 * A file callback can change anything. So drafting reads nothing: it names a preset that it lacks,
 * and starts again from the message once that has been read. */
#include "addons/bindings/bindings.h"
#include "addons/bindings/codec.h"
#include "core/base/base.h"

static bool change_pairs(mrw_requests *requests, const mrw_change *change, mrw_error *error)
{
    if (change->empties_pairs)
        requests->pair_count = 0;
    for (uint32_t i = 0; i < change->removed_count; i++)
        mrw_remove_pair(requests, change->removed[i]);
    for (uint32_t i = 0; i < change->added_count; i++) {
        if (mrw_find_pair(requests, change->added[i]) < requests->pair_count)
            continue;
        if (!mrw_check_request_room(requests->pair_count, "bindings", error))
            return false;
        requests->pairs[requests->pair_count++] = change->added[i];
    }
    return true;
}

static bool change_overrides(mrw_requests *requests, const mrw_change *change, mrw_error *error)
{
    if (change->empties_overrides)
        requests->override_count = 0;
    for (uint32_t i = 0; i < change->unset_count; i++)
        mrw_remove_override(requests, change->unset[i]);
    for (uint32_t i = 0; i < change->set_count; i++) {
        uint32_t place = mrw_find_override(requests, change->set[i].key);
        if (place == requests->override_count &&
            !mrw_check_request_room(requests->override_count++, "parameters", error))
            return false;
        requests->overrides[place] = change->set[i];
    }
    return true;
}

/* `old` is NULL for a create. */
static bool draft_requests(mrw_draft *draft, const mrw_owner *old, const mrw_change *change,
                           mrw_error *error)
{
    draft->requests.pair_count = 0;
    draft->requests.override_count = 0;
    draft->entity = change->entity;
    if (old) {
        mrw_copy_requests(&draft->requests, &old->requests);
        if (!(change->fields & MRW_FIELD_ENTITY))
            draft->entity = old->entity;
    }
    return change_pairs(&draft->requests, change, error) &&
           change_overrides(&draft->requests, change, error);
}

#define PLACE_SLOTS (2 * MRW_MAX_ENTITY_REQUESTS)

/* `places` is a hash table, from a texture to 1 plus its place among the draft's entries. */
static void put_entry(mrw_draft *draft, uint16_t places[PLACE_SLOTS], const mrw_preset_entry *entry)
{
    uint32_t slot = (uint32_t)(entry->texture_key % PLACE_SLOTS);
    while (places[slot] && draft->entries[places[slot] - 1]->texture_key != entry->texture_key)
        slot = (slot + 1) % PLACE_SLOTS;
    if (!places[slot])
        places[slot] = (uint16_t)++draft->entry_count;
    draft->entries[places[slot] - 1] = entry;
}

/* Returns the path of a preset that must be read first, or NULL. */
static const char *draft_entries(mrw_draft *draft, const mrw_bindings *bindings)
{
    uint16_t places[PLACE_SLOTS] = {0};
    draft->entry_count = 0;
    if (!mrw_is_usable_entity(draft->entity))
        return NULL;
    for (uint32_t i = 0; i < draft->requests.pair_count; i++) {
        mrw_pair pair = draft->requests.pairs[i];
        const char *path = mrw_string_table_find(&bindings->strings, pair.preset);
        const char *name = mrw_string_table_find(&bindings->strings, pair.material);
        if (!path || !name)
            continue;
        const mrw_preset_entry *entry =
            mrw_presets_find_entry(&bindings->presets, path, name, NULL);
        if (entry) {
            put_entry(draft, places, entry);
        } else if (mrw_presets_want(&bindings->presets, path)) {
            return path;
        }
    }
    return NULL;
}

static bool commit(mrw_bindings *bindings, const mrw_draft *draft, mrw_error *error)
{
    const mrw_override *overrides = draft->requests.overrides;
    for (uint32_t i = 0; i < draft->requests.override_count; i++) {
        const char *key = mrw_string_table_find(&bindings->strings, overrides[i].key);
        if (key && mrw_may_be_choice(&bindings->presets.materials->programs, key) &&
            !mrw_check_choices(draft->entries, draft->entry_count, key, overrides[i].value,
                               MRW_ERROR_CORRUPT, error))
            return false;
    }
    mrw_owner *owner = mrw_bindings_commit(bindings, draft, error);
    for (uint32_t i = 0; owner && i < draft->requests.override_count; i++) {
        const char *key = mrw_string_table_find(&bindings->strings, overrides[i].key);
        if (key)
            mrw_owner_set(owner, key, overrides[i].value);
    }
    if (owner)
        owner->strings_revision = bindings->strings.revision;
    return owner != NULL;
}

static bool changes_nothing(const mrw_bindings *bindings, const mrw_owner *old,
                            const mrw_change *change)
{
    return old->strings_revision == bindings->strings.revision &&
           (!(change->fields & MRW_FIELD_ENTITY) || change->entity == old->entity) &&
           !change->empties_pairs && !change->empties_overrides &&
           change->added_count + change->removed_count + change->set_count + change->unset_count ==
               0;
}

/* Only those that this message adds, or a parameter that changes each frame would flood the log. */
static void log_skipped_pairs(const mrw_bindings *bindings, const mrw_change *change,
                              uint32_t entity)
{
    for (uint32_t i = 0; i < change->added_count && mrw_is_usable_entity(entity); i++) {
        const char *path = mrw_string_table_find(&bindings->strings, change->added[i].preset);
        const char *name = mrw_string_table_find(&bindings->strings, change->added[i].material);
        mrw_error cause;
        if (!path || !name || mrw_presets_find_entry(&bindings->presets, path, name, &cause))
            continue;
        mrw_locate_error(&cause, "the server's material for entity %u is skipped", entity);
        mrw_log_message(&bindings->device->log, MRW_LOG_WARNING, cause.message);
    }
}

static bool change_record(mrw_bindings *bindings, bool creates, const mrw_change *change,
                          mrw_error *error)
{
    mrw_pair pairs[MRW_MAX_ENTITY_REQUESTS];
    mrw_override overrides[MRW_MAX_ENTITY_REQUESTS];
    mrw_draft draft = {.id = change->record, .requests = {.pairs = pairs, .overrides = overrides}};
    for (;;) {
        const mrw_owner *old = creates ? NULL : mrw_bindings_find(bindings, draft.id);
        if (!creates && (!old || changes_nothing(bindings, old, change)))
            return true;
        if (!draft_requests(&draft, old, change, error))
            return false;
        const char *lacking = draft_entries(&draft, bindings);
        if (!lacking)
            break;
        if (!mrw_presets_read(&bindings->presets, lacking, error))
            return false;
    }
    if (!commit(bindings, &draft, error))
        return false;
    log_skipped_pairs(bindings, change, draft.entity);
    return true;
}

bool mrw_bindings_receive(mrw_bindings *bindings, mrw_message_kind kind, const uint8_t *payload,
                          size_t size, mrw_error *error)
{
    if (kind == MRW_MESSAGE_STRING) {
        uint16_t id;
        const char *text;
        return mrw_decode_string(payload, size, &id, &text, error) &&
               mrw_string_table_set(&bindings->strings, &bindings->device->allocator, id, text,
                                    error);
    }
    if (mrw_is_foreign_record(payload, size))
        return true;
    mrw_change change;
    if (!mrw_decode_change(kind, payload, size, &change, error))
        return false;
    if (kind != MRW_MESSAGE_DESTROY)
        return change_record(bindings, kind == MRW_MESSAGE_CREATE, &change, error);
    mrw_bindings_remove(bindings, change.record);
    return true;
}
