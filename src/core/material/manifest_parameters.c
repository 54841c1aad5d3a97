/* The parameters of a manifest. */
#include "core/base/geometry.h"
#include "core/material/manifest_reader.h"
#include "core/material/paths.h"

#include <string.h>

/* The index of the value among `words`, which ends with NULL, or -1. */
static int read_word(const mrw_json *value, const char *const *words, const char *allowed)
{
    const char *text = cJSON_GetStringValue(value->node);
    for (int i = 0; text && words[i]; i++) {
        if (strcmp(words[i], text) == 0)
            return i;
    }
    mrw_json_refuse(value, allowed);
    return -1;
}

static void read_range(mrw_parameter_info *parameter, const mrw_json *object)
{
    mrw_json min = mrw_json_optional(object, "min"), max = mrw_json_optional(object, "max");
    if (!min.node && !max.node)
        return;
    if (parameter->type == MRW_PARAMETER_TEXTURE)
        mrw_json_fail(object, "a texture takes no min or max");
    else if (!min.node || !max.node)
        mrw_json_fail(object, "give both min and max, or neither");
    else if (mrw_json_number(&min, &parameter->min) && mrw_json_number(&max, &parameter->max))
        parameter->bounded = parameter->min < parameter->max || mrw_json_refuse(&max, "above min");
}

static void read_choices(mrw_manifest *manifest, mrw_parameter_info *parameter,
                         const mrw_json *object)
{
    mrw_json choices = mrw_json_required(object, "choices");
    int count = cJSON_IsArray(choices.node) ? cJSON_GetArraySize(choices.node) : 0;
    if (count < 2 || count > MRW_LIMIT_CHOICES) {
        mrw_json_refuse(&choices, "an array of 2 to 64 labels");
        return;
    }
    const char **labels = mrw_manifest_allocate(manifest, object, (size_t)count, sizeof *labels);
    for (mrw_json item = mrw_json_first(&choices); labels && item.node; mrw_json_next(&item))
        labels[item.index] = mrw_manifest_keep_text(manifest, &item, "");
    parameter->choices = labels;
    parameter->choice_count = (uint32_t)count;
    if (!parameter->bounded || parameter->min != 0 || parameter->max != (float)(count - 1))
        mrw_json_fail(object, "with %d choices, min must be 0 and max %d", count, count - 1);
}

static void read_widget(mrw_manifest *manifest, mrw_parameter_info *parameter,
                        const mrw_json *object)
{
    static const char *const words[] = {"color", "choice", NULL};
    mrw_json widget = mrw_json_optional(object, "widget");
    parameter->widget = (mrw_widget)(read_word(&widget, words, "\"color\" or \"choice\"") + 1);
    if (parameter->widget == MRW_WIDGET_COLOR && parameter->type != MRW_PARAMETER_VEC4)
        mrw_json_fail(&widget, "the color widget needs the type vec4");
    if (parameter->widget == MRW_WIDGET_CHOICE && parameter->type != MRW_PARAMETER_SCALAR)
        mrw_json_fail(&widget, "the choice widget needs the type scalar");

    mrw_json choices = mrw_json_optional(object, "choices");
    if (parameter->widget == MRW_WIDGET_CHOICE)
        read_choices(manifest, parameter, object);
    else
        mrw_json_fail(&choices, "only the choice widget takes choices");
}

static void read_default(mrw_manifest *manifest, mrw_parameter_info *parameter,
                         const mrw_json *object)
{
    mrw_error cause;
    mrw_json value = mrw_json_optional(object, "default");
    if (parameter->type == MRW_PARAMETER_TEXTURE) {
        const char *text = cJSON_GetStringValue(value.node);
        const char *path = text && !*text ? NULL : mrw_manifest_keep_text(manifest, &value, NULL);
        parameter->default_image = path;
        if (path && !mrw_check_game_path(path, MRW_PATH_IMAGE, &cause))
            mrw_json_report(&value, MRW_FAULT_FILE, &cause);
        return;
    }
    for (size_t i = 0; parameter->bounded && i < mrw_component_count(parameter->type); i++)
        parameter->defaults[i] = mrw_clamp(0, parameter->min, parameter->max);
    bool given = parameter->type == MRW_PARAMETER_VEC4
                     ? mrw_json_vec4(&value, parameter->defaults)
                     : mrw_json_number(&value, parameter->defaults);
    if (given && !mrw_parameter_accepts(parameter, parameter->type, parameter->defaults, &cause))
        mrw_json_fail(&value, "%s", cause.message);
}

static void read_parameter(mrw_manifest *manifest, mrw_parameter_info *parameter,
                           const mrw_json *object)
{
    static const char *const keys[] = {"type",  "default", "min",    "max",     "instance",
                                       "label", "hint",    "widget", "choices", NULL};
    static const char *const types[] = {"scalar", "vec4", "texture", NULL};
    parameter->name = mrw_manifest_keep_identifier(manifest, object, object->node->string);
    if (!mrw_json_record(object, keys))
        return;
    mrw_json type = mrw_json_required(object, "type");
    int type_index = read_word(&type, types, "\"scalar\", \"vec4\" or \"texture\"");
    if (type_index < 0)
        return;
    parameter->type = (mrw_parameter_type)type_index;

    mrw_json label = mrw_json_optional(object, "label"), hint = mrw_json_optional(object, "hint");
    parameter->label = mrw_manifest_keep_text(manifest, &label, parameter->name);
    parameter->hint = mrw_manifest_keep_text(manifest, &hint, "");
    mrw_json instance = mrw_json_optional(object, "instance");
    if (!cJSON_IsBool(instance.node))
        mrw_json_refuse(&instance, "true or false");
    parameter->instance = cJSON_IsTrue(instance.node);

    read_range(parameter, object);
    read_widget(manifest, parameter, object);
    read_default(manifest, parameter, object);
}

void mrw_manifest_read_parameters(mrw_manifest *manifest, const mrw_json *parameters)
{
    const mrw_manifest *base = manifest->base;
    uint32_t inherited = base ? base->info.parameter_count : 0;
    if (!mrw_json_collection(parameters, cJSON_Object, MRW_LIMIT_PARAMETERS - inherited) ||
        parameters->faults->count > 0)
        return;
    uint32_t count = inherited + (uint32_t)cJSON_GetArraySize(parameters->node);
    manifest->parameters =
        mrw_manifest_allocate(manifest, parameters, count, sizeof *manifest->parameters);
    if (!manifest->parameters)
        return;
    manifest->info.parameter_count = count;
    if (base)
        memcpy(manifest->parameters, base->parameters, inherited * sizeof *base->parameters);
    for (mrw_json item = mrw_json_first(parameters); item.node; mrw_json_next(&item)) {
        if (base && mrw_manifest_find(base, item.node->string, NULL) >= 0)
            mrw_json_fail(&item, "%s has this parameter already", base->info.name);
        read_parameter(manifest, &manifest->parameters[inherited + item.index], &item);
    }
}
