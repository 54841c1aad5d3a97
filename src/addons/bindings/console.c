/* The console's owner of an entity. It keeps no requests: a command changes its candidates. */
#include "addons/bindings/bindings.h"
#include "core/base/base.h"

static void draft_from(mrw_draft *draft, const mrw_owner *owner)
{
    for (; owner && draft->entry_count < owner->candidate_count; draft->entry_count++) {
        draft->entries[draft->entry_count] = owner->candidates[draft->entry_count].entry;
        draft->kept_values[draft->entry_count] = owner->candidates[draft->entry_count].values;
    }
}

bool mrw_console_bind(mrw_bindings *bindings, uint32_t entity, const mrw_preset_entry *entry,
                      mrw_error *error)
{
    mrw_draft draft = {.id = mrw_console_id(entity), .entity = entity};
    draft_from(&draft, mrw_bindings_find(bindings, draft.id));
    uint32_t place = mrw_draft_place(&draft, entry);
    if (place == MRW_MAX_BOUND_TEXTURES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "entity %u has materials on %d textures, and %s would be one more", entity,
                        MRW_MAX_BOUND_TEXTURES, entry->info.texture);
    draft.entries[place] = entry;
    draft.kept_values[place] = NULL;
    draft.entry_count += place == draft.entry_count;
    return mrw_bindings_commit(bindings, &draft, error) != NULL;
}

bool mrw_console_set(mrw_bindings *bindings, uint32_t entity, const char *key, float value,
                     mrw_error *error)
{
    mrw_owner *owner = mrw_bindings_find(bindings, mrw_console_id(entity));
    if (!owner)
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND,
                        "the console has bound no material to entity %u", entity);
    for (uint32_t i = 0; i < owner->candidate_count; i++) {
        if (!mrw_check_choices(&owner->candidates[i].entry, 1, key, value, MRW_ERROR_MISUSE, error))
            return false;
    }
    return mrw_owner_set(owner, key, value) ||
           MRW_FAIL(error, MRW_ERROR_NOT_FOUND,
                    "%s is not an instance scalar of any material bound to entity %u", key, entity);
}
