/* Writing a session's materials into the text of a document or a preset, whose other bytes stay. */
#include "addons/editing/session.h"

#include "core/io/json_writer.h"

static bool has_key(const mrw_json_object *object, const char *key)
{
    return strcmp(object->member->key, key) == 0;
}

/* An image whose path was refused is set, but has nothing to write. */
static bool can_write(const mrw_material *material, uint32_t parameter)
{
    mrw_parameter_value value = mrw_material_value(material, parameter);
    return value.is_set &&
           (value.image || material->manifest->parameters[parameter].type != MRW_PARAMETER_TEXTURE);
}

static void put_value(mrw_json_output *output, const mrw_material *material, uint32_t parameter)
{
    mrw_parameter_value value = mrw_material_value(material, parameter);
    size_t count = mrw_component_count(material->manifest->parameters[parameter].type);
    if (count == 0) {
        mrw_json_put(output, "{\"texture\": ");
        mrw_json_put_string(output, value.image);
        mrw_json_put(output, "}");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        mrw_json_put(output, i > 0 ? ", " : count > 1 ? "[" : "");
        mrw_json_put_number(output, value.numbers[i]);
    }
    mrw_json_put(output, count > 1 ? "]" : "");
}

static void rewrite_value(mrw_json_object *parameters, const mrw_material *material,
                          uint32_t parameter)
{
    const char *path = mrw_material_value(material, parameter).image;
    if (!path || !mrw_json_is(parameters->member, MRW_JSON_OBJECT)) {
        mrw_json_replace(parameters);
        put_value(parameters->output, material, parameter);
        return;
    }
    mrw_json_object image = mrw_json_open_member(parameters);
    while (mrw_json_advance(&image)) {
        if (has_key(&image, "texture")) {
            mrw_json_replace(&image);
            mrw_json_put_string(image.output, path);
        } else {
            mrw_json_keep(&image);
        }
    }
    mrw_json_close(&image);
}

static void rewrite_parameters(mrw_json_object parameters, const mrw_entry_change *change)
{
    const mrw_material *material = change->entry->current;
    uint64_t seen = 0;
    while (mrw_json_advance(&parameters)) {
        int32_t found = mrw_manifest_find(material->manifest, parameters.member->key, NULL);
        if (found < 0)
            continue;
        uint32_t index = (uint32_t)found;
        seen |= (uint64_t)1 << index;
        if (change->unchanged >> index & 1)
            mrw_json_keep(&parameters);
        else if (can_write(material, index))
            rewrite_value(&parameters, material, index);
    }
    for (uint32_t i = 0; i < material->manifest->info.parameter_count; i++) {
        if (!(seen >> i & 1) && can_write(material, i)) {
            mrw_json_add(&parameters, material->manifest->parameters[i].name);
            put_value(parameters.output, material, i);
        }
    }
    mrw_json_close(&parameters);
}

static bool has_too_many_overlays(const mrw_json_object *entry, const mrw_manifest *manifest)
{
    return has_key(entry, "overlays") && manifest != &mrw_legacy_manifest &&
           entry->member->count > manifest->info.max_overlays;
}

static void rewrite_entry(mrw_json_object entry, const mrw_entry_change *change)
{
    const mrw_material *material = change->entry->current;
    const char *program = material->manifest->info.name;
    bool has_parameters = false;
    while (mrw_json_advance(&entry)) {
        if (has_key(&entry, "params")) {
            has_parameters = true;
            rewrite_parameters(mrw_json_open_member(&entry), change);
        } else if (has_key(&entry, "program") && strcmp(entry.member->text, program) != 0) {
            mrw_json_replace(&entry);
            mrw_json_put_string(entry.output, program);
        } else if (!has_too_many_overlays(&entry, material->manifest)) {
            mrw_json_keep(&entry);
        }
    }
    if (!entry.member) {
        mrw_json_add(&entry, "program");
        mrw_json_put_string(entry.output, program);
    }
    if (!has_parameters && material->written)
        rewrite_parameters(mrw_json_open_new(&entry, "params"), change);
    mrw_json_close(&entry);
}

/* A document's list, or an item of a preset's, in which the source is a member too. */
static void rewrite_entries(mrw_json_object entries, const mrw_entry_change *changes,
                            uint32_t count)
{
    while (mrw_json_advance(&entries)) {
        uint32_t i = 0;
        while (i < count && changes[i].source != entries.member)
            i++;
        if (i == count)
            mrw_json_keep(&entries);
        else
            rewrite_entry(mrw_json_open_member(&entries), &changes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!changes[i].source)
            rewrite_entry(mrw_json_open_new(&entries, changes[i].entry->name), &changes[i]);
    }
    mrw_json_close(&entries);
}

