/* The root of a manifest, and the layout of its values. */
#include "core/material/manifest_reader.h"

#include "core/material/paths.h"

#include <math.h>
#include <string.h>

void *mrw_manifest_allocate(mrw_manifest *manifest, const mrw_json *value, size_t count,
                            size_t size)
{
    mrw_error cause;
    void *memory = mrw_arena_allocate(&manifest->arena, count, size, &cause);
    if (!memory)
        mrw_faults_reject(value->faults, &cause);
    return memory;
}

static const char *keep(mrw_manifest *manifest, const mrw_json *value, const char *text,
                        const char *fallback)
{
    char *copy = text ? mrw_manifest_allocate(manifest, value, strlen(text) + 1, 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : fallback;
}

const char *mrw_manifest_keep_text(mrw_manifest *manifest, const mrw_json *value,
                                   const char *fallback)
{
    return keep(manifest, value, mrw_json_text(value), fallback);
}

const char *mrw_manifest_keep_identifier(mrw_manifest *manifest, const mrw_json *value,
                                         const char *name)
{
    if (!name)
        return "";
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (length == 0 || length > MRW_LIMIT_NAME || name[length] || strchr("0123456789", *name))
        mrw_json_fail(value,
                      "found the name \"%.80s\"; it must be 1 to %d letters, digits and "
                      "underscores, and not start with a digit",
                      name, MRW_LIMIT_NAME);
    return keep(manifest, value, name, "");
}

/* A slot depends only on those before it. So where one manifest starts with another's parameters,
 * its values start with the other's. */
static void lay_out(mrw_manifest *manifest, const mrw_json *root)
{
    mrw_material_program *program = &manifest->program;
    uint32_t count = manifest->info.parameter_count, next_scalar = 0;
    mrw_slot *slots = mrw_manifest_allocate(manifest, root, count, sizeof *slots);
    float *defaults = mrw_manifest_allocate(manifest, root, count, 4 * sizeof *defaults);
    for (uint32_t i = 0; slots && defaults && i < count; i++) {
        const mrw_parameter_info *parameter = &manifest->parameters[i];
        if (parameter->type == MRW_PARAMETER_TEXTURE) {
            slots[i] = (mrw_slot){parameter->name, MRW_SLOT_IMAGE, program->image_count++};
            continue;
        }
        bool is_scalar = parameter->type == MRW_PARAMETER_SCALAR;
        uint32_t index = is_scalar && next_scalar % 4 != 0 ? next_scalar : program->value_count;
        program->value_count += index == program->value_count ? 4 : 0;
        next_scalar = is_scalar ? index + 1 : next_scalar;
        slots[i] =
            (mrw_slot){parameter->name, is_scalar ? MRW_SLOT_SCALAR : MRW_SLOT_VECTOR, index};
        memcpy(defaults + index, parameter->defaults,
               mrw_component_count(parameter->type) * sizeof *defaults);
    }
    program->name = manifest->info.name;
    program->slots = slots;
    program->slot_count = count;
    program->defaults = defaults;
    if (program->image_count > MRW_MAX_MATERIAL_IMAGES)
        mrw_json_fail(root, "found %u texture parameters; there may be at most %d",
                      program->image_count, MRW_MAX_MATERIAL_IMAGES);
}

static void read_overlay_limit(mrw_manifest *manifest, const mrw_json *root)
{
    mrw_json overlays = mrw_json_optional(root, "overlays");
    mrw_json most = mrw_json_optional(&overlays, "max");
    float number;
    if (!mrw_json_record(&overlays, (const char *const[]){"max", NULL}) ||
        !mrw_json_number(&most, &number))
        return;
    if (number >= 0 && number <= MRW_LIMIT_OVERLAYS && number == floorf(number))
        manifest->info.max_overlays = (uint32_t)number;
    else
        mrw_json_refuse(&most, "a whole number from 0 to 8");
}

static void read_base(mrw_manifest *manifest, const mrw_json *root, const mrw_manifest *studio)
{
    mrw_json base = mrw_json_optional(root, "extends");
    const char *name = cJSON_GetStringValue(base.node);
    if (name && studio && strcmp(name, studio->info.name) == 0)
        manifest->base = studio;
    else
        mrw_json_refuse(&base, "\"studio\", the only program that can be extended");
}

static void read_root(mrw_manifest *manifest, const mrw_json *root, const mrw_manifest *studio)
{
    static const char *const keys[] = {"version",         "program", "parameters",
                                       "render_contract", "groups",  "strings",
                                       "overlays",        "extends", NULL};
    if (!mrw_json_record(root, keys))
        return;
    mrw_json_check_version(root);
    mrw_json program = mrw_json_required(root, "program");
    manifest->info.name = mrw_manifest_keep_identifier(manifest, &program, mrw_json_text(&program));
    read_base(manifest, root, studio);
    read_overlay_limit(manifest, root);

    mrw_error cause;
    mrw_json strings = mrw_json_optional(root, "strings");
    const char *path = manifest->strings_path = mrw_manifest_keep_text(manifest, &strings, NULL);
    if (path && !mrw_check_game_path(path, MRW_PATH_STRINGS, &cause))
        mrw_json_report(&strings, MRW_FAULT_FILE, &cause);

    mrw_json parameters = mrw_json_required(root, "parameters");
    mrw_manifest_read_parameters(manifest, &parameters);
    if (root->faults->count == 0)
        lay_out(manifest, &parameters);
    if (root->faults->count > 0)
        return;
    mrw_manifest_read_groups(manifest, root);
    mrw_manifest_check_contract(manifest, root, studio ? studio : manifest);
}

mrw_manifest *mrw_manifest_read(const char *name, const char *text, const mrw_manifest *studio,
                                const mrw_allocator *allocator, mrw_error *error)
{
    mrw_arena arena = {.allocator = allocator};
    mrw_manifest *manifest = mrw_arena_allocate(&arena, 1, sizeof *manifest, error);
    if (!manifest)
        return NULL;
    manifest->arena = arena;

    mrw_faults faults = {.file = name};
    cJSON *tree = mrw_json_parse(text, strlen(text), allocator, &faults);
    read_root(manifest, &(mrw_json){.node = tree, .faults = &faults}, studio);
    cJSON_Delete(tree);
    if (mrw_faults_verdict(&faults, error))
        return manifest;
    mrw_manifest_free(manifest);
    return NULL;
}
