/* The contract studio_effects_v1: a program has the parameters of `studio`, which are the roles. */
#include "core/material/manifest_reader.h"

#include <string.h>

static bool may_be_absent(mrw_role role)
{
    return role == MRW_ROLE_BASE_TEXTURE || role == MRW_ROLE_BASE_UV_MODE;
}

static const char *find_difference(const mrw_parameter_info *given,
                                   const mrw_parameter_info *wanted, mrw_role role)
{
    if (given->type != wanted->type)
        return "type";
    if (given->bounded != wanted->bounded || given->min != wanted->min || given->max != wanted->max)
        return "range";
    if (given->instance != wanted->instance)
        return "instance flag";
    if (role == MRW_ROLE_OCCLUDED_AMOUNT || role == MRW_ROLE_OUTLINE_WIDTH)
        return NULL;
    for (size_t i = 0; i < 4; i++) {
        if (given->defaults[i] != wanted->defaults[i])
            return "default";
    }
    return given->default_image ? "default" : NULL;
}

static void assign_role(mrw_manifest *manifest, const mrw_json *parameters,
                        const mrw_parameter_info *wanted, mrw_role role)
{
    int32_t index = mrw_manifest_find(manifest, wanted->name, NULL);
    if (index < 0) {
        if (!may_be_absent(role))
            mrw_json_fail(parameters, MRW_EFFECTS_CONTRACT " needs the parameter %s", wanted->name);
        return;
    }
    manifest->program.roles[role] = &manifest->program.slots[index];
    const char *difference = find_difference(&manifest->parameters[index], wanted, role);
    mrw_json parameter = mrw_json_optional(parameters, wanted->name);
    if (difference)
        mrw_json_fail(&parameter, MRW_EFFECTS_CONTRACT " needs the %s that it has in studio",
                      difference);
}

void mrw_manifest_check_contract(mrw_manifest *manifest, const mrw_json *root,
                                 const mrw_manifest *studio)
{
    mrw_json contract = mrw_json_optional(root, "render_contract");
    const char *name = cJSON_GetStringValue(contract.node);
    bool inherited = !contract.node && manifest->base;
    if (!inherited && (!name || strcmp(name, MRW_EFFECTS_CONTRACT) != 0)) {
        mrw_json_refuse(&contract, "\"" MRW_EFFECTS_CONTRACT "\", the only known contract");
        return;
    }
    manifest->info.render_contract = MRW_EFFECTS_CONTRACT;
    manifest->program.has_contract = true;
    mrw_json parameters = mrw_json_optional(root, "parameters");
    for (mrw_role role = 0; role < MRW_ROLE_COUNT; role++)
        assign_role(manifest, &parameters, &studio->parameters[role], role);
}
