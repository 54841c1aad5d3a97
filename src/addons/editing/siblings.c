/* A weapon's other models: in the view (v_), in a player's hands (p_) and on the ground (w_). */
#include "addons/editing/session.h"
#include "core/base/text.h"
#include "core/model/reader.h"

#include <string.h>

bool mrw_edit_survey_model(mrw_edit *edit, const char *path, mrw_arena *arena,
                           mrw_found_sibling *found, mrw_error *error)
{
    const mrw_materials *materials = edit->materials;
    mrw_source source = {.files = materials->game.files, .size_limit = MRW_LIMIT_FILE_BYTES};
    mrw_model *model = mrw_read_model(&source, path, materials->models->store->look->profile,
                                      &edit->allocator, error);
    if (!model)
        return false;
    uint32_t count = model->info.texture_count;
    uint64_t *keys = mrw_arena_allocate(arena, count, sizeof *keys, error);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = model->textures[i].keys.own;
    mrw_model_free(model);
    *found = (mrw_found_sibling){{path, NULL}, keys, count};
    return keys && mrw_edit_check_alive(edit, error);
}

bool mrw_sibling_has(const mrw_found_sibling *sibling, const mrw_edit_member *member)
{
    for (uint32_t i = 0; i < sibling->texture_count; i++) {
        if (sibling->texture_keys[i] == member->keys.own)
            return true;
    }
    return false;
}

const char *mrw_sibling_lacks(const mrw_edit *edit, const mrw_found_sibling *sibling)
{
    for (uint32_t i = 0; i < edit->selection.count; i++) {
        if (!mrw_sibling_has(sibling, mrw_edit_selected(edit, i)))
            return mrw_edit_selected(edit, i)->name;
    }
    return NULL;
}

static void find_siblings(mrw_edit *edit)
{
    static const char kinds[] = "vpwVPW";
    const char *own = edit->state.model_path, *name = mrw_file_name(own);
    const char *kind = *name && name[1] == '_' ? strchr(kinds, *name) : NULL;
    edit->knows_siblings = true;
    edit->sibling_count = 0;
    if (!kind)
        return;
    const char *same_case = kind < kinds + 3 ? kinds : kinds + 3;
    for (const char *other = same_case; edit->materials && other < same_case + 3; other++) {
        char *path = other == kind ? NULL : mrw_arena_copy_text(&edit->arena, own, SIZE_MAX, NULL);
        if (!path)
            continue;
        path[name - own] = *other;
        edit->sibling_count += mrw_edit_survey_model(edit, path, &edit->arena,
                                                     &edit->siblings[edit->sibling_count], NULL);
    }
}

const mrw_edit_sibling *mrw_edit_get_sibling(mrw_edit *edit, uint32_t index)
{
    if (!edit->knows_siblings)
        find_siblings(edit);
    if (index >= edit->sibling_count)
        return NULL;
    mrw_found_sibling *sibling = &edit->siblings[index];
    sibling->info.missing_texture = mrw_sibling_lacks(edit, sibling);
    return &sibling->info;
}
