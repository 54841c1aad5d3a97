#include "core/material/catalog.h"

#include "core/base/memory.h"
#include "core/material/faults.h"

#include <string.h>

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
    catalog->manifests[catalog->count++] = draft;
}

void mrw_catalog_release(mrw_catalog *catalog)
{
    for (uint32_t i = 0; i < catalog->count; i++)
        mrw_manifest_free(catalog->manifests[i]);
    *catalog = (mrw_catalog){.allocator = catalog->allocator};
}
