#include "addons/editing/session.h"

#include <math.h>
#include <stdio.h>

/* The state that a session shows, and its selection */

bool mrw_edit_check_alive(const mrw_edit *edit, mrw_error *error)
{
    return edit->core.renderer ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the renderer has been shut down; end the session");
}

bool mrw_edit_check_usable(const mrw_edit *edit, mrw_error *error)
{
    return mrw_edit_check_alive(edit, error) &&
           (!mrw_is_locked(edit->core.renderer) ||
            MRW_FAIL(error, MRW_ERROR_MISUSE,
                     "materials can be edited only while disconnected, or alone in a local game"));
}

bool mrw_edit_check_selection(const mrw_edit *edit, mrw_error *error)
{
    return mrw_edit_check_usable(edit, error) &&
           (edit->selection.count > 0 ||
            MRW_FAIL(error, MRW_ERROR_MISUSE, "select a texture first"));
}

static const mrw_material *baseline(const mrw_edit_entry *entry)
{
    return entry->bound ? entry->bound : entry->stored;
}

static void refresh_texture(mrw_edit_slot *slot)
{
    const mrw_edit_entry *entry = slot->entry;
    slot->info.program = &entry->current->manifest->info;
    slot->info.origin = entry->bound         ? MRW_MATERIAL_FROM_BINDING
                        : entry->in_document ? MRW_MATERIAL_FROM_DOCUMENT
                                             : MRW_MATERIAL_FROM_FLAGS;
    slot->info.error = entry->error.code == MRW_OK ? NULL : &entry->error;
    slot->info.selected = entry->selected;
    slot->info.dirty = !mrw_material_is_clean(entry->current, baseline(entry));
}

void mrw_edit_refresh(mrw_edit *edit)
{
    mrw_edit_state *state = &edit->state;
    for (uint32_t i = 0; i < edit->entry_count; i++) {
        mrw_edit_entry *entry = &edit->entries[i];
        entry->selected = false;
        entry->changed = !mrw_material_is_same(entry->current, baseline(entry));
    }
    state->selection_count = edit->selection.count;
    state->program = NULL;
    for (uint32_t i = 0; i < edit->selection.count; i++) {
        mrw_edit_entry *entry = mrw_edit_selected(edit, i);
        const mrw_program_info *program = &entry->current->manifest->info;
        entry->selected = true;
        state->program = i == 0 || state->program == program ? program : NULL;
    }
    state->dirty = false;
    for (uint32_t i = 0; i < state->texture_count; i++) {
        refresh_texture(&edit->slots[i]);
        state->dirty |= edit->slots[i].info.dirty;
    }
    const mrw_edit_history *history = &edit->history;
    assert(history->done <= history->count && history->count <= MRW_MAX_EDIT_STEPS);
    assert(history->in_gesture || !history->gesture);
    state->document_error = edit->document_error.code == MRW_OK ? NULL : &edit->document_error;
    state->can_undo = history->done > 0 || history->gesture;
    state->can_redo = history->done < history->count && !history->gesture;
    state->in_gesture = history->in_gesture;
}

static mrw_edit_entry *find_entry(const mrw_edit *edit, uint64_t key)
{
    for (uint32_t i = 0; i < edit->entry_count; i++) {
        if (mrw_keys_match(edit->entries[i].keys, key))
            return &edit->entries[i];
    }
    return NULL;
}

const mrw_edit_state *mrw_edit_get_state(const mrw_edit *edit)
{
    return &edit->state;
}

const mrw_edit_texture *mrw_edit_get_texture(const mrw_edit *edit, uint32_t texture)
{
    return texture < edit->state.texture_count ? &edit->slots[texture].info : NULL;
}

int32_t mrw_edit_find_texture(const mrw_edit *edit, const char *name, mrw_error *error)
{
    mrw_guess guess = {.wrong = name ? name : ""};
    uint64_t key = mrw_spelled_key(guess.wrong);
    for (uint32_t i = 0; i < edit->state.texture_count; i++) {
        if (mrw_keys_match(edit->slots[i].entry->keys, key))
            return (int32_t)i;
        mrw_guess_consider(&guess, edit->slots[i].entry->name);
    }
    mrw_set_error(error, MRW_ERROR_MISUSE, "%.600s has no texture \"%.80s\"%s",
                  edit->state.model_path, guess.wrong, mrw_guess_advice(&guess));
    return -1;
}

