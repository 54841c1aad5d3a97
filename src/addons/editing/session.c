/* A session's beginning and end, its selection, and what it shows of itself. */
#include "addons/editing/session.h"

#include "addons/editing/merge.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/json.h"

#include <stdio.h>
#include <string.h>

bool mrw_edit_check_alive(const mrw_edit *edit, mrw_error *error)
{
    return edit->materials ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the renderer has been shut down; end the session");
}

bool mrw_edit_check_usable(const mrw_edit *edit, mrw_error *error)
{
    return mrw_edit_check_alive(edit, error) &&
           (!mrw_materials_are_locked(edit->materials) ||
            MRW_FAIL(error, MRW_ERROR_MISUSE, "materials can be edited only while disconnected"));
}

bool mrw_edit_check_selection(const mrw_edit *edit, mrw_error *error)
{
    return mrw_edit_check_usable(edit, error) &&
           (edit->selection.count > 0 ||
            MRW_FAIL(error, MRW_ERROR_MISUSE, "select a texture first"));
}

static const mrw_material *unchanged(const mrw_edit_member *member)
{
    return member->bound ? member->bound : member->stored;
}

static void refresh_texture(mrw_edit_slot *slot)
{
    const mrw_edit_member *member = slot->member;
    slot->info.program = &member->current->manifest->info;
    slot->info.origin = member->bound       ? MRW_MATERIAL_FROM_BINDING
                        : member->has_entry ? MRW_MATERIAL_FROM_DOCUMENT
                                            : MRW_MATERIAL_FROM_FLAGS;
    slot->info.error = member->error.code == MRW_OK ? NULL : &member->error;
    slot->info.selected = member->selected;
    slot->info.dirty = !mrw_material_is_clean(member->current, unchanged(member));
}

void mrw_edit_refresh(mrw_edit *edit)
{
    mrw_edit_state *state = &edit->state;
    for (uint32_t i = 0; i < edit->member_count; i++) {
        mrw_edit_member *member = &edit->members[i];
        member->selected = false;
        member->changed = !mrw_material_is_same(member->current, unchanged(member));
    }
    state->selection_count = edit->selection.count;
    state->program = NULL;
    for (uint32_t i = 0; i < edit->selection.count; i++) {
        mrw_edit_member *member = mrw_edit_selected(edit, i);
        const mrw_program_info *program = &member->current->manifest->info;
        member->selected = true;
        state->program = i == 0 || state->program == program ? program : NULL;
    }
    state->dirty = false;
    for (uint32_t i = 0; i < state->texture_count; i++) {
        refresh_texture(&edit->slots[i]);
        state->dirty |= edit->slots[i].info.dirty;
    }
    const mrw_edit_history *history = &edit->history;
    state->document_error = edit->document_error.code == MRW_OK ? NULL : &edit->document_error;
    state->can_undo = history->done > 0 || history->gesture;
    state->can_redo = history->done < history->count && !history->gesture;
    state->in_gesture = history->in_gesture;
}

static mrw_edit_member *find_member(const mrw_edit *edit, uint64_t key)
{
    for (uint32_t i = 0; i < edit->member_count; i++) {
        if (mrw_keys_match(edit->members[i].keys, key))
            return &edit->members[i];
    }
    return NULL;
}

static mrw_material *find_shown(const mrw_document_hook *hook, uint64_t texture_key)
{
    const mrw_edit_member *member = find_member((const mrw_edit *)hook, texture_key);
    return member && (member->selected || member->changed) ? member->current : NULL;
}

/* Gives back all that is the renderer's, and leaves a session with no textures. */
static void leave_renderer(mrw_edit *edit)
{
    mrw_image_cache *images = &edit->materials->images;
    mrw_edit_forget_history(edit);
    for (uint32_t i = 0; i < edit->member_count; i++) {
        mrw_material_free(images, edit->members[i].current);
        mrw_material_free(images, edit->members[i].stored);
        mrw_material_free(images, edit->members[i].bound);
    }
    mrw_document_hook **link = &edit->materials->document_hooks;
    while (*link != &edit->hook)
        link = &(*link)->next;
    *link = edit->hook.next;
    mrw_renderer_remove_listener(edit->renderer, &edit->listener);
    edit->materials = NULL;
    edit->member_count = edit->state.texture_count = edit->selection.count = 0;
    mrw_edit_refresh(edit);
}

static void follow_renderer(mrw_listener *listener, mrw_event event)
{
    if (event == MRW_EVENT_SHUT_DOWN)
        leave_renderer(MRW_CONTAINER_OF(listener, mrw_edit, listener));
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
    slot->member = find_member(edit, texture->keys.own);
    if (!slot->info.name || slot->member)
        return slot->info.name != NULL;
    mrw_edit_member *member = slot->member = &edit->members[edit->member_count++];
    member->name = mrw_arena_copy_text(
        &edit->arena, spell_for_document(texture->info.name, spelled), SIZE_MAX, error);
    member->keys = texture->keys;
    member->stored = mrw_material_new(&edit->materials->images, &mrw_legacy_manifest, error);
    member->current = mrw_material_new(&edit->materials->images, &mrw_legacy_manifest, error);
    return member->name && member->stored && member->current;
}

