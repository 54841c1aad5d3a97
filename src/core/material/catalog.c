#include "core/material/catalog.h"

#include "core/base/base.h"

/* The JSON files of this folder, which the build turns into terminated arrays. */
extern const char mrw_studio_json[];
extern const char mrw_weapon_finish_json[];

static bool read_built_in(mrw_catalog *catalog, mrw_error *error)
{
    const char *texts[] = {[MRW_PROGRAM_STUDIO] = mrw_studio_json,
                           [MRW_PROGRAM_WEAPON_FINISH] = mrw_weapon_finish_json};
    while (catalog->count < MRW_COUNT_OF(texts)) {
        mrw_manifest *manifest =
            mrw_manifest_read("a built-in manifest", texts[catalog->count],
                              catalog->manifests[MRW_PROGRAM_STUDIO], catalog->allocator, error);
        if (!manifest)
            return false;
        manifest->program.number = catalog->count;
        mrw_catalog_add(catalog, manifest);
    }
    return true;
}

const mrw_manifest *mrw_catalog_get(mrw_catalog *catalog, uint32_t number, mrw_error *error)
{
    bool exists = read_built_in(catalog, error) && number < catalog->count;
    return exists ? catalog->manifests[number] : NULL;
}

const mrw_manifest *mrw_catalog_find(mrw_catalog *catalog, const char *name, mrw_error *error)
{
    if (strcmp(name, mrw_legacy_manifest.info.name) == 0)
        return &mrw_legacy_manifest;
    if (!read_built_in(catalog, error))
        return NULL;
    for (uint32_t i = 0; i < catalog->count; i++) {
        if (strcmp(catalog->manifests[i]->info.name, name) == 0)
            return catalog->manifests[i];
    }
    mrw_guess guess = {.wrong = name};
    mrw_guess_consider(&guess, mrw_legacy_manifest.info.name);
    for (uint32_t i = 0; i < catalog->count; i++)
        mrw_guess_consider(&guess, catalog->manifests[i]->info.name);
    mrw_set_error(error, MRW_ERROR_MISUSE, "there is no program \"%.80s\"%s", name,
                  guess.best ? mrw_guess_advice(&guess)
                             : "; studio, weapon_finish and studio_legacy are built in");
    return NULL;
}

static bool complete_draft(mrw_manifest *draft, const mrw_program_desc *desc, mrw_error *error)
{
    if (desc->name && strcmp(desc->name, draft->info.name) != 0)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "%.80s: its manifest is for the program %s",
                        desc->name, draft->info.name);
    mrw_material_program *program = &draft->program;
    if (desc->vertex)
        program->vertex = mrw_arena_copy_text(&draft->arena, desc->vertex, SIZE_MAX, error);
    program->fragment = mrw_arena_copy_text(&draft->arena, desc->fragment, SIZE_MAX, error);
    return (program->vertex || !desc->vertex) && program->fragment;
}

mrw_manifest *mrw_catalog_draft(mrw_catalog *catalog, const mrw_program_desc *desc,
                                mrw_error *error)
{
    if (!desc->manifest || !desc->fragment) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "give the program a manifest and fragment GLSL");
        return NULL;
    }
    if (!read_built_in(catalog, error))
        return NULL;
    mrw_manifest *draft =
        mrw_manifest_read(desc->name ? desc->name : "the manifest", desc->manifest,
                          catalog->manifests[MRW_PROGRAM_STUDIO], catalog->allocator, error);
    if (!draft || complete_draft(draft, desc, error))
        return draft;
    mrw_manifest_free(draft);
    return NULL;
}

bool mrw_catalog_make_room(mrw_catalog *catalog, mrw_manifest *draft, mrw_error *error)
{
    if (mrw_catalog_find(catalog, draft->info.name, NULL))
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "there is already a program %s", draft->info.name);
    if (catalog->count == MRW_MAX_MATERIAL_PROGRAMS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "%s: there may be at most %d programs",
                        draft->info.name, MRW_MAX_MATERIAL_PROGRAMS);
    draft->program.number = catalog->count;
    return true;
}

void mrw_catalog_add(mrw_catalog *catalog, mrw_manifest *draft)
{
    assert(catalog->count < MRW_MAX_MATERIAL_PROGRAMS);
    catalog->manifests[catalog->count++] = draft;
}

void mrw_catalog_release(mrw_catalog *catalog)
{
    for (uint32_t i = 0; i < catalog->count; i++)
        mrw_manifest_free(catalog->manifests[i]);
    *catalog = (mrw_catalog){.allocator = catalog->allocator};
}

/* A manifest's strings file, in the form of the engine's own: pairs of a quoted token and its
 * quoted text, inside any braces, in UTF-8 or UTF-16. */

static uint32_t unit_at(const mrw_memory_file *file, size_t offset)
{
    const uint8_t *bytes = file->data;
    size_t high = bytes[0] == 0xFF;
    return offset + 1 < file->size ? bytes[offset + high] * 256u + bytes[offset + !high] : 0;
}

/* `text` is zeroed, with room for twice the file. */
static void copy_as_utf8(const mrw_memory_file *file, char *text)
{
    if (file->size < 2 || unit_at(file, 0) != 0xFEFF) {
        memcpy(text, file->data, file->size);
        return;
    }
    for (size_t offset = 2; offset + 1 < file->size; offset += 2) {
        uint32_t code = unit_at(file, offset), next = unit_at(file, offset + 2);
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            offset += 2;
        }
        text = mrw_encode_utf8(text, code);
    }
}

/* Unescapes and terminates, in place, the string that follows a quote. Returns what is after it. */
static char *cut_string(char *read)
{
    char *write = read;
    while (*read && *read != '"') {
        bool escaped = *read == '\\' && read[1] && strchr("\"\\n", read[1]);
        read += escaped;
        *write++ = (char)(escaped && *read == 'n' ? '\n' : *read);
        read++;
    }
    read += *read == '"';
    *write = '\0';
    return read;
}

static void translate_label(const char **label, const char *token, const char *text)
{
    if (**label == '#' && mrw_equal_ignoring_case(*label + 1, token))
        *label = text;
}

static void translate_labels(mrw_manifest *manifest, const char *token, const char *text)
{
    token += *token == '#';
    for (uint32_t i = 0; i < manifest->info.group_count; i++)
        translate_label(&manifest->groups[i].label, token, text);
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++) {
        mrw_parameter_info *parameter = &manifest->parameters[i];
        translate_label(&parameter->label, token, text);
        translate_label(&parameter->hint, token, text);
        for (uint32_t choice = 0; choice < parameter->choice_count; choice++)
            translate_label((const char **)&parameter->choices[choice], token, text);
    }
}

bool mrw_manifest_translate(mrw_manifest *manifest, const mrw_memory_file *strings,
                            mrw_error *error)
{
    char *at = mrw_arena_allocate(&manifest->arena, strings->size + 1, 2, error);
    if (!at)
        return false;
    copy_as_utf8(strings, at);
    for (const char *token = NULL; *at;) {
        if (*at == '"') {
            const char *text = at + 1;
            at = cut_string(at + 1);
            if (token)
                translate_labels(manifest, token, text);
            token = token ? NULL : text;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\r\n");
        } else if (*at++ == '{') {
            token = NULL;
        }
    }
    return true;
}
