#include "preset.h"

static void warn_of_guarded_values(const mrw_edit *edit)
{
    static const char *const guarded[] = {"uOccludedAmount", "uOutlineWidth", "uDissolve", "uNoise",
                                          "uGlitchAmount"};
    const mrw_edit_state *state = mrw_edit_get_state(edit);
    for (size_t i = 0; i < sizeof guarded / sizeof *guarded; i++) {
        mrw_edit_value value;
        if (mrw_edit_get_value(edit, guarded[i], &value, NULL) && value.first.numbers[0] > 0)
            report("%s:%s: %s is drawn as 0, as it is for players until the server sets it",
                   state->document_path, state->preset_name, guarded[i]);
    }
}

static bool copy_material(entity *each, const mrw_edit *edit, mrw_renderer *renderer)
{
    uint32_t count = mrw_edit_get_state(edit)->texture_count;
    if (!each->draw.materials)
        each->draw.materials = allocate(count, sizeof *each->draw.materials);
    mrw_material_id *materials = (mrw_material_id *)each->draw.materials;
    for (uint32_t i = 0; i < count; i++) {
        mrw_error error;
        mrw_material_query query = {.model = each->draw.model, .texture = i};
        if (mrw_edit_get_texture(edit, i)->selected &&
            !mrw_query_material(renderer, &query, NULL, &materials[i], &error))
            return report_error(&error);
    }
    return true;
}

/* The check makes inputs of all the preset's images, so that no output replaces one. */
static bool adopt_file(const mrw_edit *edit, mrw_renderer *renderer, const game_options *game)
{
    const char *path = mrw_edit_get_state(edit)->document_path;
    use_preset_folder(renderer, game, path);
    mrw_check_materials(renderer, &(mrw_check_desc){.path = path}, NULL);
    warn_of_guarded_values(edit);
    return true;
}

/* A session finds the material, since a binding could name only a file within the game. */
bool show_preset(scene *shown, const char *preset, mrw_renderer *renderer, const game_options *game)
{
    mrw_error error = {0};
    bool fits = false;
    for (entity *each = shown->entities; each < shown->entities + shown->entity_count; each++) {
        mrw_edit_desc desc = {.model = each->draw.model, .preset = preset};
        mrw_edit *edit = mrw_edit_create(renderer, &desc, &error);
        if (!edit && error.code == MRW_ERROR_NOT_FOUND)
            continue;
        if (!edit)
            return report_error(&error);
        fits = (fits || adopt_file(edit, renderer, game)) && copy_material(each, edit, renderer);
        mrw_edit_destroy(edit);
        if (!fits)
            return false;
    }
    return fits || report_error(&error);
}