bool mrw_edit_add_texture(const mrw_edit *edit, mrw_edit_selection *selection, uint32_t texture,
                          mrw_error *error)
{
    if (texture >= edit->state.texture_count)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no texture %u", edit->state.model_path,
                        texture);
    const mrw_edit_entry *entry = edit->slots[texture].entry;
    if (!mrw_edit_covers(edit, entry))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "%.600s: \"%.80s\" is for %.80s; %.80s needs a material of another name",
                        edit->state.document_path, edit->state.preset_name,
                        edit->preset_entry->name, entry->name);
    for (uint32_t i = 0; i < selection->count; i++) {
        if (mrw_edit_entry_at(edit, selection, i) == entry)
            return true;
    }
    if (selection->count == MRW_MAX_EDIT_SELECTION)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "at most %d textures can be selected",
                        MRW_MAX_EDIT_SELECTION);
    selection->textures[selection->count++] = texture;
    return true;
}

bool mrw_edit_select(mrw_edit *edit, const uint32_t *textures, uint32_t count, mrw_error *error)
{
    mrw_edit_selection selection = {0};
    if (!mrw_edit_check_alive(edit, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!mrw_edit_add_texture(edit, &selection, textures[i], error))
            return false;
    }
    mrw_edit_end_gesture(edit);
    edit->selection = selection;
    mrw_edit_refresh(edit);
    return true;
}

/* History: every change to a material is a step, or a part of a gesture. */

static void free_step(mrw_edit *edit, mrw_edit_step *step)
{
    for (uint32_t i = 0; step && i < step->selection.count; i++)
        mrw_material_release(step->materials[i]);
    mrw_release(&edit->allocator, step);
}

static void swap_in(mrw_edit *edit, mrw_edit_step *step)
{
    edit->selection = step->selection;
    for (uint32_t i = 0; i < step->selection.count; i++) {
        mrw_edit_entry *entry = mrw_edit_selected(edit, i);
        mrw_material *displaced = entry->current;
        entry->current = step->materials[i];
        step->materials[i] = displaced;
    }
}

static bool changes_anything(const mrw_edit *edit, const mrw_edit_step *step)
{
    for (uint32_t i = 0; i < step->selection.count; i++) {
        const mrw_edit_entry *entry = mrw_edit_entry_at(edit, &step->selection, i);
        if (!mrw_material_is_same(entry->current, step->materials[i]))
            return true;
    }
    return false;
}

static void truncate_history(mrw_edit *edit, uint32_t count)
{
    while (edit->history.count > count)
        free_step(edit, edit->history.steps[--edit->history.count]);
}

/* Takes over a step that has been swapped in. */
static void record_step(mrw_edit *edit, mrw_edit_step *step)
{
    mrw_edit_history *history = &edit->history;
    if (!changes_anything(edit, step)) {
        free_step(edit, step);
        return;
    }
    truncate_history(edit, history->done);
    if (history->count == MRW_MAX_EDIT_STEPS) {
        free_step(edit, history->steps[0]);
        memmove((void *)history->steps, (void *)(history->steps + 1),
                --history->count * sizeof(mrw_edit_step *));
    }
    history->steps[history->count++] = step;
    history->done = history->count;
}

mrw_edit_step *mrw_edit_begin_step(mrw_edit *edit, const mrw_edit_selection *selection,
                                   mrw_error *error)
{
    size_t size = sizeof(mrw_edit_step) + selection->count * sizeof(mrw_material *);
    mrw_edit_step *step = mrw_allocate_zeroed(&edit->allocator, 1, size, error);
    if (!step)
        return NULL;
    step->selection = *selection;
    for (uint32_t i = 0; i < selection->count; i++) {
        const mrw_edit_entry *entry = mrw_edit_entry_at(edit, selection, i);
        assert(mrw_edit_covers(edit, entry));
        step->materials[i] = mrw_material_copy(entry->current, error);
        if (!step->materials[i]) {
            free_step(edit, step);
            return NULL;
        }
    }
    return step;
}

