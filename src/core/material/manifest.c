#include "core/material/manifest.h"

#include "core/material/json.h"

#include <math.h>
#include <string.h>

const mrw_manifest mrw_legacy_manifest = {.info.name = "studio_legacy"};

void mrw_manifest_free(mrw_manifest *manifest)
{
    if (!manifest)
        return;
    mrw_arena arena = manifest->arena;
    mrw_arena_release(&arena);
}

int32_t mrw_manifest_find(const mrw_manifest *manifest, const char *name, mrw_error *error)
{
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++) {
        if (strcmp(manifest->parameters[i].name, name) == 0)
            return (int32_t)i;
    }
    if (!error)
        return -1;
    mrw_guess guess = {.wrong = name};
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++)
        mrw_guess_consider(&guess, manifest->parameters[i].name);
    mrw_set_error(error, MRW_ERROR_MISUSE, "the program %s has no parameter \"%.80s\"%s",
                  manifest->info.name, name, mrw_guess_advice(&guess));
    return -1;
}

static bool accepts_number(const mrw_parameter_info *parameter, float number, mrw_error *error)
{
    bool whole = parameter->widget == MRW_WIDGET_CHOICE;
    if (!isfinite(number))
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "found %s; it must be a finite number",
                        mrw_spell_number(number).text);
    if (!parameter->bounded || (number >= parameter->min && number <= parameter->max &&
                                (!whole || number == floorf(number))))
        return true;
    if (parameter->widget == MRW_WIDGET_COLOR && parameter->max == 1 && number > 2 && number <= 255)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "found %s; each of the four must be a number from 0 to 1, so divide by 255",
                        mrw_spell_number(number).text);
    const char *subject = parameter->type == MRW_PARAMETER_VEC4 ? "each of the four" : "it";
    return MRW_FAIL(error, MRW_ERROR_MISUSE, "found %s; %s must be a %snumber from %s to %s",
                    mrw_spell_number(number).text, subject, whole ? "whole " : "",
                    mrw_spell_number(parameter->min).text, mrw_spell_number(parameter->max).text);
}

const char *mrw_parameter_shape(mrw_parameter_type type)
{
    static const char *const shapes[] = {"a number", "an array of 4 numbers",
                                         "an image, as {\"texture\": PATH}"};
    return shapes[type];
}

bool mrw_parameter_accepts(const mrw_parameter_info *parameter, mrw_parameter_type type,
                           const float *numbers, mrw_error *error)
{
    if (type != parameter->type)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "found %s; it must be %s",
                        type == MRW_PARAMETER_TEXTURE ? "an image" : mrw_parameter_shape(type),
                        mrw_parameter_shape(parameter->type));
    for (size_t i = 0; i < mrw_component_count(type); i++) {
        if (!accepts_number(parameter, numbers[i], error))
            return false;
    }
    return true;
}
