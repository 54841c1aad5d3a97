/* The groups in which an editor shows a manifest's parameters. */
#include "core/material/manifest_reader.h"

#include <stdlib.h>
#include <string.h>

/* Each parameter is in one group, so all the groups share one list. */
typedef struct grouping {
    mrw_manifest *manifest;
    const mrw_parameter_info **list;
    uint32_t used;
    bool placed[MRW_LIMIT_PARAMETERS];
} grouping;

static void place(grouping *state, mrw_group_info *group, uint32_t parameter)
{
    state->placed[parameter] = true;
    state->list[state->used++] = &state->manifest->parameters[parameter];
    group->parameter_count++;
}

static void read_member(grouping *state, mrw_group_info *group, const mrw_json *member)
{
    const char *name = mrw_json_text(member);
    if (!name)
        return;
    mrw_error cause;
    int32_t parameter = mrw_manifest_find(state->manifest, name, &cause);
    if (parameter < 0)
        mrw_json_fail(member, "%s", cause.message);
    else if (state->placed[parameter])
        mrw_json_fail(member, "%s is already in a group; it may be in only one", name);
    else
        place(state, group, (uint32_t)parameter);
}

static void read_group(grouping *state, mrw_group_info *group, const mrw_json *object)
{
    if (!mrw_json_record(object, (const char *const[]){"name", "label", "params", NULL}))
        return;
    mrw_json name = mrw_json_required(object, "name"), label = mrw_json_optional(object, "label");
    group->name = mrw_manifest_keep_text(state->manifest, &name, "");
    group->label = mrw_manifest_keep_text(state->manifest, &label, group->name);
    group->parameters = state->list + state->used;

    mrw_json members = mrw_json_required(object, "params");
    if (!cJSON_IsArray(members.node) || cJSON_GetArraySize(members.node) == 0) {
        mrw_json_refuse(&members, "an array of at least one parameter's name");
        return;
    }
    for (mrw_json member = mrw_json_first(&members); member.node; mrw_json_next(&member))
        read_member(state, group, &member);
}

static void inherit_groups(grouping *state, const mrw_manifest *base)
{
    for (uint32_t i = 0; i < base->info.group_count; i++) {
        const mrw_group_info *given = &base->groups[i];
        mrw_group_info *group = &state->manifest->groups[state->manifest->info.group_count++];
        *group = (mrw_group_info){given->name, given->label, state->list + state->used, 0};
        for (uint32_t j = 0; j < given->parameter_count; j++)
            place(state, group, (uint32_t)(given->parameters[j] - base->parameters));
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const mrw_parameter_info *const *)a)->name,
                  (*(const mrw_parameter_info *const *)b)->name);
}

static void group_leftovers(grouping *state, mrw_group_info *group)
{
    const mrw_parameter_info **leftovers = state->list + state->used;
    *group = (mrw_group_info){"", "", leftovers, 0};
    for (uint32_t i = 0; i < state->manifest->info.parameter_count; i++) {
        if (!state->placed[i])
            place(state, group, i);
    }
    qsort((void *)leftovers, group->parameter_count, sizeof(mrw_parameter_info *), by_name);
}

void mrw_manifest_read_groups(mrw_manifest *manifest, const mrw_json *root)
{
    mrw_program_info *info = &manifest->info;
    mrw_json groups = mrw_json_optional(root, "groups");
    mrw_json_collection(&groups, cJSON_Array, MRW_LIMIT_PARAMETERS);
    if (root->faults->count > 0)
        return;
    grouping state = {.manifest = manifest};
    state.list =
        mrw_manifest_allocate(manifest, root, info->parameter_count, sizeof(mrw_parameter_info *));
    size_t most = (size_t)cJSON_GetArraySize(groups.node) + 1 +
                  (manifest->base ? manifest->base->info.group_count : 0);
    manifest->groups = mrw_manifest_allocate(manifest, root, most, sizeof *manifest->groups);
    if (!state.list || !manifest->groups)
        return;
    if (manifest->base)
        inherit_groups(&state, manifest->base);
    for (mrw_json item = mrw_json_first(&groups); item.node; mrw_json_next(&item))
        read_group(&state, &manifest->groups[info->group_count++], &item);
    if (state.used < info->parameter_count)
        group_leftovers(&state, &manifest->groups[info->group_count++]);
}
