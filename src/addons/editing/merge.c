#include "addons/editing/merge.h"

#include "core/io/json_writer.h"
#include "core/material/document.h"

#include <assert.h>
#include <string.h>

/* Comparing and merging materials */

static bool is_set(const mrw_material *material, uint32_t parameter)
{
    return mrw_material_value(material, parameter).is_set;
}

bool mrw_parameter_looks_same(const mrw_material *a, const mrw_material *b, uint32_t parameter)
{
    assert(a->manifest == b->manifest);
    mrw_parameter_value first = mrw_material_value(a, parameter);
    mrw_parameter_value second = mrw_material_value(b, parameter);
    for (size_t i = 0; i < 4; i++) {
        if (first.numbers[i] != second.numbers[i])
            return false;
    }
    /* The image cache holds each path once. */
    return first.image == second.image;
}

static bool parameter_is_same(const mrw_material *a, const mrw_material *b, uint32_t parameter)
{
    return is_set(a, parameter) == is_set(b, parameter) &&
           mrw_parameter_looks_same(a, b, parameter);
}

bool mrw_material_is_clean(const mrw_material *material, const mrw_material *saved)
{
    bool clean =
        material->manifest == saved->manifest && (saved->written & ~material->written) == 0;
    for (uint32_t i = 0; clean && i < material->manifest->info.parameter_count; i++)
        clean = mrw_parameter_looks_same(material, saved, i);
    return clean;
}

bool mrw_material_is_same(const mrw_material *a, const mrw_material *b)
{
    return a->written == b->written && mrw_material_is_clean(a, b);
}

/* The parameter of `manifest` that can stand for this one of `source`, or -1. */
static int32_t find_counterpart(const mrw_manifest *manifest, const mrw_material *source,
                                uint32_t parameter)
{
    const mrw_parameter_info *info = &source->manifest->parameters[parameter];
    mrw_parameter_value value = mrw_material_value(source, parameter);
    int32_t found = mrw_manifest_find(manifest, info->name, NULL);
    if (found < 0 || !value.is_set)
        return found;
    return mrw_parameter_accepts(&manifest->parameters[found], info->type, value.numbers, NULL)
               ? found
               : -1;
}

/* Succeeds without a change if there is no counterpart. */
static bool carry_over(mrw_image_cache *images, mrw_material *target, const mrw_material *source,
                       uint32_t parameter, mrw_error *error)
{
    int32_t found = find_counterpart(target->manifest, source, parameter);
    mrw_parameter_value value = mrw_material_value(source, parameter);
    if (found < 0)
        return true;
    if (!value.is_set)
        return mrw_material_put_default(images, target, (uint32_t)found, error);
    if (target->manifest->parameters[found].type == MRW_PARAMETER_TEXTURE)
        return mrw_material_put_image(images, target, (uint32_t)found, value.image, error);
    mrw_material_put_numbers(target, (uint32_t)found, value.numbers);
    return true;
}

/* Takes `target` over, and frees it on failure. `chosen` has a bit for each parameter to carry. */
static mrw_material *carry_each(mrw_image_cache *images, mrw_material *target,
                                const mrw_material *source, uint64_t chosen, mrw_error *error)
{
    for (uint32_t i = 0; target && i < source->manifest->info.parameter_count; i++) {
        if (chosen >> i & 1 && !carry_over(images, target, source, i, error)) {
            mrw_material_free(images, target);
            return NULL;
        }
    }
    return target;
}

mrw_material *mrw_material_convert(mrw_image_cache *images, const mrw_material *source,
                                   const mrw_manifest *manifest, mrw_error *error)
{
    if (manifest == source->manifest)
        return mrw_material_copy(images, source, source->values, error);
    return carry_each(images, mrw_material_new(images, manifest, error), source, source->written,
                      error);
}

mrw_material *mrw_material_merge(mrw_image_cache *images, const mrw_material *base,
                                 const mrw_material *theirs, const mrw_material *ours,
                                 mrw_error *error)
{
    mrw_material *before = mrw_material_convert(images, base, ours->manifest, error);
    if (!before)
        return NULL;
    const mrw_manifest *manifest = (ours->manifest == base->manifest ? theirs : ours)->manifest;
    uint64_t changed = 0;
    for (uint32_t i = 0; i < ours->manifest->info.parameter_count; i++) {
        if (parameter_is_same(before, ours, i))
            continue;
        changed |= (uint64_t)1 << i;
        /* Their change of program would lose this change of ours. */
        if (is_set(ours, i) && find_counterpart(manifest, ours, i) < 0)
            manifest = ours->manifest;
    }
    mrw_material_free(images, before);
    return carry_each(images, mrw_material_convert(images, theirs, manifest, error), ours, changed,
                      error);
}

