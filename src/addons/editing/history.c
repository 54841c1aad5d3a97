/* Steps and gestures: every change to a session's materials goes through here. */
#include "addons/editing/merge.h"
#include "addons/editing/session.h"
#include "core/base/memory.h"

#include <string.h>

static mrw_edit_member *member_of(const mrw_edit *edit, const mrw_edit_step *step,
                                  uint32_t position)
{
    return edit->slots[step->selection.textures[position]].member;
}

static void free_step(mrw_edit *edit, mrw_edit_step *step)
{
    for (uint32_t i = 0; step && i < step->selection.count; i++)
        mrw_material_free(&edit->materials->images, step->materials[i]);
    mrw_release(&edit->allocator, step);
}

static void swap_in(mrw_edit *edit, mrw_edit_step *step)
{
    for (uint32_t i = 0; i < step->selection.count; i++) {
        mrw_edit_member *member = member_of(edit, step, i);
        mrw_material *displaced = member->current;
        member->current = step->materials[i];
        step->materials[i] = displaced;
    }
    edit->selection = step->selection;
}

static bool changes_anything(const mrw_edit *edit, const mrw_edit_step *step)
{
    for (uint32_t i = 0; i < step->selection.count; i++) {
        if (!mrw_material_is_same(member_of(edit, step, i)->current, step->materials[i]))
            return true;
    }
    return false;
}

static void keep_only(mrw_edit *edit, uint32_t count)
{
    while (edit->history.count > count)
        free_step(edit, edit->history.steps[--edit->history.count]);
}

/* Takes over a step that has been swapped in. */
static void record(mrw_edit *edit, mrw_edit_step *step)
{
    mrw_edit_history *history = &edit->history;
    if (!changes_anything(edit, step)) {
        free_step(edit, step);
        return;
    }
    keep_only(edit, history->done);
    if (history->count == MRW_MAX_EDIT_STEPS) {
        free_step(edit, history->steps[0]);
        memmove((void *)history->steps, (void *)(history->steps + 1),
                --history->count * sizeof(mrw_edit_step *));
    }
    history->steps[history->count++] = step;
    history->done = history->count;
}

bool mrw_edit_apply(mrw_edit *edit, const mrw_edit_selection *selection, mrw_edit_change *change,
                    const void *user, mrw_error *error)
{
    mrw_image_cache *images = &edit->materials->images;
    mrw_edit_step *step = mrw_allocate_zeroed(&edit->allocator, 1, sizeof *step, error);
    if (!step)
        return false;
    step->selection = *selection;
    for (uint32_t i = 0; i < selection->count; i++) {
        const mrw_material *current = member_of(edit, step, i)->current;
        step->materials[i] = mrw_material_copy(images, current, current->values, error);
        if (!step->materials[i] || !change(images, &step->materials[i], i, user, error)) {
            free_step(edit, step);
            return false;
        }
    }
    swap_in(edit, step);
    if (!edit->history.in_gesture)
        record(edit, step);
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
        record(edit, edit->history.gesture);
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

static bool travel(mrw_edit *edit, bool forwards)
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
    return travel(edit, false);
}

bool mrw_edit_redo(mrw_edit *edit)
{
    return travel(edit, true);
}

/* Each place that holds a material of the member, now or in its history. */
static uint32_t find_versions(const mrw_edit *edit, mrw_edit_member *member,
                              mrw_material **places[MRW_MAX_EDIT_STEPS + 1])
{
    uint32_t count = 0;
    places[count++] = &member->current;
    for (uint32_t i = 0; i < edit->history.count; i++) {
        mrw_edit_step *step = edit->history.steps[i];
        for (uint32_t position = 0; position < step->selection.count; position++) {
            if (member_of(edit, step, position) == member)
                places[count++] = &step->materials[position];
        }
    }
    return count;
}

bool mrw_edit_rebase(mrw_edit *edit, mrw_edit_member *member, mrw_material *theirs,
                     mrw_error *error)
{
    mrw_image_cache *images = &edit->materials->images;
    mrw_material **places[MRW_MAX_EDIT_STEPS + 1], *merged[MRW_MAX_EDIT_STEPS + 1];
    bool follows_document = !member->bound && !mrw_material_is_same(member->stored, theirs);
    uint32_t count = follows_document ? find_versions(edit, member, places) : 0, made = 0;
    for (; made < count; made++) {
        merged[made] = mrw_material_merge(images, member->stored, theirs, *places[made], error);
        if (!merged[made])
            break;
    }
    bool complete = made == count;
    for (uint32_t i = 0; i < made; i++) {
        mrw_material_free(images, complete ? *places[i] : merged[i]);
        if (complete)
            *places[i] = merged[i];
    }
    mrw_material_free(images, complete ? member->stored : theirs);
    if (complete)
        member->stored = theirs;
    return complete;
}

void mrw_edit_forget_history(mrw_edit *edit)
{
    keep_only(edit, 0);
    free_step(edit, edit->history.gesture);
    edit->history = (mrw_edit_history){0};
}
