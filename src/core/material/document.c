#include "core/material/document.h"

#include "core/base/text.h"
#include "core/material/material_reader.h"

#include <string.h>

typedef struct document_reader {
    mrw_material_reader *materials;
    mrw_document *document;
    const char *names[MRW_LIMIT_PRESET_ENTRIES];
    uint32_t name_count;
} document_reader;

void mrw_document_free(mrw_image_cache *images, mrw_document *document)
{
    if (!document)
        return;
    for (uint32_t i = 0; i < document->entry_count; i++)
        mrw_material_free(images, document->entries[i].material);
    mrw_arena arena = document->arena;
    mrw_arena_release(&arena);
}

void mrw_check_unique_name(const mrw_json *place, const char *name, const char **earlier,
                           uint32_t *count)
{
    if (!name)
        return;
    if (!*name)
        mrw_json_fail(place, "a texture's name is empty");
    for (uint32_t i = 0; i < *count; i++) {
        /* The parser has reported a key that is the same to the letter. */
        bool is_duplicate_key = name == place->node->string && strcmp(earlier[i], name) == 0;
        if (!is_duplicate_key && mrw_equal_ignoring_case(earlier[i], name) &&
            mrw_spelled_key(earlier[i]) == mrw_spelled_key(name)) {
            mrw_json_fail(place, "\"%.60s\" came earlier; names must differ in more than case",
                          earlier[i]);
            break;
        }
    }
    earlier[(*count)++] = name;
}

static void add_entry(document_reader *reader, const char *name, const char *texture,
                      const mrw_json *object)
{
    mrw_material *material = mrw_read_material(reader->materials, object);
    if (!material)
        return;
    mrw_document *document = reader->document;
    mrw_document_entry *entry = &document->entries[document->entry_count++];
    entry->material = material;
    if (!name || !texture)
        return;
    mrw_error cause;
    entry->name = mrw_arena_copy_text(&document->arena, name, SIZE_MAX, &cause);
    entry->texture = mrw_arena_copy_text(&document->arena, texture, SIZE_MAX, &cause);
    entry->texture_key = mrw_spelled_key(texture);
    if (!entry->name || !entry->texture)
        mrw_faults_reject(object->faults, &cause);
}

static void read_document_entry(document_reader *reader, const mrw_json *item)
{
    const char *texture = item->node->string;
    mrw_check_unique_name(item, texture, reader->names, &reader->name_count);
    add_entry(reader, texture, texture, item);
}

static void read_preset_entry(document_reader *reader, const mrw_json *item)
{
    if (!mrw_json_record(item, (const char *const[]){"name", "texture", "material", NULL}))
        return;
    mrw_json name = mrw_json_required(item, "name"), texture = mrw_json_required(item, "texture");
    const char *name_text = mrw_json_text(&name), *texture_text = mrw_json_text(&texture);
    mrw_check_unique_name(&name, name_text, reader->names, &reader->name_count);
    mrw_json material = mrw_json_required(item, "material");
    add_entry(reader, name_text, texture_text, &material);
}

static mrw_document *new_document(const mrw_allocator *allocator, size_t room, mrw_faults *faults)
{
    mrw_error cause;
    mrw_arena arena = {.allocator = allocator};
    mrw_document *document = mrw_arena_allocate(&arena, 1, sizeof *document, &cause);
    mrw_document_entry *entries = mrw_arena_allocate(&arena, room, sizeof *entries, &cause);
    if (!document || !entries) {
        mrw_arena_release(&arena);
        mrw_faults_reject(faults, &cause);
        return NULL;
    }
    *document = (mrw_document){entries, 0, arena};
    return document;
}

static bool check_shape(const mrw_json *list, bool in_preset, uint32_t most)
{
    if (in_preset && cJSON_IsObject(list->node))
        return mrw_json_refuse(list, "an array in a preset; this is a model's document");
    if (!in_preset && cJSON_IsArray(list->node))
        return mrw_json_refuse(list, "an object in a model's document; this is a preset");
    return mrw_json_collection(list, in_preset ? cJSON_Array : cJSON_Object, most);
}

mrw_document *mrw_read_document(mrw_material_reader *reader, const mrw_json *root)
{
    if (!mrw_json_record(root, (const char *const[]){"version", "materials", NULL}))
        return NULL;
    mrw_json_check_version(root);
    mrw_json list = mrw_json_required(root, "materials");
    uint32_t most = reader->in_preset ? MRW_LIMIT_PRESET_ENTRIES : MRW_LIMIT_DOCUMENT_ENTRIES;
    if (!check_shape(&list, reader->in_preset, most))
        return NULL;
    mrw_image_cache *images = &reader->materials->images;
    document_reader entries = {.materials = reader};
    entries.document = new_document(&images->device->allocator, most, root->faults);
    if (!entries.document)
        return NULL;
    for (mrw_json item = mrw_json_first(&list); item.node && item.index < most;
         mrw_json_next(&item))
        (reader->in_preset ? read_preset_entry : read_document_entry)(&entries, &item);
    if (root->faults->worst != MRW_FAULT_FILE)
        return entries.document;
    mrw_document_free(images, entries.document);
    return NULL;
}