/* Reading a document, and rewriting its text */

static const char EMPTY_DOCUMENT[] = "{\n  \"version\": 1,\n  \"materials\": {}\n}\n";
static const char EMPTY_PRESET[] = "{\n  \"version\": 1,\n  \"materials\": []\n}\n";

bool mrw_document_text_parse(mrw_document_text *document, mrw_materials *materials,
                             const mrw_memory_file *file, const char *preset_name, mrw_arena *arena,
                             mrw_error *error)
{
    const char *text = preset_name ? EMPTY_PRESET : EMPTY_DOCUMENT;
    mrw_memory_file empty = {file->name, text, strlen(text)};
    document->materials = materials;
    document->preset_name = preset_name;
    document->root = mrw_document_parse(materials, file->data ? file : &empty, preset_name != NULL,
                                        arena, error);
    return document->root != NULL;
}

const mrw_json *mrw_preset_text_find(const mrw_document_text *preset)
{
    const mrw_json *item = mrw_json_optional(preset->root, "materials")->first;
    while (item &&
           !mrw_equal_ignoring_case(mrw_json_optional(item, "name")->text, preset->preset_name))
        item = item->next;
    return item;
}

/* The object that holds the texture's material, or NULL. */
static const mrw_json *find_entry(const mrw_document_text *document, mrw_name_keys texture)
{
    if (document->preset_name)
        return mrw_json_optional(mrw_preset_text_find(document), "material");
    const mrw_json *entry = mrw_json_optional(document->root, "materials")->first;
    while (entry && !mrw_keys_match(texture, mrw_spelled_key(entry->key)))
        entry = entry->next;
    return entry;
}

bool mrw_document_text_has(const mrw_document_text *document, mrw_name_keys texture)
{
    return find_entry(document, texture) != NULL;
}

mrw_material *mrw_document_text_read(const mrw_document_text *document, mrw_name_keys texture,
                                     mrw_error *error)
{
    const mrw_json *entry = find_entry(document, texture);
    const mrw_json *owner =
        entry && document->preset_name ? mrw_json_optional(entry->parent, "texture") : NULL;
    if (owner && !mrw_keys_match(texture, mrw_spelled_key(owner->text))) {
        mrw_set_error(error, MRW_ERROR_CORRUPT,
                      "%.600s:%u: \"%.80s\" is now for another texture, %.80s",
                      owner->file->desc.name, owner->line, document->preset_name, owner->text);
        return NULL;
    }
    return entry ? mrw_document_read_entry(document->materials, entry, error)
                 : mrw_material_new(&document->materials->images, &mrw_legacy_manifest, error);
}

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

