#include "core/material/material_reader.h"

#include <string.h>

/* A parameter's value, whose shape is sound. */
typedef struct given_value {
    mrw_parameter_type type;
    float numbers[4];
    const char *path; /* NULL if it is ill-formed */
} given_value;

/* Whether it is new to the file, and within its limit. */
static bool count_path(mrw_material_reader *reader, const mrw_json *place, const char *path)
{
    if (reader->path_count > MRW_LIMIT_IMAGES_IN_FILE)
        return false;
    for (uint32_t i = 0; i < reader->path_count; i++) {
        if (strcmp(reader->paths[i], path) == 0)
            return false;
    }
    if (reader->path_count++ < MRW_LIMIT_IMAGES_IN_FILE) {
        reader->paths[reader->path_count - 1] = path;
        return true;
    }
    mrw_error cause;
    mrw_set_error(&cause, MRW_ERROR_LIMIT, "this is one image too many; a file may name at most %d",
                  MRW_LIMIT_IMAGES_IN_FILE);
    return mrw_json_report(place, MRW_FAULT_FILE, &cause);
}

static bool read_path(mrw_material_reader *reader, const mrw_json *object, given_value *value)
{
    mrw_json_record(object, (const char *const[]){"texture", NULL});
    mrw_json place = mrw_json_required(object, "texture");
    const char *path = mrw_json_text(&place);
    if (!path)
        return false;
    bool is_new = count_path(reader, &place, path);
    mrw_error cause;
    if (mrw_check_game_path(path, reader->in_preset ? MRW_PATH_PRESET_IMAGE : MRW_PATH_IMAGE,
                            &cause))
        value->path = path;
    else
        mrw_json_report(&place, reader->in_preset ? MRW_FAULT_FILE : MRW_FAULT_IMAGE, &cause);
    if (is_new && value->path && reader->found_image)
        reader->found_image(reader->user, &place);
    return true;
}

/* `parameter` is NULL for an unknown one. */
static bool read_value(mrw_material_reader *reader, const mrw_json *place,
                       const mrw_parameter_info *parameter, given_value *value)
{
    *value = (given_value){MRW_PARAMETER_SCALAR, {0}, NULL};
    if (cJSON_IsNumber(place->node))
        return mrw_json_number(place, value->numbers);
    value->type = MRW_PARAMETER_VEC4;
    if (cJSON_IsArray(place->node))
        return mrw_json_vec4(place, value->numbers);
    value->type = MRW_PARAMETER_TEXTURE;
    if (cJSON_IsObject(place->node))
        return read_path(reader, place, value);
    return mrw_json_refuse(place, parameter
                                      ? mrw_parameter_shape(parameter->type)
                                      : "a number, an array of 4 numbers or {\"texture\": PATH}");
}

static bool drop(const mrw_json *place, mrw_error *cause)
{
    if (cause->code == MRW_ERROR_OUT_OF_MEMORY)
        return mrw_faults_reject(place->faults, cause);
    cause->code = MRW_ERROR_CORRUPT;
    return mrw_json_report(place, MRW_FAULT_MATERIAL, cause);
}

/* Says which program has it, or which name is near, or else which take such a value. */
static void drop_unknown_parameter(mrw_material_reader *reader, const mrw_manifest *manifest,
                                   const mrw_json *place)
{
    const char *name = place->node->string;
    mrw_parameter_type type = cJSON_IsArray(place->node)    ? MRW_PARAMETER_VEC4
                              : cJSON_IsNumber(place->node) ? MRW_PARAMETER_SCALAR
                                                            : MRW_PARAMETER_TEXTURE;
    mrw_guess nearest = {.wrong = name}, alike = {.wrong = name};
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++) {
        mrw_guess_consider(&nearest, manifest->parameters[i].name);
        if (manifest->parameters[i].type == type)
            mrw_guess_consider(&alike, manifest->parameters[i].name);
    }
    const char *advice = nearest.best ? mrw_guess_advice(&nearest)
                                      : mrw_guess_or_list(&alike, "for such a value it has");
    const mrw_manifest *finish =
        mrw_catalog_get(&reader->materials->programs, MRW_PROGRAM_WEAPON_FINISH, NULL);
    if (finish && mrw_manifest_find(finish, name, NULL) >= 0)
        advice = "; weapon_finish has it";
    mrw_error cause;
    mrw_set_error(&cause, MRW_ERROR_CORRUPT, "the program %s has no parameter \"%.80s\"%s",
                  manifest->info.name, name, advice);
    drop(place, &cause);
}

