#include "core/io/json.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/limits.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void mrw_faults_add(mrw_faults *faults, mrw_fault_effect effect, uint32_t line,
                    const char *key_path, const mrw_error *cause)
{
    mrw_error whole = *cause;
    if (*key_path)
        mrw_locate_error(&whole, "%s", key_path);
    if (faults->file && line)
        mrw_locate_error(&whole, "%.400s:%u", faults->file, line);
    else if (faults->file)
        mrw_locate_error(&whole, "%s", faults->file);
    else if (line > 1)
        mrw_locate_error(&whole, "line %u", line);

    faults->count += effect != MRW_FAULT_WARNING;
    if (effect > faults->worst) {
        faults->worst = effect;
        faults->first = whole;
    }
    if (faults->report)
        faults->report(faults->user,
                       &(mrw_fault){effect, line, key_path, cause->message, whole.message});
}

bool mrw_faults_reject(mrw_faults *faults, const mrw_error *cause)
{
    mrw_faults_add(faults, MRW_FAULT_FILE, 0, "", cause);
    return false;
}

bool mrw_faults_verdict(const mrw_faults *faults, mrw_error *error)
{
    if (faults->count > 0)
        mrw_copy_error(error, &faults->first);
    return faults->count == 0;
}

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct scanner {
    char *at;
    uint32_t line;
    uint32_t *next_line, *end_of_lines;
    mrw_faults *faults;
} scanner;

static bool complain_about_line(const scanner *scan, uint32_t line, const char *cause)
{
    mrw_error error;
    mrw_set_error(&error, MRW_ERROR_CORRUPT, "%s", cause);
    mrw_faults_add(scan->faults, MRW_FAULT_FILE, line, "", &error);
    return false;
}

static bool complain(const scanner *scan, const char *cause)
{
    return complain_about_line(scan, scan->line, cause);
}

static bool expect(const scanner *scan, const char *wanted)
{
    const char *at = scan->at;
    mrw_error cause;
    if (*at == '\'' || strncmp(at, "\xE2\x80\x9C", 3) == 0 || strncmp(at, "\xE2\x80\x9D", 3) == 0)
        return complain(scan, "JSON takes only straight double quotes (\"), not single or curly");
    if (strncmp(at, "\xC2\xA0", 2) == 0)
        return complain(scan, "there is a no-break space, as in text from a web page; retype it");
    size_t word = strspn(at, LETTERS DIGITS),
           length = word ? word : mrw_decode_utf8(at, &(uint32_t){0});
    if (*at == '\0')
        mrw_set_error(&cause, MRW_OK, "the file ends where %s should be", wanted);
    else if (length == 0)
        mrw_set_error(&cause, MRW_OK, "found bytes that are not UTF-8 where %s should be", wanted);
    else
        mrw_set_error(&cause, MRW_OK, "found '%.*s' where %s should be",
                      length < 40 ? (int)length : 40, at, wanted);
    return complain(scan, cause.message);
}

static void step(scanner *scan)
{
    scan->line += *scan->at == '\n' || (*scan->at == '\r' && scan->at[1] != '\n');
    scan->at++;
}

/* 0 unless `text` starts with a comment. */
static size_t comment_length(const char *text)
{
    if (text[0] == '#' || (text[0] == '/' && text[1] == '/'))
        return strcspn(text, "\r\n");
    if (text[0] != '/' || text[1] != '*')
        return 0;
    const char *end = text + 2;
    while (*end && (end[0] != '*' || end[1] != '/'))
        end++;
    return (size_t)(end - text) + (*end ? 2 : 0);
}

static void skip_space(scanner *scan)
{
    for (;;) {
        while (*scan->at && strchr(" \t\r\n", *scan->at))
            step(scan);
        size_t length = comment_length(scan->at);
        if (length == 0)
            return;
        complain(scan, "JSON has no comments; remove this one");
        char *start = scan->at;
        while (scan->at < start + length)
            step(scan);
        memset(start, ' ', length);
    }
}

