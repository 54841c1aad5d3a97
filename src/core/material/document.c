#include "core/material/document.h"

#include <stdio.h>

enum {
    MOST_PRESET_ENTRIES = 128,
    MOST_NOTICES = 8 /* in the log, for one file */
};

/* One material */

/* What the materials of one file share while they are read. It points into the file's JSON. */
typedef struct material_reader {
    mrw_catalog *catalog;
    bool in_preset;
    const mrw_json
        *images[MRW_LIMIT_DOCUMENT_IMAGES + 1]; /* where each distinct path first appears */
    uint32_t image_count;                   /* one more than is allowed, once that was reported */
    const char *names[MOST_PRESET_ENTRIES]; /* of the entries so far */
    uint32_t name_count;
    mrw_document *document; /* NULL if the materials are only checked */
} material_reader;

static mrw_path_kind path_kind(const material_reader *reader)
{
    return reader->in_preset ? MRW_PATH_PRESET_IMAGE : MRW_PATH_IMAGE;
}

static void count_image(material_reader *reader, const mrw_json *path)
{
    if (reader->image_count > MRW_LIMIT_DOCUMENT_IMAGES)
        return;
    for (uint32_t i = 0; i < reader->image_count; i++) {
        if (strcmp(reader->images[i]->text, path->text) == 0)
            return;
    }
    reader->images[reader->image_count++] = path;
    if (reader->image_count <= MRW_LIMIT_DOCUMENT_IMAGES)
        return;
    mrw_error cause;
    mrw_set_error(&cause, MRW_ERROR_LIMIT, "this is one image too many; a file may name at most %d",
                  MRW_LIMIT_DOCUMENT_IMAGES);
    mrw_json_report(path, MRW_FAULT_FILE, &cause);
}

static bool read_path(material_reader *reader, const mrw_json *object, mrw_given_value *value)
{
    mrw_json_record(object, (const char *const[]){"texture", NULL});
    const mrw_json *path = mrw_json_required(object, "texture");
    if (!mrw_json_text(path))
        return false;
    count_image(reader, path);
    mrw_error cause;
    if (mrw_check_game_path(path->text, path_kind(reader), &cause))
        value->path = path->text;
    else
        mrw_json_report(path, reader->in_preset ? MRW_FAULT_FILE : MRW_FAULT_IMAGE, &cause);
    return true;
}

/* What a value of this shape would be for. */
static mrw_parameter_type type_of(const mrw_json *value)
{
    return value->type == MRW_JSON_NUMBER  ? MRW_PARAMETER_SCALAR
           : value->type == MRW_JSON_ARRAY ? MRW_PARAMETER_VEC4
                                           : MRW_PARAMETER_TEXTURE;
}

/* `parameter` is NULL for an unknown one. */
static bool read_value(material_reader *reader, const mrw_json *place,
                       const mrw_parameter_info *parameter, mrw_given_value *value)
{
    *value = (mrw_given_value){.type = type_of(place)};
    uint32_t count = (uint32_t)mrw_component_count(value->type);
    if (count > 0)
        return mrw_json_numbers(place, count, NULL, value->numbers);
    if (mrw_json_is(place, MRW_JSON_OBJECT))
        return read_path(reader, place, value);
    return mrw_json_refuse(place, parameter
                                      ? mrw_parameter_shape(parameter->type)
                                      : "a number, an array of 4 numbers or {\"texture\": PATH}");
}

static bool drop(const mrw_json *place, mrw_error *cause)
{
    if (cause->code == MRW_ERROR_OUT_OF_MEMORY)
        return mrw_json_reject(place->file, cause);
    cause->code = MRW_ERROR_CORRUPT;
    return mrw_json_report(place, MRW_FAULT_MATERIAL, cause);
}

/* Says which program has it, or which name is near, or else which take such a value. */
static void drop_unknown_parameter(material_reader *reader, const mrw_manifest *manifest,
                                   const mrw_json *place)
{
    const char *name = place->key;
    mrw_guess nearest = {.wrong = name}, alike = {.wrong = name};
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++) {
        mrw_guess_consider(&nearest, manifest->parameters[i].name);
        if (manifest->parameters[i].type == type_of(place))
            mrw_guess_consider(&alike, manifest->parameters[i].name);
    }
    const char *advice = nearest.best ? mrw_guess_advice(&nearest)
                                      : mrw_guess_or_list(&alike, "for such a value it has");
    char owner[32];
    for (uint32_t i = MRW_PROGRAM_WEAPON_FINISH; i < MRW_PROGRAM_FIRST_HOST && advice != owner;
         i++) {
        const mrw_manifest *other = mrw_catalog_get(reader->catalog, i, NULL);
        if (other && mrw_manifest_find(other, name, NULL) >= 0) {
            snprintf(owner, sizeof owner, "; %s has it", other->info.name);
            advice = owner;
        }
    }
    mrw_error cause;
    mrw_set_error(&cause, MRW_ERROR_CORRUPT, "the program %s has no parameter \"%.80s\"%s",
                  manifest->info.name, name, advice);
    drop(place, &cause);
}

