/* Reading and changing what the selected textures wear. */
#include "addons/editing/merge.h"
#include "addons/editing/session.h"
#include "core/base/memory.h"

#include <math.h>

/* Its index in the selection's one program, or -1. */
static int32_t find_parameter(const mrw_edit *edit, const char *name, mrw_error *error)
{
    const mrw_manifest *manifest = (const mrw_manifest *)edit->state.program;
    if (edit->selection.count == 0)
        mrw_set_error(error, MRW_ERROR_MISUSE, "select a texture first");
    else if (!manifest)
        mrw_set_error(error, MRW_ERROR_MISUSE,
                      "the textures have different programs; give them the same one first");
    else if (manifest == &mrw_legacy_manifest)
        mrw_set_error(error, MRW_ERROR_MISUSE,
                      "%s has the stock look, which has no parameters; give it a program first, "
                      "such as studio or weapon_finish",
                      mrw_edit_selected(edit, 0)->name);
    else
        return mrw_manifest_find(manifest, name ? name : "", error);
    return -1;
}

bool mrw_edit_get_value(const mrw_edit *edit, const char *parameter, mrw_edit_value *value,
                        mrw_error *error)
{
    int32_t found = mrw_edit_check_alive(edit, error) ? find_parameter(edit, parameter, error) : -1;
    if (found < 0)
        return false;
    uint32_t index = (uint32_t)found;
    const mrw_material *first = mrw_edit_selected(edit, 0)->current;
    *value = (mrw_edit_value){.first = mrw_material_value(first, index)};
    for (uint32_t i = 0; i < edit->selection.count; i++) {
        const mrw_material *material = mrw_edit_selected(edit, i)->current;
        value->mixed |= !mrw_parameter_looks_same(first, material, index);
        value->any_set |= mrw_material_value(material, index).is_set;
    }
    return true;
}

static bool change_program(mrw_image_cache *images, mrw_material **material, uint32_t position,
                           const void *manifest, mrw_error *error)
{
    (void)position;
    mrw_material *converted = mrw_material_convert(images, *material, manifest, error);
    mrw_material_free(images, *material);
    *material = converted;
    return converted != NULL;
}

bool mrw_edit_set_program(mrw_edit *edit, const char *program, mrw_error *error)
{
    if (!mrw_edit_check_selection(edit, error))
        return false;
    const mrw_manifest *manifest =
        mrw_catalog_find(&edit->materials->programs, program ? program : "", error);
    return manifest && mrw_edit_apply(edit, &edit->selection, change_program, manifest, error);
}

typedef struct assignment {
    uint32_t parameter;
    bool clears;
    mrw_parameter_type type;
    float numbers[4];
    const char *path;
} assignment;

static bool change_value(mrw_image_cache *images, mrw_material **material, uint32_t position,
                         const void *user, mrw_error *error)
{
    (void)position;
    const assignment *given = user;
    if (given->clears)
        return mrw_material_put_default(images, *material, given->parameter, error);
    if (given->path)
        return mrw_material_put_image(images, *material, given->parameter, given->path, error);
    mrw_material_put_numbers(*material, given->parameter, given->numbers);
    return true;
}

/* What is not finite, or is a fractional choice, stays as it is, to be refused. */
static float clamp(const mrw_parameter_info *info, float number)
{
    bool is_fraction = info->widget == MRW_WIDGET_CHOICE && number != floorf(number);
    if (info->bounded && isfinite(number) && !is_fraction)
        number = MRW_MIN(MRW_MAX(number, info->min), info->max);
    return number == 0 ? 0 : number; /* and not -0 */
}

static bool assign(mrw_edit *edit, const char *parameter, assignment given, mrw_error *error)
{
    int32_t found =
        mrw_edit_check_usable(edit, error) ? find_parameter(edit, parameter, error) : -1;
    if (found < 0)
        return false;
    given.parameter = (uint32_t)found;
    const mrw_parameter_info *info =
        &mrw_edit_selected(edit, 0)->current->manifest->parameters[found];
    for (size_t i = 0; i < MRW_COUNT_OF(given.numbers); i++)
        given.numbers[i] = clamp(info, given.numbers[i]);
    if (!given.clears && (!mrw_parameter_accepts(info, given.type, given.numbers, error) ||
                          (given.path && !mrw_check_game_path(given.path, MRW_PATH_IMAGE, error))))
        return MRW_FAIL_IN(error, "%s", parameter);
    return mrw_edit_apply(edit, &edit->selection, change_value, &given, error);
}

bool mrw_edit_set_scalar(mrw_edit *edit, const char *parameter, float value, mrw_error *error)
{
    return assign(edit, parameter, (assignment){.type = MRW_PARAMETER_SCALAR, .numbers = {value}},
                  error);
}

bool mrw_edit_set_vec4(mrw_edit *edit, const char *parameter, const float value[4],
                       mrw_error *error)
{
    if (!value)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the value is NULL; give 4 numbers");
    assignment given = {.type = MRW_PARAMETER_VEC4,
                        .numbers = {value[0], value[1], value[2], value[3]}};
    return assign(edit, parameter, given, error);
}

bool mrw_edit_set_image(mrw_edit *edit, const char *parameter, const char *path, mrw_error *error)
{
    return assign(edit, parameter,
                  (assignment){.type = MRW_PARAMETER_TEXTURE, .path = path ? path : ""}, error);
}

bool mrw_edit_clear(mrw_edit *edit, const char *parameter, mrw_error *error)
{
    return assign(edit, parameter, (assignment){.clears = true}, error);
}

static char *print_document(mrw_edit *edit, const mrw_entry_change *entries, mrw_error *error)
{
    mrw_arena arena = {.allocator = &edit->allocator};
    mrw_document_text empty;
    char *text = NULL;
    if (mrw_document_text_parse(&empty, edit->materials, &(mrw_memory_file){0}, &arena, error))
        text = mrw_document_text_rewrite(&empty, entries, edit->selection.count, error);
    mrw_arena_release(&arena);
    return text;
}

const char *mrw_edit_print(mrw_edit *edit, mrw_edit_form form, mrw_error *error)
{
    if (!mrw_edit_check_alive(edit, error))
        return NULL;
    mrw_edit_selection *selection = &edit->selection;
    mrw_entry_change entries[MRW_MAX_EDIT_SELECTION] = {0};
    for (uint32_t i = 0; i < selection->count; i++) {
        const mrw_edit_member *member = mrw_edit_selected(edit, i);
        entries[i] = (mrw_entry_change){member->name, member->keys, NULL, member->current};
        if (form == MRW_EDIT_AS_PRESET && member->current->manifest == &mrw_legacy_manifest) {
            mrw_set_error(error, MRW_ERROR_MISUSE,
                          "%s has the stock look, which a preset cannot name; give it a program",
                          member->name);
            return NULL;
        }
    }
    mrw_release(&edit->allocator, edit->printed);
    edit->printed = form == MRW_EDIT_AS_PRESET
                        ? mrw_print_preset(&edit->allocator, entries, selection->count, error)
                        : print_document(edit, entries, error);
    return edit->printed;
}