bool mrw_edit_end_step(mrw_edit *edit, mrw_edit_step *step, bool changed)
{
    if (!changed) {
        free_step(edit, step);
        return false;
    }
    swap_in(edit, step);
    if (!edit->history.in_gesture)
        record_step(edit, step);
    else if (!edit->history.gesture)
        edit->history.gesture = step;
    else
        free_step(edit, step);
    mrw_edit_refresh(edit);
    return true;
}

void mrw_edit_end_gesture(mrw_edit *edit)
{
    if (edit->history.gesture)
        record_step(edit, edit->history.gesture);
    edit->history.gesture = NULL;
    edit->history.in_gesture = false;
    mrw_edit_refresh(edit);
}

void mrw_edit_begin_gesture(mrw_edit *edit)
{
    mrw_edit_end_gesture(edit);
    edit->history.in_gesture = true;
    mrw_edit_refresh(edit);
}

void mrw_edit_cancel_gesture(mrw_edit *edit)
{
    if (edit->history.gesture)
        swap_in(edit, edit->history.gesture);
    free_step(edit, edit->history.gesture);
    edit->history.gesture = NULL;
    mrw_edit_end_gesture(edit);
}

static bool undo_or_redo(mrw_edit *edit, bool forwards)
{
    mrw_edit_history *history = &edit->history;
    if (!mrw_edit_check_usable(edit, NULL))
        return false;
    mrw_edit_end_gesture(edit);
    if (history->done == (forwards ? history->count : 0))
        return false;
    swap_in(edit, history->steps[forwards ? history->done++ : --history->done]);
    mrw_edit_refresh(edit);
    return true;
}

bool mrw_edit_undo(mrw_edit *edit)
{
    return undo_or_redo(edit, false);
}

bool mrw_edit_redo(mrw_edit *edit)
{
    return undo_or_redo(edit, true);
}

/* Reading and changing the selection's materials */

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
        return mrw_manifest_find(manifest, name, error);
    return -1;
}

bool mrw_edit_get_value(const mrw_edit *edit, const char *parameter, mrw_edit_value *value,
                        mrw_error *error)
{
    int32_t found = mrw_edit_check_alive(edit, error) ? find_parameter(edit, parameter, error) : -1;
    if (found < 0)
        return false;
    for (uint32_t i = 0; i < edit->selection.count; i++) {
        mrw_parameter_value own =
            mrw_material_value(mrw_edit_selected(edit, i)->current, (uint32_t)found);
        if (i == 0)
            *value = (mrw_edit_value){.first = own};
        value->mixed |= !mrw_values_look_same(value->first, own);
        value->any_set |= own.is_set;
    }
    return true;
}

bool mrw_edit_set_program(mrw_edit *edit, const char *program, mrw_error *error)
{
    if (!mrw_edit_check_selection(edit, error))
        return false;
    const mrw_manifest *manifest = mrw_catalog_find(edit->core.catalog, program, error);
    if (manifest == &mrw_legacy_manifest && edit->state.preset_name)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "a preset may not name %s; use studio", program);
    mrw_edit_step *step = manifest ? mrw_edit_begin_step(edit, &edit->selection, error) : NULL;
    bool changed = step != NULL;
    for (uint32_t i = 0; changed && i < edit->selection.count; i++)
        changed = mrw_material_replace(&step->materials[i],
                                       mrw_material_convert(step->materials[i], manifest, error));
    return mrw_edit_end_step(edit, step, changed);
}

/* What is not finite, or is a fractional choice, stays as it is, to be refused. */
static float clamp(const mrw_parameter_info *info, float number)
{
    bool is_fraction = info->widget == MRW_WIDGET_CHOICE && number != floorf(number);
    if (info->bounded && isfinite(number) && !is_fraction)
        number = MRW_MIN(MRW_MAX(number, info->min), info->max);
    return number == 0 ? 0 : number; /* and not -0 */
}

