#include "core/material/catalog.h"

#include "core/io/json.h"

/* The JSON files of this folder, which the build turns into terminated arrays. */
extern const char mrw_studio_json[];
extern const char mrw_weapon_finish_json[];
extern const char mrw_cel_json[];
extern const char mrw_normal_map_json[];

static mrw_manifest *parse_manifest(const mrw_catalog *catalog, const char *name, const char *text,
                                    mrw_error *error)
{
    mrw_arena scratch = {.allocator = &catalog->images->device->allocator}, kept = scratch;
    mrw_json_file json = {.desc.name = name, .arena = &scratch};
    const mrw_json *root = mrw_json_parse(&json, text, strlen(text));
    json.arena = &kept; /* the JSON is several times the size of what is made of it */
    mrw_manifest *manifest = mrw_manifest_read(root, catalog->manifests[MRW_PROGRAM_STUDIO]);
    mrw_arena_release(&scratch);
    if (!mrw_json_verdict(&json, error)) {
        mrw_arena_release(&kept);
        return NULL;
    }
    manifest->arena = kept;
    return manifest;
}

void mrw_manifest_free(mrw_manifest *manifest)
{
    mrw_arena arena = manifest ? manifest->arena : (mrw_arena){0};
    mrw_arena_release(&arena);
}

void mrw_catalog_release(mrw_catalog *catalog)
{
    for (uint32_t i = 0; i < catalog->count; i++)
        mrw_manifest_free(catalog->manifests[i]);
    *catalog = (mrw_catalog){.images = catalog->images};
}

static bool read_built_in(mrw_catalog *catalog, mrw_error *error)
{
    const char *texts[] = {[MRW_PROGRAM_STUDIO] = mrw_studio_json,
                           [MRW_PROGRAM_WEAPON_FINISH] = mrw_weapon_finish_json,
                           [MRW_PROGRAM_CEL] = mrw_cel_json,
                           [MRW_PROGRAM_NORMAL_MAP] = mrw_normal_map_json};
    while (catalog->count < MRW_COUNT_OF(texts)) {
        mrw_manifest *manifest =
            parse_manifest(catalog, "a built-in manifest", texts[catalog->count], error);
        if (!manifest)
            return false;
        manifest->program.number = catalog->count;
        int32_t ink_width = mrw_manifest_find(manifest, "uInkWidth", NULL);
        manifest->program.ink_width = ink_width < 0 ? NULL : &manifest->program.slots[ink_width];
        catalog->manifests[catalog->count++] = manifest;
    }
    return true;
}

const mrw_manifest *mrw_catalog_get(mrw_catalog *catalog, uint32_t number, mrw_error *error)
{
    bool exists = read_built_in(catalog, error) && number < catalog->count;
    return exists ? catalog->manifests[number] : NULL;
}

/* The latest, so that a host's program hides a built-in one. */
static const mrw_manifest *look_up(const mrw_catalog *catalog, const char *name)
{
    for (uint32_t i = catalog->count; i-- > 0;) {
        if (strcmp(catalog->manifests[i]->info.name, name) == 0)
            return catalog->manifests[i];
    }
    return strcmp(name, mrw_legacy_manifest.info.name) == 0 ? &mrw_legacy_manifest : NULL;
}

const mrw_manifest *mrw_catalog_list(mrw_catalog *catalog, uint32_t index)
{
    if (!read_built_in(catalog, NULL))
        return NULL;
    if (index < MRW_PROGRAM_CEL)
        return catalog->manifests[index];
    uint32_t skipped = index - MRW_PROGRAM_CEL, hosts = catalog->count - MRW_PROGRAM_FIRST_HOST;
    if (skipped < hosts)
        return catalog->manifests[MRW_PROGRAM_FIRST_HOST + skipped];
    for (uint32_t i = MRW_PROGRAM_CEL; i < MRW_PROGRAM_FIRST_HOST; i++) {
        const mrw_manifest *manifest = catalog->manifests[i];
        if (look_up(catalog, manifest->info.name) == manifest && skipped-- == hosts)
            return manifest;
    }
    return NULL;
}

const mrw_manifest *mrw_catalog_find(mrw_catalog *catalog, const char *name, mrw_error *error)
{
    name = name ? name : "";
    if (strcmp(name, mrw_legacy_manifest.info.name) == 0)
        return &mrw_legacy_manifest;
    if (!read_built_in(catalog, error))
        return NULL;
    const mrw_manifest *found = look_up(catalog, name);
    if (found) {
        catalog->named |= (uint64_t)1 << found->program.number;
        return found;
    }
    mrw_guess guess = {.wrong = name};
    mrw_guess_consider(&guess, mrw_legacy_manifest.info.name);
    for (uint32_t i = 0; i < catalog->count; i++)
        mrw_guess_consider(&guess, catalog->manifests[i]->info.name);
    mrw_set_error(error, MRW_ERROR_MISUSE, "there is no program \"%.80s\"%s", name,
                  guess.best
                      ? mrw_guess_advice(&guess)
                      : "; studio, normal_map, cel, weapon_finish and studio_legacy are built in");
    return NULL;
}

/* A manifest's strings file, in the form of the engine's own: pairs of a quoted token and its
 * quoted text, inside any braces. */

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

/* Replaces each label, hint and choice "#Token" that the strings file has a text for. */
static bool translate(mrw_manifest *manifest, const mrw_memory_file *strings, mrw_error *error)
{
    char *at = mrw_decode_text(strings, &manifest->arena, error);
    if (!at)
        return false;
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

/* A program works without its strings file, and its labels then stay tokens. */
static bool read_strings(const mrw_catalog *catalog, mrw_manifest *draft, mrw_error *error)
{
    mrw_error cause;
    mrw_memory_file file;
    mrw_arena scratch = {.allocator = draft->arena.allocator};
    bool done = !draft->strings_path ||
                (mrw_read_game_file(catalog->images->game, draft->strings_path,
                                    MRW_LIMIT_JSON_BYTES, &scratch, &file, &cause) &&
                 translate(draft, &file, &cause));
    mrw_arena_release(&scratch);
    if (done)
        return true;
    mrw_locate_error(&cause, "%s: its strings file %s", draft->info.name, draft->strings_path);
    if (cause.code == MRW_ERROR_OUT_OF_MEMORY || cause.code == MRW_ERROR_CANCELLED)
        return MRW_FAIL_WITH(error, &cause);
    MRW_WARN(&catalog->images->device->log, "%s", cause.message);
    return true;
}

/* A host's programs */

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
        parse_manifest(catalog, desc->name ? desc->name : "the manifest", desc->manifest, error);
    if (!draft || (complete_draft(draft, desc, error) && read_strings(catalog, draft, error)))
        return draft;
    mrw_manifest_free(draft);
    return NULL;
}

bool mrw_catalog_add(mrw_catalog *catalog, mrw_manifest *draft, mrw_error *error)
{
    const mrw_manifest *same = look_up(catalog, draft->info.name);
    if (same && same != catalog->manifests[MRW_PROGRAM_CEL] &&
        same != catalog->manifests[MRW_PROGRAM_NORMAL_MAP])
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "there is already a program %s", draft->info.name);
    if (catalog->count == MRW_MAX_MATERIAL_PROGRAMS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "%s: a host may add at most %d programs",
                        draft->info.name, MRW_MAX_MATERIAL_PROGRAMS - MRW_PROGRAM_FIRST_HOST);
    draft->program.number = catalog->count;
    catalog->manifests[catalog->count++] = draft;
    return true;
}