/* False if the program is unknown, or the stock look. Only the shape of values is checked then. */
static bool has_parameters(const mrw_material *material)
{
    return material && material->manifest != &mrw_legacy_manifest;
}

static bool read_parameter(material_reader *reader, mrw_material *material, const mrw_json *place)
{
    if (!*place->key)
        return mrw_json_fail(place, "a parameter's name is empty");
    mrw_given_value value;
    if (!has_parameters(material))
        return read_value(reader, place, NULL, &value);
    int32_t found = mrw_manifest_find(material->manifest, place->key, NULL);
    if (found < 0) {
        drop_unknown_parameter(reader, material->manifest, place);
        read_value(reader, place, NULL, &value);
        return false;
    }
    const mrw_parameter_info *parameter = &material->manifest->parameters[found];
    if (!read_value(reader, place, parameter, &value))
        return false;
    mrw_error cause;
    if (!mrw_parameter_accepts(parameter, value.type, value.numbers, &cause) ||
        !mrw_material_put(material, (uint32_t)found, value.numbers, value.path, &cause))
        return drop(place, &cause);
    return true;
}

static mrw_material *start_material(material_reader *reader, const mrw_json *program)
{
    const char *name = mrw_json_text(program);
    if (!name)
        return NULL;
    mrw_error cause;
    const mrw_manifest *manifest = mrw_catalog_find(reader->catalog, name, &cause);
    mrw_material *material = NULL;
    if (manifest == &mrw_legacy_manifest && reader->in_preset)
        mrw_set_error(&cause, MRW_ERROR_CORRUPT, "a preset may not name %s; use studio", name);
    else
        material = mrw_material_new(reader->catalog->images, manifest, &cause);
    if (!material)
        drop(program, &cause);
    return material;
}

/* Reports a name that is empty, or among the `*count` earlier ones but for case, and adds it. */
static void check_unique_name(const mrw_json *place, const char *name, const char **earlier,
                              uint32_t *count)
{
    if (!name)
        return;
    if (!*name)
        mrw_json_fail(place, "a texture's name is empty");
    for (uint32_t i = 0; i < *count; i++) {
        /* The parser has reported a key that is the same to the letter. */
        bool is_duplicate_key = name == place->key && strcmp(earlier[i], name) == 0;
        if (!is_duplicate_key && mrw_equal_ignoring_case(earlier[i], name) &&
            mrw_spelled_key(earlier[i]) == mrw_spelled_key(name)) {
            mrw_json_fail(place, "\"%.60s\" came earlier; names must differ in more than case",
                          earlier[i]);
            break;
        }
    }
    earlier[(*count)++] = name;
}

static void check_overlay(const mrw_json *overlay, const char **names, uint32_t *name_count)
{
    if (!mrw_json_record(overlay, (const char *const[]){"name", "rect", "rotation", NULL}))
        return;
    const mrw_json *name = mrw_json_required(overlay, "name");
    check_unique_name(name, mrw_json_text(name), names, name_count);

    float edges[4], degrees;
    const mrw_json *rectangle = mrw_json_required(overlay, "rect");
    if (mrw_json_numbers(rectangle, 4, NULL, edges) &&
        !(edges[0] >= 0 && edges[0] < edges[2] && edges[2] <= 1 && edges[1] >= 0 &&
          edges[1] < edges[3] && edges[3] <= 1))
        mrw_json_fail(rectangle,
                      "found [%s, %s, %s, %s]; it must be [u0, v0, u1, v1], each from 0 to 1, with "
                      "u0 < u1 and v0 < v1",
                      mrw_spell_number(edges[0]).text, mrw_spell_number(edges[1]).text,
                      mrw_spell_number(edges[2]).text, mrw_spell_number(edges[3]).text);
    mrw_json_numbers(mrw_json_optional(overlay, "rotation"), 1, NULL, &degrees);
}

/* Overlays are checked, and never drawn. */
static bool read_overlays(const mrw_material *material, const mrw_json *overlays)
{
    if (!mrw_json_collection(overlays, MRW_JSON_ARRAY, MRW_LIMIT_OVERLAYS))
        return true;
    const char *names[MRW_LIMIT_OVERLAYS];
    uint32_t name_count = 0;
    for (const mrw_json *item = overlays->first; item && item->index < MRW_LIMIT_OVERLAYS;
         item = item->next)
        check_overlay(item, names, &name_count);
    if (!has_parameters(material) || overlays->count <= material->manifest->info.max_overlays)
        return true;
    mrw_error cause;
    mrw_set_error(&cause, MRW_ERROR_CORRUPT, "found %u overlays; the program %s allows %u",
                  overlays->count, material->manifest->info.name,
                  material->manifest->info.max_overlays);
    return drop(overlays, &cause);
}