static bool describe_model(mrw_edit *edit, const mrw_model *model, mrw_error *error)
{
    mrw_arena *arena = &edit->arena;
    uint32_t count = model->missing_textures ? 0 : model->info.texture_count;
    edit->state.selection = edit->selection.textures;
    edit->state.model_path = mrw_arena_copy_text(arena, model->info.path, SIZE_MAX, error);
    edit->state.document_path = mrw_document_path(arena, model->info.path, error);
    edit->slots = mrw_arena_allocate(arena, count, sizeof *edit->slots, error);
    edit->members = mrw_arena_allocate(arena, count, sizeof *edit->members, error);
    bool done = edit->state.model_path && edit->state.document_path && edit->slots && edit->members;
    for (uint32_t i = 0; done && i < count; i++)
        done = add_texture(edit, &model->textures[i], error);
    if (done)
        edit->hook.document_key = mrw_name_key(edit->state.document_path);
    return done;
}

static bool start_from_bindings(mrw_edit *edit, uint32_t entity, mrw_error *error)
{
    const mrw_entity_hook *hook = &edit->materials->entity_hook;
    mrw_image_cache *images = &edit->materials->images;
    mrw_entity_material bound[MRW_MAX_BOUND_TEXTURES];
    uint32_t count = entity && hook->find ? hook->find(hook->user, entity, bound) : 0;
    for (uint32_t i = 0; i < count; i++) {
        mrw_edit_member *member = find_member(edit, bound[i].texture_key);
        if (!member)
            continue;
        mrw_material_free(images, member->current);
        member->current = mrw_material_copy(images, bound[i].material, bound[i].values, error);
        member->bound = mrw_material_copy(images, bound[i].material, bound[i].values, error);
        if (!member->current || !member->bound)
            return false;
    }
    return true;
}

/* Only a fault of the document itself is kept for later. */
static bool read_first_time(mrw_edit *edit, mrw_error *error)
{
    mrw_error cause;
    if (mrw_edit_catch_up(edit, &cause) || (edit->materials && edit->state.document_error))
        return true;
    mrw_copy_error(error, &cause);
    return false;
}

mrw_edit *mrw_edit_start(mrw_renderer *renderer, mrw_materials *materials,
                         const mrw_edit_desc *desc, mrw_error *error)
{
    const mrw_model *model = mrw_cache_get(materials->models, desc->model, error);
    mrw_edit *edit =
        model ? mrw_allocate_zeroed(&materials->device->allocator, 1, sizeof *edit, error) : NULL;
    if (!edit)
        return NULL;
    edit->renderer = renderer;
    edit->materials = materials;
    edit->allocator = materials->device->allocator;
    edit->arena.allocator = &edit->allocator;
    edit->hook = (mrw_document_hook){.next = materials->document_hooks, .find = find_shown};
    edit->listener.notify = follow_renderer;
    mrw_renderer_add_listener(renderer, &edit->listener);
    materials->document_hooks = &edit->hook;
    if (mrw_edit_check_usable(edit, error) && describe_model(edit, model, error) &&
        start_from_bindings(edit, desc->entity, error) && read_first_time(edit, error))
        return edit;
    mrw_edit_destroy(edit);
    return NULL;
}

void mrw_edit_destroy(mrw_edit *edit)
{
    if (!edit)
        return;
    if (edit->materials)
        leave_renderer(edit);
    for (const mrw_generated_image *image = edit->generated; image; image = image->next) {
        if (!image->is_kept)
            remove(image->path_on_disk);
    }
    mrw_allocator allocator = edit->allocator;
    mrw_arena_release(&edit->arena);
    mrw_release(&allocator, edit->printed);
    mrw_release(&allocator, edit);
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
        if (mrw_keys_match(edit->slots[i].member->keys, key))
            return (int32_t)i;
        mrw_guess_consider(&guess, edit->slots[i].member->name);
    }
    mrw_set_error(error, MRW_ERROR_MISUSE, "%.600s has no texture \"%.80s\"%s",
                  edit->state.model_path, guess.wrong, mrw_guess_advice(&guess));
    return -1;
}

static bool add_to_selection(const mrw_edit *edit, mrw_edit_selection *selection, uint32_t texture,
                             mrw_error *error)
{
    if (texture >= edit->state.texture_count)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no texture %u", edit->state.model_path,
                        texture);
    for (uint32_t i = 0; i < selection->count; i++) {
        if (edit->slots[selection->textures[i]].member == edit->slots[texture].member)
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
        if (!add_to_selection(edit, &selection, textures[i], error))
            return false;
    }
    mrw_edit_end_gesture(edit);
    edit->selection = selection;
    mrw_edit_refresh(edit);
    return true;
}

mrw_edit *mrw_edit_create_sized(mrw_renderer *renderer, const mrw_edit_desc *desc, size_t desc_size,
                                mrw_error *error)
{
    mrw_edit_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    return mrw_edit_start(renderer, &renderer->materials, &given, error);
}
