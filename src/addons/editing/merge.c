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

bool mrw_document_text_parse(mrw_document_text *document, mrw_materials *materials,
                             const mrw_memory_file *file, mrw_arena *arena, mrw_error *error)
{
    mrw_memory_file empty = {file->name, EMPTY_DOCUMENT, sizeof EMPTY_DOCUMENT - 1};
    document->materials = materials;
    document->root = mrw_document_parse(materials, file->data ? file : &empty, arena, error);
    return document->root != NULL;
}

static const mrw_json *find_entry(const mrw_document_text *document, mrw_name_keys texture)
{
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

static void rewrite_entries(const mrw_document_text *document, mrw_json_object entries,
                            const mrw_entry_change *changes, uint32_t count)
{
    mrw_image_cache *images = &document->materials->images;
    while (mrw_json_advance(&entries)) {
        uint32_t i = 0;
        uint64_t key = mrw_spelled_key(entries.member->key);
        while (i < count && !(mrw_keys_match(changes[i].keys, key) &&
                              find_entry(document, changes[i].keys) == entries.member))
            i++;
        if (i == count) {
            mrw_json_keep(&entries);
            continue;
        }
        assert(changes[i].old);
        const mrw_material *material = changes[i].material;
        mrw_material *old = mrw_material_convert(images, changes[i].old, material->manifest, NULL);
        if (old)
            rewrite_entry(mrw_json_open_member(&entries), old, material);
        else
            entries.output->out_of_memory = true;
        mrw_material_free(images, old);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!mrw_document_text_has(document, changes[i].keys))
            add_entry(&entries, changes[i].texture, changes[i].material);
    }
    mrw_json_close(&entries);
}

char *mrw_document_text_rewrite(const mrw_document_text *document, const mrw_entry_change *changes,
                                uint32_t count, mrw_error *error)
{
    const char *text = document->root->file->text;
    mrw_json_output output = mrw_json_start_output(&document->materials->device->allocator, text);
    mrw_json_put_slice(&output, (mrw_json_slice){text, document->root->start});
    mrw_json_object root = mrw_json_open(&output, document->root);
    while (mrw_json_advance(&root)) {
        if (has_key(&root, "materials"))
            rewrite_entries(document, mrw_json_open_member(&root), changes, count);
        else
            mrw_json_keep(&root);
    }
    mrw_json_close(&root);
    mrw_json_put(&output, document->root->end);
    return mrw_json_finish(&output, error);
}

char *mrw_print_preset(const mrw_allocator *allocator, const mrw_entry_change *entries,
                       uint32_t count, mrw_error *error)
{
    mrw_json_output output = mrw_json_start_output(allocator, EMPTY_DOCUMENT);
    mrw_json_put(&output, "{\n  \"version\": 1,\n  \"materials\": [");
    for (uint32_t i = 0; i < count; i++) {
        mrw_json_put(&output, i > 0 ? ",\n    " : "\n    ");
        mrw_json_object entry = mrw_json_open(&output, NULL);
        mrw_json_add(&entry, "name");
        mrw_json_put_string(&output, entries[i].texture);
        mrw_json_add(&entry, "texture");
        mrw_json_put_string(&output, entries[i].texture);
        add_entry(&entry, "material", entries[i].material);
        mrw_json_close(&entry);
    }
    mrw_json_put(&output, "\n  ]\n}\n");
    return mrw_json_finish(&output, error);
}