/* NULL if a fault dropped it. */
static mrw_material *read_material(material_reader *reader, const mrw_json *object)
{
    if (!mrw_json_record(object, (const char *const[]){"program", "params", "overlays", NULL}))
        return NULL;
    mrw_material *material = start_material(reader, mrw_json_required(object, "program"));
    bool sound = true;
    const mrw_json *parameters = mrw_json_optional(object, "params");
    if (mrw_json_collection(parameters, MRW_JSON_OBJECT, MRW_LIMIT_PARAMETERS)) {
        for (const mrw_json *item = parameters->first; item && item->index < MRW_LIMIT_PARAMETERS;
             item = item->next)
            sound &= read_parameter(reader, material, item);
    }
    if (read_overlays(material, mrw_json_optional(object, "overlays")) && sound)
        return material;
    mrw_material_release(material);
    return NULL;
}

mrw_material *mrw_parse_material(mrw_catalog *catalog, const char *json, mrw_error *error)
{
    mrw_arena arena = {.allocator = &catalog->images->device->allocator};
    mrw_json_file file = {.arena = &arena};
    material_reader reader = {.catalog = catalog};
    mrw_material *material = read_material(&reader, mrw_json_parse(&file, json, strlen(json)));
    mrw_arena_release(&arena);
    if (mrw_json_verdict(&file, error))
        return material;
    mrw_material_release(material);
    return NULL;
}

mrw_material *mrw_document_read_entry(mrw_catalog *catalog, const mrw_json *entry, mrw_error *error)
{
    entry->file->worst = MRW_FAULT_WARNING; /* so that the first fault is this entry's own */
    material_reader reader = {.catalog = catalog,
                              .in_preset = mrw_json_is(entry->parent->parent, MRW_JSON_ARRAY)};
    mrw_material *material = read_material(&reader, entry);
    if (!material)
        mrw_copy_error(error, &entry->file->first);
    return material;
}

/* Documents and presets */

bool mrw_read_document_file(const mrw_files *files, const char *path, mrw_arena *arena,
                            mrw_memory_file *file, mrw_error *error)
{
    mrw_source source = {.files = files, .size_limit = MRW_LIMIT_JSON_BYTES};
    /* A callback may free the caller's path. */
    return mrw_source_read(&source, path, arena, file, error) ||
           MRW_FAIL_IN(error, "%.600s", file->name ? file->name : path);
}

void mrw_document_free(mrw_document *document)
{
    if (!document)
        return;
    for (uint32_t i = 0; i < document->entry_count; i++)
        mrw_material_release(document->entries[i].material);
    mrw_arena_release(&document->arena);
    mrw_release(document->arena.allocator, document);
}

/* Any of the three may be NULL, after a fault. */
static void read_entry(material_reader *reader, const char *name, const char *texture,
                       const mrw_json *object)
{
    mrw_material *material = read_material(reader, object);
    mrw_document *document = reader->document;
    if (!document || !name || !texture || !material) {
        mrw_material_release(material);
        return;
    }
    mrw_error cause;
    mrw_document_entry *entry = &document->entries[document->entry_count++];
    entry->name = mrw_arena_copy_text(&document->arena, name, SIZE_MAX, &cause);
    entry->texture = mrw_arena_copy_text(&document->arena, texture, SIZE_MAX, &cause);
    entry->texture_key = mrw_spelled_key(texture);
    entry->material = material;
    if (!entry->name || !entry->texture)
        mrw_json_reject(object->file, &cause);
}

static void read_document_entry(material_reader *reader, const mrw_json *item)
{
    check_unique_name(item, item->key, reader->names, &reader->name_count);
    read_entry(reader, item->key, item->key, item);
}

static void read_preset_entry(material_reader *reader, const mrw_json *item)
{
    if (!mrw_json_record(item, (const char *const[]){"name", "texture", "material", NULL}))
        return;
    const mrw_json *name = mrw_json_required(item, "name"),
                   *texture = mrw_json_required(item, "texture");
    const char *name_text = mrw_json_text(name), *texture_text = mrw_json_text(texture);
    check_unique_name(name, name_text, reader->names, &reader->name_count);
    read_entry(reader, name_text, texture_text, mrw_json_required(item, "material"));
}