/* Without a name, it gets its texture's. */
static void put_preset_item(mrw_json_object item, const char *name, const mrw_entry_change *change)
{
    mrw_json_add(&item, "name");
    mrw_json_put_string(item.output, name ? name : change->entry->name);
    mrw_json_add(&item, "texture");
    mrw_json_put_string(item.output, change->entry->name);
    rewrite_entry(mrw_json_open_new(&item, "material"), change);
    mrw_json_close(&item);
}

/* Writes the array up to the end of a new last item, which is laid out as the first one is. Returns
 * where the rest of the old array starts. */
static const char *append_preset_item(const mrw_json_object *root, const char *name,
                                      const mrw_entry_change *change)
{
    mrw_json_output *output = root->output;
    const mrw_json *list = root->member, *first = list->first, *last = first;
    while (last && last->next)
        last = last->next;
    bool on_one_line = root->on_one_line;
    if (last) {
        mrw_json_put_slice(output, (mrw_json_slice){list->start, last->end});
        mrw_json_put(output, first->start == list->start + 1 ? ", " : ",");
        mrw_json_put_slice(output, (mrw_json_slice){list->start + 1, first->start});
        on_one_line = strcspn(first->start, "\r\n") >= (size_t)(first->end - first->start);
    } else {
        mrw_json_put(output, "[");
        if (!on_one_line) {
            mrw_json_put_slice(output, output->line_break);
            mrw_json_put_slice(output, output->indent);
            mrw_json_put_slice(output, output->indent);
        }
    }
    mrw_json_object item = mrw_json_open(output, NULL);
    item.on_one_line = on_one_line;
    put_preset_item(item, name, change);
    if (!last && !on_one_line) {
        mrw_json_put_slice(output, output->line_break);
        mrw_json_put_slice(output, output->indent);
    }
    return last ? last->end : list->end - 1;
}

/* The array that `root` has reached. */
static void rewrite_preset_items(mrw_json_object *root, const char *name,
                                 const mrw_entry_change *change)
{
    const mrw_json *list = root->member, *item = change->source ? change->source->parent : NULL;
    mrw_json_replace(root);
    if (item) {
        mrw_json_put_slice(root->output, (mrw_json_slice){list->start, item->start});
        rewrite_entries(mrw_json_open(root->output, item), change, 1);
    }
    const char *rest = item ? item->end : append_preset_item(root, name, change);
    mrw_json_put_slice(root->output, (mrw_json_slice){rest, list->end});
}

char *mrw_edit_rewrite(const mrw_edit *edit, const mrw_json *list, const mrw_entry_change *changes,
                       uint32_t count, mrw_error *error)
{
    assert(!edit->state.preset_name || count == 1);
    mrw_json_output output = mrw_json_start_output(&edit->allocator, list->file->text);
    mrw_json_put_slice(&output, (mrw_json_slice){list->file->text, list->parent->start});
    mrw_json_object root = mrw_json_open(&output, list->parent);
    while (mrw_json_advance(&root)) {
        if (root.member != list)
            mrw_json_keep(&root);
        else if (edit->state.preset_name)
            rewrite_preset_items(&root, edit->state.preset_name, changes);
        else
            rewrite_entries(mrw_json_open_member(&root), changes, count);
    }
    mrw_json_close(&root);
    mrw_json_put(&output, list->parent->end);
    return mrw_json_finish(&output, error);
}

const char *mrw_edit_print(mrw_edit *edit, mrw_edit_form form, mrw_error *error)
{
    if (!mrw_edit_check_alive(edit, error))
        return NULL;
    uint32_t count = edit->selection.count;
    mrw_entry_change changes[MRW_MAX_EDIT_SELECTION] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const mrw_edit_entry *entry = changes[i].entry = mrw_edit_selected(edit, i);
        if (form == MRW_EDIT_AS_PRESET && entry->current->manifest == &mrw_legacy_manifest) {
            mrw_set_error(error, MRW_ERROR_MISUSE,
                          "%s has the stock look, which a preset cannot name; give it a program",
                          entry->name);
            return NULL;
        }
    }
    mrw_json_output output = mrw_json_start_output(&edit->allocator, "");
    mrw_json_put(&output, "{\n  \"version\": 1,\n  \"materials\": ");
    if (form == MRW_EDIT_AS_PRESET) {
        mrw_json_put(&output, "[");
        for (uint32_t i = 0; i < count; i++) {
            mrw_json_put(&output, i > 0 ? ",\n    " : "\n    ");
            put_preset_item(mrw_json_open(&output, NULL), edit->state.preset_name, &changes[i]);
        }
        mrw_json_put(&output, "\n  ]");
    } else {
        rewrite_entries(mrw_json_open(&output, NULL), changes, count);
    }
    mrw_json_put(&output, "\n}\n");
    mrw_release(&edit->allocator, edit->printed);
    return edit->printed = mrw_json_finish(&output, error);
}
