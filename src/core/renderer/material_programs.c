/* The public calls on material programs and their manifests. */
#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/material/translations.h"
#include "core/renderer/renderer.h"

static const mrw_manifest *manifest_of(const mrw_program_info *program)
{
    return (const mrw_manifest *)program;
}

const mrw_program_info *mrw_get_program(mrw_renderer *renderer, uint32_t index)
{
    const mrw_manifest *manifest =
        renderer->shut_down ? NULL : mrw_catalog_get(&renderer->materials.programs, index, NULL);
    return manifest ? &manifest->info : NULL;
}

const mrw_program_info *mrw_find_program(mrw_renderer *renderer, const char *name, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    const mrw_manifest *manifest =
        mrw_catalog_find(&renderer->materials.programs, name ? name : "", error);
    return manifest ? &manifest->info : NULL;
}

const mrw_parameter_info *mrw_program_get_parameter(const mrw_program_info *program, uint32_t index)
{
    bool exists = program && index < program->parameter_count;
    return exists ? &manifest_of(program)->parameters[index] : NULL;
}

const mrw_parameter_info *mrw_program_find_parameter(const mrw_program_info *program,
                                                     const char *name)
{
    int32_t index = program && name ? mrw_manifest_find(manifest_of(program), name, NULL) : -1;
    return index < 0 ? NULL : &manifest_of(program)->parameters[index];
}

const mrw_group_info *mrw_program_get_group(const mrw_program_info *program, uint32_t index)
{
    return program && index < program->group_count ? &manifest_of(program)->groups[index] : NULL;
}

/* A program works without its strings file, and its labels then stay tokens. */
static bool translate(mrw_renderer *renderer, mrw_manifest *draft, mrw_error *error)
{
    if (!draft->strings_path)
        return true;
    mrw_error cause;
    mrw_memory_file file;
    mrw_arena arena = {.allocator = &renderer->device.allocator};
    bool translated = mrw_read_game_file(&renderer->materials.game, draft->strings_path,
                                         MRW_LIMIT_JSON_BYTES, &arena, &file, &cause) &&
                      mrw_manifest_translate(draft, &file, &cause);
    mrw_arena_release(&arena);
    if (translated)
        return true;
    mrw_locate_error(&cause, "%s: its strings file %s", draft->info.name, draft->strings_path);
    if (cause.code == MRW_ERROR_OUT_OF_MEMORY || cause.code == MRW_ERROR_CANCELLED) {
        mrw_copy_error(error, &cause);
        return false;
    }
    mrw_log_message(&renderer->device.log, MRW_LOG_WARNING, cause.message);
    return true;
}

const mrw_program_info *mrw_register_program_sized(mrw_renderer *renderer,
                                                   const mrw_program_desc *desc, size_t desc_size,
                                                   mrw_error *error)
{
    mrw_program_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    mrw_catalog *catalog = &renderer->materials.programs;
    mrw_manifest *draft = mrw_catalog_draft(catalog, &given, error);
    if (!draft || !translate(renderer, draft, error) ||
        !mrw_renderer_check_alive(renderer, error) ||
        !mrw_catalog_make_room(catalog, draft, error) ||
        !mrw_renderer_try_program(renderer, &draft->program, error)) {
        mrw_manifest_free(draft);
        return NULL;
    }
    mrw_catalog_add(catalog, draft);
    return &draft->info;
}