/* The number in \uXXXX, or 0. */
static unsigned long escaped_unit(const char *text)
{
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != 'u')
        return 0;
    strncpy(digits, text + 2, 4);
    return strspn(digits, DIGITS "abcdefABCDEF") == 4 ? strtoul(digits, NULL, 16) : 0;
}

/* 0 unless `text`, a backslash, starts the escape of a character that a C string can hold. */
static size_t escape_length(const char *text)
{
    if (text[1] && strchr("\"\\/bfnrt", text[1]))
        return 2;
    unsigned long unit = escaped_unit(text);
    if ((unit & 0xFC00) == 0xD800)
        return (escaped_unit(text + 6) & 0xFC00) == 0xDC00 ? 12 : 0;
    return unit == 0 || (unit & 0xFC00) == 0xDC00 ? 0 : 6;
}

static const char *explain_bad_character(const char *at)
{
    if (escaped_unit(at) || strncmp(at, "\\u0000", 6) == 0)
        return "a \\u escape stands for zero or for half of a surrogate pair; it must be a "
               "character";
    if (*at == '\\')
        return "a string has a backslash that starts no JSON escape; write paths with /";
    if ((unsigned char)*at < ' ')
        return "a string holds a tab or another control character; remove it";
    return "a string is not UTF-8, as when an editor saves \"ANSI\"; save the file as UTF-8";
}

static bool scan_string(scanner *scan)
{
    char *start = ++scan->at;
    const char *cause = NULL;
    bool has_windows_slashes = false;
    while (*scan->at != '"') {
        char *at = scan->at;
        if (*at == '\0' || *at == '\r' || *at == '\n')
            return complain(scan, "a string has no closing quote on its line");
        size_t length = *at == '\\' ? escape_length(at) : mrw_decode_utf8(at, &(uint32_t){0});
        if (length == 0 || (unsigned char)*at < ' ') {
            cause = cause ? cause : explain_bad_character(at);
            has_windows_slashes |= *at == '\\';
            *at = *at == '\\' ? '/' : '?';
        }
        scan->at += length ? length : 1;
    }
    /* In such a path, \n and \t were not meant as escapes either. */
    for (char *at = start; has_windows_slashes && at < scan->at; at++) {
        if (*at == '\\' && strchr("bfnrt", at[1]))
            *at = '/';
        else if (*at == '\\')
            at++;
    }
    if (cause)
        complain(scan, cause);
    scan->at++;
    return true;
}

static bool is_number(const char *at, const char *end)
{
    at += *at == '-';
    size_t digits = strspn(at, DIGITS);
    if (digits == 0 || (digits > 1 && *at == '0'))
        return false;
    at += digits;
    if (*at == '.') {
        digits = strspn(at + 1, DIGITS);
        at += 1 + digits;
    }
    if (digits > 0 && (*at == 'e' || *at == 'E')) {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        digits = strspn(at, DIGITS);
        at += digits;
    }
    return digits > 0 && at == end;
}

static bool scan_word(scanner *scan)
{
    static const char *const words[] = {"true", "false", "null"};
    char *start = scan->at;
    size_t length = strspn(start, LETTERS DIGITS "+-.");
    for (size_t i = 0; i < 3; i++) {
        if (length == strlen(words[i]) && strncmp(start, words[i], length) == 0) {
            scan->at += length;
            return true;
        }
    }
    if (length == 0 || strchr(LETTERS, *start))
        return expect(scan, "a value (a number, a string in quotes, an array or an object)");

    mrw_error cause;
    if (length > MRW_LIMIT_NUMBER_LETTERS) {
        mrw_set_error(&cause, MRW_OK, "a number is written with more than %d characters",
                      MRW_LIMIT_NUMBER_LETTERS);
        return complain(scan, cause.message);
    }
    if (!is_number(start, start + length)) {
        mrw_set_error(&cause, MRW_OK, "%.*s is not a JSON number; write it like 0.5, -2 or 1e-3",
                      (int)length, start);
        return complain(scan, cause.message);
    }
    scan->at += length;
    return true;
}