/* NULL brings back the default. */
static bool set(mrw_edit *edit, const char *parameter, mrw_given_value *value, mrw_error *error)
{
    int32_t found =
        mrw_edit_check_usable(edit, error) ? find_parameter(edit, parameter, error) : -1;
    if (found < 0)
        return false;
    const mrw_parameter_info *info =
        mrw_program_get_parameter(edit->state.program, (uint32_t)found);
    for (size_t i = 0; value && i < MRW_COUNT_OF(value->numbers); i++)
        value->numbers[i] = clamp(info, value->numbers[i]);
    mrw_path_kind kind = edit->state.preset_name ? MRW_PATH_PRESET_IMAGE : MRW_PATH_IMAGE;
    mrw_edit_step *step = mrw_edit_begin_step(edit, &edit->selection, error);
    bool changed = step != NULL;
    for (uint32_t i = 0; changed && i < edit->selection.count; i++)
        changed = mrw_material_set(step->materials[i], parameter, value, kind, error);
    return mrw_edit_end_step(edit, step, changed);
}

bool mrw_edit_set_scalar(mrw_edit *edit, const char *parameter, float value, mrw_error *error)
{
    mrw_given_value given = {MRW_PARAMETER_SCALAR, .numbers = {value}};
    return set(edit, parameter, &given, error);
}

bool mrw_edit_set_vec4(mrw_edit *edit, const char *parameter, const float value[4],
                       mrw_error *error)
{
    if (!value)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the value is NULL; give 4 numbers");
    mrw_given_value given = {MRW_PARAMETER_VEC4, {value[0], value[1], value[2], value[3]}, NULL};
    return set(edit, parameter, &given, error);
}

bool mrw_edit_set_image(mrw_edit *edit, const char *parameter, const char *path, mrw_error *error)
{
    mrw_given_value given = {MRW_PARAMETER_TEXTURE, .path = path ? path : ""};
    return set(edit, parameter, &given, error);
}

bool mrw_edit_clear(mrw_edit *edit, const char *parameter, mrw_error *error)
{
    return set(edit, parameter, NULL, error);
}

/* Creation and destruction */

static mrw_material *find_edited(const void *addon, uint64_t texture_key)
{
    const mrw_edit *edit = addon;
    mrw_edit_entry *entry = find_entry(edit, texture_key);
    bool is_shown = entry && (entry->selected || entry->changed || entry == edit->preset_entry);
    return is_shown ? entry->current : NULL;
}

/* Gives back all that is the renderer's, and leaves a session with no textures. */
static void detach_from_renderer(mrw_edit *edit)
{
    truncate_history(edit, 0);
    free_step(edit, edit->history.gesture);
    edit->history = (mrw_edit_history){0};
    for (uint32_t i = 0; i < edit->entry_count; i++) {
        mrw_material_release(edit->entries[i].current);
        mrw_material_release(edit->entries[i].stored);
        mrw_material_release(edit->entries[i].bound);
    }
    mrw_material_release(edit->stock);
    mrw_addon_detach(&edit->core);
    edit->entry_count = edit->state.texture_count = edit->selection.count = 0;
    mrw_edit_refresh(edit);
}

static void notify(void *addon, mrw_event event)
{
    if (event == MRW_EVENT_SHUT_DOWN)
        detach_from_renderer(addon);
}

char *mrw_document_path(mrw_arena *arena, const char *model_path, mrw_error *error)
{
    size_t stem = mrw_stem_length(model_path);
    char *path = mrw_arena_allocate(arena, stem + sizeof ".mat", 1, error);
    if (path)
        snprintf(path, stem + sizeof ".mat", "%.*s.mat", (int)stem, model_path);
    return path;
}

/* NextClient knows no escapes, so a name is written as it is wherever that works. */
static const char *spell_for_document(const char *name, char spelled[MRW_SPELLED_NAME_SIZE])
{
    bool is_text = strcmp(mrw_make_printable(spelled, MRW_SPELLED_NAME_SIZE, name), name) == 0;
    return *name && is_text && mrw_spelled_key(name) == mrw_name_key(name)
               ? name
               : mrw_spell_name(spelled, MRW_SPELLED_NAME_SIZE, name);
}