/* Without a material, or with the stock look's, only the shape is checked. */
static bool read_parameter(mrw_material_reader *reader, mrw_material *material,
                           const mrw_json *place)
{
    const char *name = place->node->string;
    if (!*name)
        return mrw_json_fail(place, "a parameter's name is empty");
    mrw_error cause;
    bool has_parameters = material && material->manifest != &mrw_legacy_manifest;
    int32_t found = has_parameters ? mrw_manifest_find(material->manifest, name, NULL) : -1;
    if (has_parameters && found < 0)
        drop_unknown_parameter(reader, material->manifest, place);
    given_value value;
    if (!read_value(reader, place, found < 0 ? NULL : &material->manifest->parameters[found],
                    &value))
        return false;
    if (found < 0)
        return !has_parameters;

    uint32_t index = (uint32_t)found;
    if (!mrw_parameter_accepts(&material->manifest->parameters[index], value.type, value.numbers,
                               &cause))
        return drop(place, &cause);
    if (value.type == MRW_PARAMETER_TEXTURE)
        return mrw_material_put_image(&reader->materials->images, material, index, value.path,
                                      &cause) ||
               drop(place, &cause);
    mrw_material_put_numbers(material, index, value.numbers);
    return true;
}

static mrw_material *start_material(mrw_material_reader *reader, const mrw_json *object)
{
    mrw_json program = mrw_json_required(object, "program");
    const char *name = mrw_json_text(&program);
    if (!name)
        return NULL;
    mrw_error cause;
    mrw_materials *materials = reader->materials;
    const mrw_manifest *manifest = mrw_catalog_find(&materials->programs, name, &cause);
    if (manifest == &mrw_legacy_manifest && reader->in_preset) {
        mrw_set_error(&cause, MRW_ERROR_CORRUPT, "a preset may not name %s; use studio", name);
        manifest = NULL;
    }
    mrw_material *material =
        manifest ? mrw_material_new(&materials->images, manifest, &cause) : NULL;
    if (!material)
        drop(&program, &cause);
    return material;
}

static bool read_overlays(const mrw_material *material, const mrw_json *object)
{
    mrw_json overlays = mrw_json_optional(object, "overlays");
    uint32_t count = mrw_check_overlays(&overlays);
    if (!material || material->manifest == &mrw_legacy_manifest)
        return true;
    const mrw_program_info *program = &material->manifest->info;
    if (count <= program->max_overlays)
        return true;
    mrw_error cause;
    mrw_set_error(&cause, MRW_ERROR_CORRUPT, "found %u overlays; the program %s allows %u", count,
                  program->name, program->max_overlays);
    return drop(&overlays, &cause);
}

mrw_material *mrw_read_material(mrw_material_reader *reader, const mrw_json *object)
{
    if (!mrw_json_record(object, (const char *const[]){"program", "params", "overlays", NULL}))
        return NULL;
    mrw_material *material = start_material(reader, object);
    bool sound = true;
    mrw_json parameters = mrw_json_optional(object, "params");
    if (mrw_json_collection(&parameters, cJSON_Object, MRW_LIMIT_PARAMETERS)) {
        for (mrw_json item = mrw_json_first(&parameters);
             item.node && item.index < MRW_LIMIT_PARAMETERS; mrw_json_next(&item))
            sound &= read_parameter(reader, material, &item);
    }
    if (read_overlays(material, object) && sound)
        return material;
    mrw_material_free(&reader->materials->images, material);
    return NULL;
}
