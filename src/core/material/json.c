#include "core/material/json.h"

#include "core/material/limits.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

uint32_t mrw_json_line(const mrw_json *value)
{
    return (uint32_t)value->node->valueint;
}

static void add_step(const mrw_json *step, char path[MRW_KEY_PATH_SIZE])
{
    const char *key = step->node->string;
    size_t used = strlen(path), room = MRW_KEY_PATH_SIZE - used;
    if (!key)
        snprintf(path + used, room, "[%u]", step->index);
    else if (*key && !strpbrk(key, ". []"))
        snprintf(path + used, room, "%s%.64s", used ? "." : "", key);
    else
        snprintf(path + used, room, "[\"%.64s\"]", key);
}

void mrw_json_key_path(const mrw_json *value, char path[MRW_KEY_PATH_SIZE])
{
    const mrw_json *steps[MRW_LIMIT_JSON_DEPTH + 1];
    size_t count = 0;
    for (; value->parent; value = value->parent)
        steps[count++] = value;
    *path = '\0';
    while (count > 0)
        add_step(steps[--count], path);
}

bool mrw_json_report(const mrw_json *value, mrw_fault_effect effect, const mrw_error *cause)
{
    char path[MRW_KEY_PATH_SIZE];
    if (value->node) {
        mrw_json_key_path(value, path);
        mrw_faults_add(value->faults, effect, mrw_json_line(value), path, cause);
    }
    return false;
}

bool mrw_json_fail(const mrw_json *value, const char *format, ...)
{
    mrw_error cause;
    char text[sizeof cause.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mrw_set_error(&cause, MRW_ERROR_CORRUPT, "%s", text);
    return mrw_json_report(value, MRW_FAULT_FILE, &cause);
}

mrw_spelling mrw_spell_number(double number)
{
    mrw_spelling spelling;
    snprintf(spelling.text, sizeof spelling.text, "%.7g", number);
    char *comma = strchr(spelling.text, ',');
    if (comma)
        *comma = '.';
    return spelling;
}

bool mrw_json_refuse(const mrw_json *value, const char *allowed)
{
    const cJSON *node = value->node;
    if (!node)
        return false;
    if (cJSON_IsString(node))
        return mrw_json_fail(value, "found \"%.60s\"; it must be %s", node->valuestring, allowed);
    if (cJSON_IsNumber(node))
        return mrw_json_fail(value, "found %s; it must be %s",
                             mrw_spell_number(node->valuedouble).text, allowed);
    if (cJSON_IsArray(node))
        return mrw_json_fail(value, "found an array of %d; it must be %s", cJSON_GetArraySize(node),
                             allowed);
    const char *found = cJSON_IsObject(node) ? "an object"
                        : cJSON_IsNull(node) ? "null"
                        : cJSON_IsTrue(node) ? "true"
                                             : "false";
    return mrw_json_fail(value, "found %s; it must be %s", found, allowed);
}

mrw_json mrw_json_first(const mrw_json *parent)
{
    return (mrw_json){parent->node ? parent->node->child : NULL, parent, 0, parent->faults};
}

void mrw_json_next(mrw_json *item)
{
    item->node = item->node->next;
    item->index++;
}

mrw_json mrw_json_optional(const mrw_json *object, const char *key)
{
    const cJSON *node =
        cJSON_IsObject(object->node) ? cJSON_GetObjectItemCaseSensitive(object->node, key) : NULL;
    return (mrw_json){node, object, 0, object->faults};
}

mrw_json mrw_json_required(const mrw_json *object, const char *key)
{
    mrw_json member = mrw_json_optional(object, key);
    if (member.node || !cJSON_IsObject(object->node))
        return member;
    mrw_guess guess = {.wrong = key};
    for (const cJSON *other = object->node->child; other; other = other->next)
        mrw_guess_consider(&guess, other->string);
    if (guess.best)
        mrw_json_fail(object, "the key \"%s\" is missing; is \"%s\" meant to be it?", key,
                      guess.best);
    else
        mrw_json_fail(object, "the key \"%s\" is missing", key);
    return member;
}

static void warn_if_unknown(const mrw_json *member, const char *const *known)
{
    mrw_guess guess = {.wrong = member->node->string};
    for (const char *const *key = known; *key; key++) {
        if (strcmp(*key, guess.wrong) == 0)
            return;
    }
    for (const char *const *key = known; *key; key++)
        mrw_guess_consider(&guess, *key);
    mrw_error cause;
    mrw_set_error(&cause, MRW_OK, "this key is unknown, and ignored%s",
                  mrw_guess_or_list(&guess, "the keys here are"));
    mrw_json_report(member, MRW_FAULT_WARNING, &cause);
}

bool mrw_json_record(const mrw_json *value, const char *const *known)
{
    if (!cJSON_IsObject(value->node))
        return mrw_json_refuse(value, "an object");
    for (mrw_json member = mrw_json_first(value); member.node; mrw_json_next(&member))
        warn_if_unknown(&member, known);
    return true;
}

bool mrw_json_collection(const mrw_json *value, int type, uint32_t most)
{
    if (!value->node || value->node->type != type)
        return mrw_json_refuse(value, type == cJSON_Object ? "an object" : "an array");
    int count = cJSON_GetArraySize(value->node);
    if ((uint32_t)count > most) {
        mrw_error cause;
        mrw_set_error(&cause, MRW_ERROR_LIMIT, "found %d entries; there may be at most %u", count,
                      most);
        mrw_json_report(value, MRW_FAULT_FILE, &cause);
    }
    return true;
}

const char *mrw_json_text(const mrw_json *value)
{
    const char *text = cJSON_GetStringValue(value->node);
    if (text && *text)
        return text;
    mrw_json_refuse(value, "a string that is not empty");
    return NULL;
}

bool mrw_json_number(const mrw_json *value, float *number)
{
    if (!value->node || !cJSON_IsNumber(value->node))
        return mrw_json_refuse(value, "a number");
    if (fabs(value->node->valuedouble) > FLT_MAX)
        return mrw_json_refuse(value, "a number that a float can hold, below 3.4e38 in size");
    *number = (float)value->node->valuedouble;
    return true;
}

bool mrw_json_vec4(const mrw_json *value, float numbers[4])
{
    if (!cJSON_IsArray(value->node) || cJSON_GetArraySize(value->node) != 4)
        return mrw_json_refuse(value, "an array of 4 numbers");
    bool sound = true;
    for (mrw_json item = mrw_json_first(value); item.node; mrw_json_next(&item))
        sound &= mrw_json_number(&item, &numbers[item.index]);
    return sound;
}

void mrw_json_check_version(const mrw_json *root)
{
    mrw_json version = mrw_json_required(root, "version");
    if (cJSON_GetNumberValue(version.node) != 1)
        mrw_json_refuse(&version, "1");
}