static bool scan_key(scanner *scan)
{
    const char *at = scan->at;
    if (strspn(at, DIGITS) && at[-1] == ',' && strspn(at - 2, DIGITS))
        return complain(scan, "a number has a decimal comma; JSON takes a point, as in 0.5");
    if (*at != '"')
        return expect(scan, "a key in double quotes");
    if (!scan_string(scan))
        return false;
    skip_space(scan);
    if (*scan->at != ':')
        return expect(scan, "a colon");
    scan->at++;
    skip_space(scan);
    return true;
}

/* Moves from the end of an item to the next one, or to the closing bracket. */
static bool scan_separator(scanner *scan, char closer)
{
    uint32_t item_line = scan->line;
    skip_space(scan);
    char *comma = scan->at;
    if (*comma == closer)
        return true;
    if (*comma != ',') {
        bool has_room = strchr(" \t\r\n", comma[-1]) != NULL;
        if (!*comma || !has_room || !strchr(closer == '}' ? "\"" : "\"{[-" DIGITS, *comma))
            return expect(scan, closer == '}' ? "a comma or }" : "a comma or ]");
        complain_about_line(scan, item_line, "a comma is missing between two items");
        comma[-1] = ',';
        return true;
    }
    uint32_t comma_line = scan->line;
    scan->at++;
    skip_space(scan);
    if (*scan->at == closer) {
        complain_about_line(scan, comma_line,
                            "JSON allows no trailing comma before a closing bracket; remove it");
        *comma = ' ';
    }
    return true;
}

static void note_line(scanner *scan)
{
    /* Only text that will be refused, such as a row of opening brackets, has more values. */
    if (scan->next_line < scan->end_of_lines)
        *scan->next_line++ = scan->line;
}

static bool refuse_depth(const scanner *scan)
{
    mrw_error cause;
    mrw_set_error(&cause, MRW_ERROR_LIMIT, "brackets are nested more than %d deep",
                  MRW_LIMIT_JSON_DEPTH);
    mrw_faults_add(scan->faults, MRW_FAULT_FILE, scan->line, "", &cause);
    return false;
}

static bool scan_value(scanner *scan)
{
    char closers[MRW_LIMIT_JSON_DEPTH];
    int depth = 0;
    do {
        note_line(scan);
        if (depth > 0 && closers[depth - 1] == '}' && !scan_key(scan))
            return false;
        if (*scan->at == '{' || *scan->at == '[') {
            if (depth == MRW_LIMIT_JSON_DEPTH)
                return refuse_depth(scan);
            closers[depth++] = *scan->at++ == '{' ? '}' : ']';
            skip_space(scan);
        } else if (!(*scan->at == '"' ? scan_string(scan) : scan_word(scan)) ||
                   (depth > 0 && !scan_separator(scan, closers[depth - 1]))) {
            return false;
        }
        while (depth > 0 && *scan->at == closers[depth - 1]) {
            scan->at++;
            if (--depth > 0 && !scan_separator(scan, closers[depth - 1]))
                return false;
        }
    } while (depth > 0);
    return true;
}

/* `text` is terminated, and holds no other NUL. Faults whose meaning is plain, such as comments,
 * are reported and then mended in place, so that the rest of the file can be checked too.
 *
 * Returns whether the text is now JSON. `lines`, which has room for strlen(text) / 2 + 1, then has
 * the line of each value in the order that they start; for a member, that of its key. */
static bool check_syntax(char *text, uint32_t *lines, mrw_faults *faults)
{
    scanner scan = {.line = 1, .faults = faults};
    scan.at = text;
    scan.next_line = lines;
    scan.end_of_lines = lines + strlen(text) / 2 + 1;
    skip_space(&scan);
    if (*scan.at == '\0')
        return complain(&scan, "the file is empty");
    if (!scan_value(&scan))
        return false;
    skip_space(&scan);
    if (*scan.at != '\0')
        complain(&scan, "there is more text after the end of the JSON; remove it, or a bracket "
                        "that closes too early");
    *scan.at = '\0';
    return true;
}

