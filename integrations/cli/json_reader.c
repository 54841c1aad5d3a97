#include "json_reader.h"

#include "arguments.h"
#include "output.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define MOST_MESSAGES 20u

/* `at` is where cJSON stopped, which is on the fault or just after it. */
static const char *explain_syntax(const char *text, size_t size, const char *at)
{
    if (memchr(text, '\0', size))
        return "it holds zero bytes, as UTF-16 does; save it as UTF-8";
    if (at >= text + size)
        at = text + size;
    const char *before = at;
    while (before > text && strchr(" \t\r\n}]", before[-1]))
        before--;
    if (*at == '/' || (before > text && before[-1] == '/'))
        return "JSON has no comments";
    if (before > text && before[-1] == ',' && strcspn(before, "}]") <= (size_t)(at - before))
        return "JSON allows no comma before a closing bracket";
    return *at ? "this is not valid JSON" : "the JSON ends too early";
}

static cJSON *parse(const char *path, const char *text, size_t size)
{
    const char *stop = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size + 1, &stop, true);
    if (root)
        return root;
    unsigned line = 1;
    for (const char *letter = text; letter < stop; letter++)
        line += *letter == '\n';
    report("%s: line %u: %s", path, line, explain_syntax(text, size, stop));
    return NULL;
}

static cJSON *load(const char *path)
{
    note_input(NULL, path);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        report("%s: %s", path, strerror(errno));
        return NULL;
    }
    /* A pipe has no size. */
    struct stat status;
    bool is_small = stat(path, &status) == 0 && status.st_size > 0 &&
                    status.st_size < MAX_JSON_BYTES && S_ISREG(status.st_mode);
    size_t room = is_small ? (size_t)status.st_size : MAX_JSON_BYTES + 1;
    char *text = allocate(room + 1, 1);
    size_t size = fread(text, 1, room, stream);
    cJSON *root = NULL;
    if (ferror(stream))
        report("%s: %s", path, strerror(errno));
    else if (size > MAX_JSON_BYTES)
        report("%s: it is larger than the limit of %u MiB", path, MAX_JSON_BYTES >> 20);
    else
        root = parse(path, text, size);
    free(text);
    fclose(stream);
    return root;
}

static void say(const json_object *object, const char *key, const char *message)
{
    /* The key may be a stranger's. */
    char printable[48];
    snprintf(printable, sizeof printable, "%s", key);
    for (char *letter = printable; *letter; letter++)
        *letter = iscntrl((unsigned char)*letter) ? '?' : *letter;

    json_file *file = object->file;
    if (file->messages++ < MOST_MESSAGES)
        report("%s: %s%s%s %s", file->path, object->path, *object->path && *key ? "." : "",
               printable, message);
}

void json_fault(json_object *object, const char *key, const char *cause)
{
    /* Warnings must not crowd out the reason for a failure. */
    if (object->file->faults++ == 0)
        object->file->messages = 0;
    say(object, key, cause);
}

static bool refuse(json_object *object, const char *key, const cJSON *found, const char *allowed)
{
    char *spelled = cJSON_PrintUnformatted(found), cause[400];
    snprintf(cause, sizeof cause, "is %.60s; it must be %s", spelled ? spelled : "wrong", allowed);
    cJSON_free(spelled);
    json_fault(object, key, cause);
    return false;
}

static json_object expect_object(json_object object)
{
    if (object.node && !cJSON_IsObject(object.node)) {
        refuse(&object, *object.path ? "" : "the file", object.node, "an object");
        object.node = NULL;
    }
    return object;
}

json_object json_open(json_file *file, const char *path)
{
    *file = (json_file){.path = path, .root = load(path)};
    file->faults = file->root == NULL;
    return expect_object((json_object){.file = file, .node = file->root});
}

static const cJSON *find(json_object *object, const char *key, presence need)
{
    if (!object->node)
        return NULL;
    object->known_keys[object->known_count++] = key;
    const cJSON *found = NULL;
    for (const cJSON *member = object->node->child; member; member = member->next) {
        if (strcasecmp(member->string, key) != 0)
            continue;
        if (found) {
            json_fault(object, key, "is given twice; remove one");
            return NULL;
        }
        found = member;
    }
    if (!found && need == REQUIRED)
        json_fault(object, key, "is missing");
    /* Programs that write JSON spell "none" as null. */
    return need == OPTIONAL && cJSON_IsNull(found) ? NULL : found;
}