/* `old` has been converted to the material's program. */
static void rewrite_parameters(mrw_json_object parameters, const mrw_material *old,
                               const mrw_material *material)
{
    uint64_t seen = 0;
    while (mrw_json_advance(&parameters)) {
        int32_t found = mrw_manifest_find(material->manifest, parameters.member->key, NULL);
        if (found < 0)
            continue;
        uint32_t index = (uint32_t)found;
        seen |= (uint64_t)1 << index;
        if (old->written >> index & 1 && parameter_is_same(old, material, index))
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

static void rewrite_entry(mrw_json_object entry, const mrw_material *old,
                          const mrw_material *material)
{
    const char *program = material->manifest->info.name;
    bool has_parameters = false;
    while (mrw_json_advance(&entry)) {
        if (has_key(&entry, "params")) {
            has_parameters = true;
            rewrite_parameters(mrw_json_open_member(&entry), old, material);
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
        rewrite_parameters(mrw_json_open_new(&entry, "params"), old, material);
    mrw_json_close(&entry);
}

static void add_entry(mrw_json_object *parent, const char *key, const mrw_material *material)
{
    rewrite_entry(mrw_json_open_new(parent, key), material, material);
}

/* The member that `parent` has reached. */
static void change_entry(const mrw_document_text *document, mrw_json_object *parent,
                         const mrw_entry_change *change)
{
    mrw_image_cache *images = &document->materials->images;
    mrw_material *old = mrw_material_convert(images, change->old, change->material->manifest, NULL);
    if (old)
        rewrite_entry(mrw_json_open_member(parent), old, change->material);
    else
        parent->output->out_of_memory = true;
    mrw_material_free(images, old);
}

static void rewrite_entries(const mrw_document_text *document, mrw_json_object entries,
                            const mrw_entry_change *changes, uint32_t count)
{
    while (mrw_json_advance(&entries)) {
        uint32_t i = 0;
        uint64_t key = mrw_spelled_key(entries.member->key);
        while (i < count && !(mrw_keys_match(changes[i].keys, key) &&
                              find_entry(document, changes[i].keys) == entries.member))
            i++;
        if (i == count)
            mrw_json_keep(&entries);
        else
            change_entry(document, &entries, &changes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!mrw_document_text_has(document, changes[i].keys))
            add_entry(&entries, changes[i].texture, changes[i].material);
    }
    mrw_json_close(&entries);
}

static void put_preset_item(mrw_json_object item, const char *name, const mrw_entry_change *change)
{
    mrw_json_add(&item, "name");
    mrw_json_put_string(item.output, name);
    mrw_json_add(&item, "texture");
    mrw_json_put_string(item.output, change->texture);
    add_entry(&item, "material", change->material);
    mrw_json_close(&item);
}

static void change_preset_item(const mrw_document_text *preset, mrw_json_object item,
                               const mrw_entry_change *change)
{
    while (mrw_json_advance(&item)) {
        if (has_key(&item, "material"))
            change_entry(preset, &item, change);
        else
            mrw_json_keep(&item);
    }
    mrw_json_close(&item);
}

/* Writes the array up to the end of a new last item, which is laid out as the first one is. Returns
 * where the rest of the old array starts. */
static const char *append_preset_item(const mrw_document_text *preset, const mrw_json_object *root,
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
    put_preset_item(item, preset->preset_name, change);
    if (!last && !on_one_line) {
        mrw_json_put_slice(output, output->line_break);
        mrw_json_put_slice(output, output->indent);
    }
    return last ? last->end : list->end - 1;
}

/* The array that `root` has reached. */
static void rewrite_preset_items(const mrw_document_text *preset, mrw_json_object *root,
                                 const mrw_entry_change *change)
{
    const mrw_json *list = root->member, *item = mrw_preset_text_find(preset);
    mrw_json_replace(root);
    if (item) {
        mrw_json_put_slice(root->output, (mrw_json_slice){list->start, item->start});
        change_preset_item(preset, mrw_json_open(root->output, item), change);
    }
    const char *rest = item ? item->end : append_preset_item(preset, root, change);
    mrw_json_put_slice(root->output, (mrw_json_slice){rest, list->end});
}

char *mrw_document_text_rewrite(const mrw_document_text *document, const mrw_entry_change *changes,
                                uint32_t count, mrw_error *error)
{
    assert(!document->preset_name || count == 1);
    const char *text = document->root->file->text;
    mrw_json_output output = mrw_json_start_output(&document->materials->device->allocator, text);
    mrw_json_put_slice(&output, (mrw_json_slice){text, document->root->start});
    mrw_json_object root = mrw_json_open(&output, document->root);
    while (mrw_json_advance(&root)) {
        if (!has_key(&root, "materials"))
            mrw_json_keep(&root);
        else if (document->preset_name)
            rewrite_preset_items(document, &root, changes);
        else
            rewrite_entries(document, mrw_json_open_member(&root), changes, count);
    }
    mrw_json_close(&root);
    mrw_json_put(&output, document->root->end);
    return mrw_json_finish(&output, error);
}

char *mrw_print_preset(const mrw_allocator *allocator, const char *name,
                       const mrw_entry_change *entries, uint32_t count, mrw_error *error)
{
    mrw_json_output output = mrw_json_start_output(allocator, EMPTY_DOCUMENT);
    mrw_json_put(&output, "{\n  \"version\": 1,\n  \"materials\": [");
    for (uint32_t i = 0; i < count; i++) {
        mrw_json_put(&output, i > 0 ? ",\n    " : "\n    ");
        put_preset_item(mrw_json_open(&output, NULL), name ? name : entries[i].texture,
                        &entries[i]);
    }
    mrw_json_put(&output, "\n  ]\n}\n");
    return mrw_json_finish(&output, error);
}