/* From bytes to a tree. cJSON's `valueint`, which nothing here needs, keeps each value's line. */

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool check_encoding(const char *data, size_t size, mrw_error *error)
{
    if (size > MRW_LIMIT_JSON_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "it is too large: %.0f bytes, where the limit is %d", (double)size,
                        MRW_LIMIT_JSON_BYTES);
    bool marked = size >= 2 && (!memcmp(data, "\xFF\xFE", 2) || !memcmp(data, "\xFE\xFF", 2));
    if (marked || (size >= 2 && !data[0] != !data[1]))
        return MRW_FAIL(error, MRW_ERROR_CORRUPT,
                        "it is saved as UTF-16, which Windows calls Unicode; save it as UTF-8");
    return size == 0 || !memchr(data, '\0', size) ||
           MRW_FAIL(error, MRW_ERROR_CORRUPT, "it holds zero bytes, so it is not UTF-8 text");
}

static char *skip_byte_order_mark(char *text, mrw_faults *faults)
{
    if (strncmp(text, BYTE_ORDER_MARK, 3) != 0)
        return text;
    mrw_faults_add(faults, MRW_FAULT_WARNING, 1, "",
                   &(mrw_error){MRW_OK, "it starts with a byte-order mark, for which NextClient "
                                        "would refuse it; save it as UTF-8 without BOM"});
    return text + 3;
}

static int by_key_then_line(const void *a, const void *b)
{
    const cJSON *first = *(const cJSON *const *)a, *second = *(const cJSON *const *)b;
    int order = strcmp(first->string, second->string);
    return order ? order : first->valueint - second->valueint;
}

/* Sorted, since a stranger's object can have a hundred thousand keys. */
static void find_duplicate_keys(const mrw_json *object, const cJSON **members)
{
    size_t count = 0;
    for (const cJSON *member = object->node->child; member; member = member->next)
        members[count++] = member;
    qsort((void *)members, count, sizeof(const cJSON *), by_key_then_line);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(members[i]->string, members[i - 1]->string) == 0)
            mrw_json_fail(&(mrw_json){members[i], object, 0, object->faults},
                          "duplicate key, also on line %d; keep only one",
                          members[i - 1]->valueint);
    }
}

/* Visits values in the order that they start, which is that of `lines`. */
static void annotate(cJSON *root, const uint32_t *lines, const cJSON **scratch, mrw_faults *faults)
{
    mrw_json stack[MRW_LIMIT_JSON_DEPTH + 2] = {{root, NULL, 0, faults}}, *top = stack;
    while (top->node || top > stack) {
        if (top->node) {
            ((cJSON *)top->node)->valueint = (int)*lines++;
            top[1] = mrw_json_first(top);
            top++;
            continue;
        }
        top--;
        if (cJSON_IsObject(top->node))
            find_duplicate_keys(top, scratch);
        mrw_json_next(top);
    }
}

cJSON *mrw_json_parse(const void *data, size_t size, const mrw_allocator *allocator,
                      mrw_faults *faults)
{
    mrw_error cause;
    size_t most_members = size / 4 + 1, most_values = size / 2 + 1;
    size_t bytes = most_members * sizeof(cJSON *) + most_values * sizeof(uint32_t) + size + 1;
    const cJSON **scratch = check_encoding(data, size, &cause)
                                ? mrw_allocate_zeroed(allocator, bytes, 1, &cause)
                                : NULL;
    if (!scratch) {
        mrw_faults_reject(faults, &cause);
        return NULL;
    }
    uint32_t *lines = (uint32_t *)(scratch + most_members);
    char *text = (char *)(lines + most_values);
    if (size > 0)
        memcpy(text, data, size);
    text = skip_byte_order_mark(text, faults);

    cJSON *root = NULL;
    if (check_syntax(text, lines, faults)) {
        root = cJSON_ParseWithLength(text, strlen(text) + 1);
        if (root)
            annotate(root, lines, scratch, faults);
        else
            mrw_faults_reject(faults, &(mrw_error){MRW_ERROR_OUT_OF_MEMORY, "out of memory"});
    }
    mrw_release(allocator, (void *)scratch);
    return root;
}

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