json_object json_member(json_object *parent, const char *key, presence need)
{
    json_object member = {.file = parent->file, .node = find(parent, key, need)};
    snprintf(member.path, sizeof member.path, "%.40s%s%s", parent->path, *parent->path ? "." : "",
             key);
    return expect_object(member);
}

const cJSON *json_list(json_object *parent, const char *key, presence need, uint32_t most,
                       uint32_t *count)
{
    const cJSON *list = find(parent, key, need);
    *count = cJSON_IsArray(list) ? (uint32_t)cJSON_GetArraySize(list) : 0;
    if (cJSON_IsArray(list) && *count <= most)
        return list->child;
    char allowed[64];
    snprintf(allowed, sizeof allowed, "an array of at most %u objects", most);
    if (list)
        refuse(parent, key, list, allowed);
    *count = 0;
    return NULL;
}

json_object json_item(const json_object *parent, const char *key, const cJSON *item, uint32_t index)
{
    json_object object = {.file = parent->file, .node = item};
    snprintf(object.path, sizeof object.path, "%s[%u]", key, index);
    return expect_object(object);
}

/* The first of the numbers, if all is as asked. */
static const cJSON *find_numbers(json_object *object, const char *key, presence need, range allowed,
                                 bool whole, int count)
{
    const cJSON *found = find(object, key, need);
    if (!found)
        return NULL;
    const cJSON *first = count > 1 ? found->child : found, *number = first;
    bool fits = count == 1 || (cJSON_IsArray(found) && cJSON_GetArraySize(found) == count);
    for (int i = 0; fits && i < count; i++, number = number->next) {
        double value = cJSON_GetNumberValue(number);
        fits = value >= allowed.low && value <= allowed.high && (!whole || value == floor(value));
    }
    if (fits)
        return first;

    char shape[32] = "a", rule[128];
    if (count > 1)
        snprintf(shape, sizeof shape, "an array of %d", count);
    snprintf(rule, sizeof rule, "%s %snumber%s from %.10g to %.10g", shape, whole ? "whole " : "",
             count > 1 ? "s" : "", allowed.low, allowed.high);
    refuse(object, key, found, rule);
    return NULL;
}

bool json_numbers(json_object *object, const char *key, presence need, range allowed,
                  float *numbers, int count)
{
    const cJSON *first = find_numbers(object, key, need, allowed, false, count), *number = first;
    for (int i = 0; first && i < count; i++, number = number->next)
        numbers[i] = (float)number->valuedouble;
    return first != NULL;
}

bool json_whole_numbers(json_object *object, const char *key, presence need, range allowed,
                        uint32_t *numbers, int count)
{
    const cJSON *first = find_numbers(object, key, need, allowed, true, count), *number = first;
    for (int i = 0; first && i < count; i++, number = number->next)
        numbers[i] = (uint32_t)number->valuedouble;
    return first != NULL;
}

bool json_text(json_object *object, const char *key, presence need, const char **text)
{
    const cJSON *found = find(object, key, need);
    if (!cJSON_IsString(found) || !*found->valuestring)
        return found && refuse(object, key, found, "a string that is not empty");
    *text = found->valuestring;
    return true;
}

bool json_choice(json_object *object, const char *key, presence need, const char *const *names,
                 int *choice)
{
    const cJSON *found = find(object, key, need);
    int index = cJSON_IsString(found) ? find_name(names, found->valuestring) : -1;
    if (index >= 0) {
        *choice = index;
        return true;
    }
    char allowed[256];
    list_names(allowed, sizeof allowed, names);
    return found && refuse(object, key, found, allowed);
}

bool json_truth(json_object *object, const char *key, bool *truth)
{
    const cJSON *found = find(object, key, OPTIONAL);
    if (!cJSON_IsBool(found))
        return found && refuse(object, key, found, "true or false");
    *truth = cJSON_IsTrue(found);
    return true;
}

bool json_is_text(const json_object *object, const char *key)
{
    return cJSON_IsString(cJSON_GetObjectItem(object->node, key));
}

void json_close(json_object *object)
{
    for (const cJSON *member = object->node ? object->node->child : NULL; member;
         member = member->next) {
        if (find_name(object->known_keys, member->string) < 0)
            say(object, member->string, "is not a known key, and is ignored");
    }
}