static bool check_shape(const mrw_json *list, bool in_preset, uint32_t most)
{
    if (in_preset && mrw_json_is(list, MRW_JSON_OBJECT))
        return mrw_json_refuse(list, "an array in a preset; this is a model's document");
    if (!in_preset && mrw_json_is(list, MRW_JSON_ARRAY))
        return mrw_json_refuse(list, "an object in a model's document; this is a preset");
    return mrw_json_collection(list, in_preset ? MRW_JSON_ARRAY : MRW_JSON_OBJECT, most);
}

/* False if a fault costs the whole file. */
static bool read_document(material_reader *reader, const mrw_json *root)
{
    if (!mrw_json_record(root, (const char *const[]){"version", "materials", NULL}))
        return false;
    mrw_json_check_version(root);
    const mrw_json *list = mrw_json_required(root, "materials");
    uint32_t most = reader->in_preset ? MOST_PRESET_ENTRIES : MRW_LIMIT_DOCUMENT_ENTRIES;
    if (!check_shape(list, reader->in_preset, most))
        return false;
    for (const mrw_json *item = list->first; item && item->index < most; item = item->next)
        (reader->in_preset ? read_preset_entry : read_document_entry)(reader, item);
    return root->file->worst != MRW_FAULT_FILE;
}

uint32_t mrw_document_check(mrw_catalog *catalog, const mrw_json *root, bool is_preset,
                            const mrw_json *images[MRW_LIMIT_DOCUMENT_IMAGES])
{
    material_reader reader = {.catalog = catalog, .in_preset = is_preset};
    read_document(&reader, root);
    uint32_t count = 0;
    for (uint32_t i = 0; i < MRW_MIN(reader.image_count, MRW_LIMIT_DOCUMENT_IMAGES); i++) {
        if (mrw_check_game_path(reader.images[i]->text, path_kind(&reader), NULL))
            images[count++] = reader.images[i];
    }
    return count;
}

const mrw_json *mrw_document_parse(mrw_catalog *catalog, const mrw_memory_file *file,
                                   bool is_preset, mrw_arena *arena, mrw_error *error)
{
    mrw_json_file *json = mrw_arena_allocate(arena, 1, sizeof *json, error);
    if (!json)
        return NULL;
    *json = (mrw_json_file){.desc.name = file->name, .arena = arena};
    const mrw_json *root = mrw_json_parse(json, file->data, file->size);
    material_reader reader = {.catalog = catalog, .in_preset = is_preset};
    if (read_document(&reader, root))
        return root;
    mrw_json_verdict(json, error);
    return NULL;
}

/* Lines for the log, held back since they mean nothing if a later fault costs the whole file. */
typedef struct notices {
    mrw_error lines[MOST_NOTICES];
    uint32_t count;
} notices;

static void note_fault(void *user, const mrw_fault *fault)
{
    notices *noted = user;
    if (fault->effect == MRW_FAULT_WARNING || noted->count++ >= MOST_NOTICES)
        return;
    mrw_set_error(&noted->lines[noted->count - 1], MRW_OK, "%.980s (the %s is ignored)",
                  fault->message, fault->effect == MRW_FAULT_IMAGE ? "image" : "material");
}

static void log_notices(const mrw_log *log, const notices *noted, const char *file)
{
    for (uint32_t i = 0; i < noted->count && i < MOST_NOTICES; i++)
        MRW_WARN(log, "%s", noted->lines[i].message);
    if (noted->count > MOST_NOTICES)
        MRW_WARN(log, "%.600s: it has %u faults in all; marrow check lists them", file,
                 noted->count);
}

mrw_document *mrw_load_document(mrw_catalog *catalog, const mrw_memory_file *file, bool is_preset,
                                mrw_error *error)
{
    notices noted;
    noted.count = 0;
    mrw_arena arena = {.allocator = &catalog->images->device->allocator};
    mrw_json_file json = {.desc = {.name = file->name, .report = note_fault, .user = &noted},
                          .arena = &arena};
    const mrw_json *root = mrw_json_parse(&json, file->data, file->size);
    const mrw_json *list = mrw_json_optional(root, "materials");
    size_t room = list ? MRW_MIN(list->count, MOST_PRESET_ENTRIES) : 0;
    mrw_error cause;
    mrw_document *document = mrw_allocate_zeroed(
        arena.allocator, 1, sizeof *document + room * sizeof *document->entries, &cause);
    if (document)
        document->arena.allocator = arena.allocator;
    material_reader reader = {catalog, is_preset, .document = document};
    bool usable = document ? read_document(&reader, root) : mrw_json_reject(&json, &cause);
    mrw_arena_release(&arena);
    if (usable) {
        log_notices(&catalog->images->device->log, &noted, file->name);
        return document;
    }
    mrw_document_free(document);
    mrw_json_verdict(&json, error);
    return NULL;
}
