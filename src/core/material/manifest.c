#include "core/material/manifest.h"

#include "core/base/geometry.h"
#include "core/io/files.h"
#include "core/io/json.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EFFECTS_CONTRACT "studio_effects_v1"
#define LONGEST_NAME 64 /* of a program or a parameter */
#define MOST_CHOICES 64

const mrw_manifest mrw_legacy_manifest = {.info.name = "studio_legacy"};

/* Finding a parameter, and checking a value against it */

int32_t mrw_manifest_find(const mrw_manifest *manifest, const char *name, mrw_error *error)
{
    name = name ? name : "";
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

/* Reading parameters. Here and below, any fault rejects the manifest. */

/* Running out of memory is a fault of the file that has `value`. */
static void *allocate(const mrw_json *value, size_t count, size_t size)
{
    mrw_error cause;
    void *memory = mrw_arena_allocate(value->file->arena, count, size, &cause);
    if (!memory)
        mrw_json_reject(value->file, &cause);
    return memory;
}

/* Gives `fallback` for a NULL text. */
static const char *copy_or(const mrw_json *value, const char *text, const char *fallback)
{
    char *copy = text ? allocate(value, strlen(text) + 1, 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : fallback;
}

/* Likewise, for an absent or faulty string. */
static const char *text_or(const mrw_json *value, const char *fallback)
{
    return copy_or(value, mrw_json_text(value), fallback);
}

/* The name must be fit for GLSL. NULL gives an empty string. */
static const char *read_identifier(const mrw_json *value, const char *name)
{
    if (!name)
        return "";
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (length == 0 || length > LONGEST_NAME || name[length] || strchr("0123456789", *name))
        mrw_json_fail(value,
                      "found the name \"%.80s\"; it must be 1 to %d letters, digits and "
                      "underscores, and not start with a digit",
                      name, LONGEST_NAME);
    return copy_or(value, name, "");
}

static void read_range(mrw_parameter_info *parameter, const mrw_json *object)
{
    const mrw_json *min = mrw_json_optional(object, "min"), *max = mrw_json_optional(object, "max");
    if (!min && !max)
        return;
    if (parameter->type == MRW_PARAMETER_TEXTURE)
        mrw_json_fail(object, "a texture takes no min or max");
    else if (!min || !max)
        mrw_json_fail(object, "give both min and max, or neither");
    else if (mrw_json_numbers(min, 1, NULL, &parameter->min) &&
             mrw_json_numbers(max, 1, NULL, &parameter->max))
        parameter->bounded = parameter->min < parameter->max || mrw_json_refuse(max, "above min");
}

static void read_choices(mrw_parameter_info *parameter, const mrw_json *object)
{
    const mrw_json *choices = mrw_json_required(object, "choices");
    uint32_t count = mrw_json_is(choices, MRW_JSON_ARRAY) ? choices->count : 0;
    if (count < 2 || count > MOST_CHOICES) {
        mrw_json_refuse(choices, "an array of 2 to 64 labels");
        return;
    }
    const char **labels = allocate(object, count, sizeof *labels);
    for (const mrw_json *item = choices->first; labels && item; item = item->next)
        labels[item->index] = text_or(item, "");
    parameter->choices = labels;
    parameter->choice_count = count;
    if (!parameter->bounded || parameter->min != 0 || parameter->max != (float)(count - 1))
        mrw_json_fail(object, "with %u choices, min must be 0 and max %u", count, count - 1);
}

static void read_widget(mrw_parameter_info *parameter, const mrw_json *object)
{
    static const char *const words[] = {"color", "choice", NULL};
    const mrw_json *widget = mrw_json_optional(object, "widget");
    parameter->widget = (mrw_widget)(mrw_json_choice(widget, words) + 1);
    if (parameter->widget == MRW_WIDGET_COLOR && parameter->type != MRW_PARAMETER_VEC4)
        mrw_json_fail(widget, "the color widget needs the type vec4");
    if (parameter->widget == MRW_WIDGET_CHOICE && parameter->type != MRW_PARAMETER_SCALAR)
        mrw_json_fail(widget, "the choice widget needs the type scalar");

    if (parameter->widget == MRW_WIDGET_CHOICE)
        read_choices(parameter, object);
    else
        mrw_json_fail(mrw_json_optional(object, "choices"), "only the choice widget takes choices");
}

static void read_default(mrw_parameter_info *parameter, const mrw_json *object)
{
    mrw_error cause;
    const mrw_json *value = mrw_json_optional(object, "default");
    if (parameter->type == MRW_PARAMETER_TEXTURE) {
        const char *text = value ? value->text : NULL;
        const char *path = text && !*text ? NULL : text_or(value, NULL);
        parameter->default_image = path;
        if (path && !mrw_check_game_path(path, MRW_PATH_IMAGE, &cause))
            mrw_json_report(value, MRW_FAULT_FILE, &cause);
        return;
    }
    uint32_t count = (uint32_t)mrw_component_count(parameter->type);
    for (uint32_t i = 0; parameter->bounded && i < count; i++)
        parameter->defaults[i] = mrw_clamp(0, parameter->min, parameter->max);
    bool given = mrw_json_numbers(value, count, NULL, parameter->defaults);
    if (given && !mrw_parameter_accepts(parameter, parameter->type, parameter->defaults, &cause))
        mrw_json_fail(value, "%s", cause.message);
}

static void read_parameter(mrw_parameter_info *parameter, const mrw_json *object)
{
    static const char *const keys[] = {"type",  "default", "min",    "max",     "instance",
                                       "label", "hint",    "widget", "choices", NULL};
    static const char *const types[] = {"scalar", "vec4", "texture", NULL};
    parameter->name = read_identifier(object, object->key);
    if (!mrw_json_record(object, keys))
        return;
    int32_t type = mrw_json_choice(mrw_json_required(object, "type"), types);
    if (type < 0)
        return;
    parameter->type = (mrw_parameter_type)type;
    parameter->label = text_or(mrw_json_optional(object, "label"), parameter->name);
    parameter->hint = text_or(mrw_json_optional(object, "hint"), "");
    mrw_json_boolean(mrw_json_optional(object, "instance"), &parameter->instance);

    read_range(parameter, object);
    read_widget(parameter, object);
    read_default(parameter, object);
}

static void read_parameters(mrw_manifest *manifest, const mrw_json *parameters)
{
    const mrw_manifest *base = manifest->base;
    uint32_t inherited = base ? base->info.parameter_count : 0;
    if (!mrw_json_collection(parameters, MRW_JSON_OBJECT, MRW_LIMIT_PARAMETERS - inherited) ||
        parameters->count > MRW_LIMIT_PARAMETERS - inherited)
        return;
    uint32_t count = inherited + parameters->count;
    manifest->parameters = allocate(parameters, count, sizeof *manifest->parameters);
    if (!manifest->parameters)
        return;
    assert(count <= MRW_LIMIT_PARAMETERS);
    manifest->info.parameter_count = count;
    if (base)
        memcpy(manifest->parameters, base->parameters, inherited * sizeof *base->parameters);
    for (const mrw_json *item = parameters->first; item; item = item->next) {
        if (base && mrw_manifest_find(base, item->key, NULL) >= 0)
            mrw_json_fail(item, "%s has this parameter already", base->info.name);
        read_parameter(&manifest->parameters[inherited + item->index], item);
    }
}

/* A slot depends only on those before it. So where one manifest starts with another's parameters,
 * its values start with the other's. */
static void lay_out(mrw_manifest *manifest, const mrw_json *root)
{
    mrw_material_program *program = &manifest->program;
    uint32_t count = manifest->info.parameter_count, next_scalar = 0;
    mrw_slot *slots = allocate(root, count, sizeof *slots);
    for (uint32_t i = 0; slots && i < count; i++) {
        mrw_slot *slot = &slots[i];
        *slot = (mrw_slot){manifest->parameters[i].name, manifest->parameters[i].type,
                           program->value_count};
        if (slot->type == MRW_PARAMETER_TEXTURE)
            slot->index = program->image_count++;
        else if (slot->type == MRW_PARAMETER_SCALAR && next_scalar % 4 != 0)
            slot->index = next_scalar;
        else
            program->value_count += 4;
        if (slot->type == MRW_PARAMETER_SCALAR)
            next_scalar = slot->index + 1;
    }
    program->name = manifest->info.name;
    program->slots = slots;
    program->slot_count = count;
    if (program->image_count > MRW_MAX_MATERIAL_IMAGES)
        mrw_json_fail(root, "found %u texture parameters; there may be at most %d",
                      program->image_count, MRW_MAX_MATERIAL_IMAGES);
}

/* The groups in which an editor shows the parameters */

/* Groups while they are read. Each parameter is in one, so they share one list in the manifest. */
typedef struct grouping {
    mrw_manifest *manifest;
    const mrw_parameter_info **list;
    uint32_t used;
    bool placed[MRW_LIMIT_PARAMETERS];
} grouping;

static void place(grouping *state, mrw_group_info *group, uint32_t parameter)
{
    assert(!state->placed[parameter]);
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
    group->name = text_or(mrw_json_required(object, "name"), "");
    group->label = text_or(mrw_json_optional(object, "label"), group->name);
    group->parameters = state->list + state->used;

    const mrw_json *members = mrw_json_required(object, "params");
    if (!mrw_json_is(members, MRW_JSON_ARRAY) || members->count == 0) {
        mrw_json_refuse(members, "an array of at least one parameter's name");
        return;
    }
    for (const mrw_json *member = members->first; member; member = member->next)
        read_member(state, group, member);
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

/* The parameters must be sound. */
static void read_groups(mrw_manifest *manifest, const mrw_json *root)
{
    mrw_program_info *info = &manifest->info;
    const mrw_json *groups = mrw_json_optional(root, "groups");
    mrw_json_collection(groups, MRW_JSON_ARRAY, MRW_LIMIT_PARAMETERS);
    if (root->file->fault_count > 0)
        return;
    grouping state = {.manifest = manifest};
    state.list = allocate(root, info->parameter_count, sizeof(mrw_parameter_info *));
    size_t most =
        (groups ? groups->count : 0) + 1 + (manifest->base ? manifest->base->info.group_count : 0);
    manifest->groups = allocate(root, most, sizeof *manifest->groups);
    if (!state.list || !manifest->groups)
        return;
    if (manifest->base)
        inherit_groups(&state, manifest->base);
    for (const mrw_json *item = groups ? groups->first : NULL; item; item = item->next)
        read_group(&state, &manifest->groups[info->group_count++], item);
    if (state.used < info->parameter_count)
        group_leftovers(&state, &manifest->groups[info->group_count++]);
    assert(state.used == info->parameter_count && info->group_count <= most);
}

/* The contract studio_effects_v1: a program has the parameters of `studio`, which are the roles. */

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
        if (role != MRW_ROLE_BASE_TEXTURE && role != MRW_ROLE_BASE_UV_MODE)
            mrw_json_fail(parameters, EFFECTS_CONTRACT " needs the parameter %s", wanted->name);
        return;
    }
    manifest->program.roles[role] = &manifest->program.slots[index];
    const char *difference = find_difference(&manifest->parameters[index], wanted, role);
    const mrw_json *parameter = mrw_json_optional(parameters, wanted->name);
    if (difference)
        mrw_json_fail(parameter, EFFECTS_CONTRACT " needs the %s that it has in studio",
                      difference);
}

static void check_contract(mrw_manifest *manifest, const mrw_json *root, const mrw_manifest *studio)
{
    const mrw_json *contract = mrw_json_optional(root, "render_contract");
    const char *name = contract ? contract->text : NULL;
    bool inherited = !contract && manifest->base;
    if (!inherited && (!name || strcmp(name, EFFECTS_CONTRACT) != 0)) {
        mrw_json_refuse(contract, "\"" EFFECTS_CONTRACT "\", the only known contract");
        return;
    }
    manifest->info.render_contract = EFFECTS_CONTRACT;
    manifest->program.has_contract = true;
    const mrw_json *parameters = mrw_json_optional(root, "parameters");
    for (mrw_role role = 0; role < MRW_ROLE_COUNT; role++)
        assign_role(manifest, parameters, &studio->parameters[role], role);
}

/* The whole manifest */

static void read_overlay_limit(mrw_manifest *manifest, const mrw_json *root)
{
    const mrw_json *overlays = mrw_json_optional(root, "overlays");
    static const mrw_json_range allowed = {0, MRW_LIMIT_OVERLAYS, true};
    float most;
    if (mrw_json_record(overlays, (const char *const[]){"max", NULL}) &&
        mrw_json_numbers(mrw_json_optional(overlays, "max"), 1, &allowed, &most))
        manifest->info.max_overlays = (uint32_t)most;
}

static void read_base(mrw_manifest *manifest, const mrw_json *root, const mrw_manifest *studio)
{
    const mrw_json *base = mrw_json_optional(root, "extends");
    const char *name = base ? base->text : NULL;
    if (name && studio && strcmp(name, studio->info.name) == 0)
        manifest->base = studio;
    else
        mrw_json_refuse(base, "\"studio\", the only program that can be extended");
}

mrw_manifest *mrw_manifest_read(const mrw_json *root, const mrw_manifest *studio)
{
    static const char *const keys[] = {"version",         "program", "parameters",
                                       "render_contract", "groups",  "strings",
                                       "overlays",        "extends", NULL};
    mrw_manifest *manifest =
        mrw_json_record(root, keys) ? allocate(root, 1, sizeof *manifest) : NULL;
    if (!manifest)
        return NULL;
    mrw_json_check_version(root);
    const mrw_json *program = mrw_json_required(root, "program");
    manifest->info.name = read_identifier(program, mrw_json_text(program));
    read_base(manifest, root, studio);
    read_overlay_limit(manifest, root);

    mrw_error cause;
    const mrw_json *strings = mrw_json_optional(root, "strings");
    const char *path = manifest->strings_path = text_or(strings, NULL);
    if (path && !mrw_check_game_path(path, MRW_PATH_STRINGS, &cause))
        mrw_json_report(strings, MRW_FAULT_FILE, &cause);

    const mrw_json *parameters = mrw_json_required(root, "parameters");
    read_parameters(manifest, parameters);
    if (root->file->fault_count == 0)
        lay_out(manifest, parameters);
    if (root->file->fault_count > 0)
        return NULL;
    read_groups(manifest, root);
    check_contract(manifest, root, studio ? studio : manifest);
    return manifest;
}