static bool add_texture(mrw_edit *edit, const mrw_texture *texture, mrw_error *error)
{
    char spelled[MRW_SPELLED_NAME_SIZE];
    mrw_edit_slot *slot = &edit->slots[edit->state.texture_count++];
    slot->info.name = mrw_arena_copy_text(&edit->arena, texture->info.name, SIZE_MAX, error);
    slot->entry = find_entry(edit, texture->keys.own);
    if (!slot->info.name || slot->entry)
        return slot->info.name != NULL;
    mrw_edit_entry *entry = slot->entry = &edit->entries[edit->entry_count++];
    entry->name = mrw_arena_copy_text(&edit->arena, spell_for_document(texture->info.name, spelled),
                                      SIZE_MAX, error);
    entry->keys = texture->keys;
    entry->stored = mrw_material_share(edit->stock);
    entry->current = mrw_material_share(edit->stock);
    return entry->name != NULL;
}

static bool describe_model(mrw_edit *edit, const mrw_model *model, mrw_error *error)
{
    mrw_arena *arena = &edit->arena;
    uint32_t count = model->missing_textures ? 0 : model->info.texture_count;
    edit->state.selection = edit->selection.textures;
    edit->state.model_path = mrw_arena_copy_text(arena, model->info.path, SIZE_MAX, error);
    edit->state.document_path = mrw_document_path(arena, model->info.path, error);
    edit->slots = mrw_arena_allocate(arena, count, sizeof *edit->slots, error);
    edit->entries = mrw_arena_allocate(arena, count, sizeof *edit->entries, error);
    edit->stock = mrw_material_new(edit->core.catalog->images, &mrw_legacy_manifest, error);
    bool done = edit->stock && edit->state.model_path && edit->state.document_path && edit->slots &&
                edit->entries;
    for (uint32_t i = 0; done && i < count; i++)
        done = add_texture(edit, &model->textures[i], error);
    if (done)
        edit->core.listener.document_key = mrw_name_key(edit->state.document_path);
    return done;
}

static bool open_document(mrw_edit *edit, uint32_t entity, mrw_error *error)
{
    mrw_entity_material bound[MRW_MAX_BOUND_TEXTURES];
    uint32_t count = mrw_renderer_find_bound(edit->core.renderer, entity, bound);
    for (uint32_t i = 0; i < count; i++) {
        mrw_edit_entry *entry = find_entry(edit, bound[i].texture_key);
        if (!entry)
            continue;
        if (!mrw_material_replace(&entry->bound, mrw_entity_material_copy(&bound[i], error)))
            return false;
        mrw_material_replace(&entry->current, mrw_material_share(entry->bound));
    }
    /* Only a fault of the document itself is kept for later. */
    mrw_error cause;
    return mrw_edit_read_own_document(edit, &cause) ||
           (edit->core.renderer && edit->state.document_error) || MRW_FAIL_WITH(error, &cause);
}

mrw_edit *mrw_edit_create_sized(mrw_renderer *renderer, const mrw_edit_desc *desc, size_t desc_size,
                                mrw_error *error)
{
    mrw_edit_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    static const mrw_hooks hooks = {.notify = notify, .find_edited = find_edited};
    mrw_edit *edit = mrw_addon_create(renderer, &hooks, sizeof *edit, error);
    if (!edit)
        return NULL;
    edit->allocator = edit->core.device->allocator;
    edit->arena.allocator = &edit->allocator;
    const mrw_model *model = mrw_cache_get(edit->core.models, given.model, error);
    if (model && mrw_edit_check_usable(edit, error) && describe_model(edit, model, error) &&
        (given.preset ? mrw_edit_open_preset(edit, &given, error)
                      : open_document(edit, given.entity, error)))
        return edit;
    mrw_edit_destroy(edit);
    return NULL;
}

void mrw_edit_destroy(mrw_edit *edit)
{
    if (!edit)
        return;
    if (edit->core.renderer)
        detach_from_renderer(edit);
    for (const mrw_generated_image *image = edit->generated; image; image = image->next) {
        if (!image->is_kept)
            remove(image->path_on_disk);
    }
    mrw_arena_release(&edit->arena);
    mrw_release(&edit->allocator, edit->printed);
    mrw_release(&edit->allocator, edit);
}
