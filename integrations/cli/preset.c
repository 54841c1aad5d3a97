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

static bool copy_material(entity *each, const mrw_edit *edit, mrw_renderer *renderer,
                          mrw_error *error)
{
    uint32_t count = mrw_edit_get_state(edit)->texture_count;
    if (!each->draw.materials)
        each->draw.materials = allocate(count, sizeof *each->draw.materials);
    mrw_material_id *materials = (mrw_material_id *)each->draw.materials;
    for (uint32_t i = 0; i < count; i++) {
        mrw_material_query query = {.model = each->draw.model, .texture = i};
        if (mrw_edit_get_texture(edit, i)->selected &&
            !mrw_query_material(renderer, &query, NULL, &materials[i], error))
            return false;
    }
    return true;
}

/* The check makes inputs of all the preset's images, so that no output replaces one. */
static void inspect_file(const mrw_edit *edit, mrw_renderer *renderer)
{
    const char *path = mrw_edit_get_state(edit)->document_path;
    mrw_check_materials(renderer, &(mrw_check_desc){.path = path}, NULL);
    warn_of_guarded_values(edit);
}

/* A session finds the material, since a binding could name only a file within the game. */
bool give_preset(entity *each, const char *name, bool is_first_use, const cli_host *host,
                 mrw_error *error)
{
    mrw_renderer *renderer = host->renderer;
    mrw_edit_desc desc = {.model = each->draw.model, .preset = name};
    /* Nothing can be edited on a server, but that is where a player sees a preset. */
    mrw_set_connected(renderer, false);
    mrw_edit *edit = mrw_edit_create(renderer, &desc, error);
    if (edit)
        use_preset_folder(host, mrw_edit_get_state(edit)->document_path);
    if (edit && is_first_use)
        inspect_file(edit, renderer);
    bool given = edit && copy_material(each, edit, renderer, error);
    mrw_edit_destroy(edit);
    mrw_set_connected(renderer, true);
    return given;
}

void check_preset_usage(void)
{
    if (option("no-materials") && option("preset"))
        die_of_usage("--no-materials would hide --preset; give one or the other");
}

static size_t first_unused(const preset_list *list)
{
    size_t i = 0;
    while (list_option("preset")[i] && list->is_used[i])
        i++;
    return i;
}

bool give_presets(scene *shown, preset_list *list, const cli_host *host)
{
    const char *const *names = list_option("preset");
    for (size_t i = 0; names[i]; i++) {
        for (entity *each = shown->entities; each < shown->entities + shown->entity_count; each++) {
            mrw_error error;
            bool given = give_preset(each, names[i], !list->is_used[i], host, &error);
            list->is_used[i] |= given;
            if (i == first_unused(list))
                list->cause = error;
            if (!given && error.code != MRW_ERROR_NOT_FOUND)
                return report_error(&error);
        }
    }
    return true;
}

bool check_presets_used(const preset_list *list)
{
    const char *name = list_option("preset")[first_unused(list)];
    return !name || (list->cause.code ? report_error(&list->cause)
                                      : FAIL("%s: there is no model to show it on", name));
}
