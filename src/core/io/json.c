#include "core/io/json.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Faults */

#define KEY_PATH_SIZE 256

static bool is_past_report_limit(const mrw_json_file *file, mrw_fault_effect effect)
{
    uint32_t count = effect == MRW_FAULT_WARNING ? file->warning_count : file->fault_count;
    return file->desc.report_limit > 0 && count >= file->desc.report_limit;
}

static void add_fault(mrw_json_file *file, mrw_fault_effect effect, uint32_t line,
                      const char *key_path, const mrw_error *cause)
{
    if (is_past_report_limit(file, effect))
        return;
    const mrw_json_desc *desc = &file->desc;
    mrw_error whole = *cause;
    if (*key_path)
        mrw_locate_error(&whole, "%s", key_path);
    if (desc->name && line)
        mrw_locate_error(&whole, "%.400s:%u", desc->name, line);
    else if (desc->name)
        mrw_locate_error(&whole, "%s", desc->name);
    else if (line > 1)
        mrw_locate_error(&whole, "line %u", line);

    file->warning_count += effect == MRW_FAULT_WARNING;
    file->fault_count += effect != MRW_FAULT_WARNING;
    if (effect > file->worst) {
        file->worst = effect;
        file->first = whole;
    }
    if (desc->report)
        desc->report(desc->user,
                     &(mrw_fault){effect, line, key_path, cause->message, whole.message});
}

bool mrw_json_reject(mrw_json_file *file, const mrw_error *cause)
{
    add_fault(file, MRW_FAULT_FILE, 0, "", cause);
    return false;
}

bool mrw_json_verdict(const mrw_json_file *file, mrw_error *error)
{
    if (file->fault_count > 0)
        mrw_copy_error(error, &file->first);
    return file->fault_count == 0;
}

/* A path that grows too long loses its end. Its last byte is left alone. */
static void prepend_step(const mrw_json *value, char path[KEY_PATH_SIZE])
{
    char step[72];
    int length;
    if (!value->key)
        length = snprintf(step, sizeof step, "[%u]", value->index);
    else if (*value->key && !strpbrk(value->key, ". []"))
        length =
            snprintf(step, sizeof step, "%s%.64s", value->parent->parent ? "." : "", value->key);
    else
        length = snprintf(step, sizeof step, "[\"%.64s\"]", value->key);
    memmove(path + length, path, KEY_PATH_SIZE - 1 - (size_t)length);
    memcpy(path, step, (size_t)length);
}

bool mrw_json_report(const mrw_json *value, mrw_fault_effect effect, const mrw_error *cause)
{
    if (!value)
        return false;
    char path[KEY_PATH_SIZE] = "";
    for (const mrw_json *step = value; step->parent; step = step->parent)
        prepend_step(step, path);
    add_fault(value->file, effect, value->line, path, cause);
    return false;
}

bool mrw_json_fail(const mrw_json *value, const char *format, ...)
{
    mrw_error cause;
    va_list arguments;
    va_start(arguments, format);
    mrw_format_error(&cause, MRW_ERROR_CORRUPT, format, arguments);
    va_end(arguments);
    return mrw_json_report(value, MRW_FAULT_FILE, &cause);
}

bool mrw_json_refuse(const mrw_json *value, const char *allowed)
{
    if (!value)
        return false;
    if (value->type == MRW_JSON_STRING)
        return mrw_json_fail(value, "found \"%.60s\"; it must be %s", value->text, allowed);
    if (value->type == MRW_JSON_ARRAY)
        return mrw_json_fail(value, "found an array of %u; it must be %s", value->count, allowed);
    mrw_spelling number = mrw_spell_number(value->number);
    const char *found = value->type == MRW_JSON_NUMBER   ? number.text
                        : value->type == MRW_JSON_OBJECT ? "an object"
                        : value->type == MRW_JSON_NULL   ? "null"
                        : value->number != 0             ? "true"
                                                         : "false";
    return mrw_json_fail(value, "found %s; it must be %s", found, allowed);
}

/* Parsing: one scan checks the text and builds the values. */

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

enum {
    MOST_DEPTH = 32,
    MOST_LENIENT_DEPTH = 1000,
    LONGEST_NUMBER = 63
};

/* A place in the file's text. It lives for one parse. */
typedef struct scanner {
    mrw_json_file *file;
    bool lenient;
    const char *at;
    uint32_t line;
    char *strings;   /* where the next is decoded; none is longer than it is in the text */
    mrw_error fatal; /* the fault that ended the scan, at `line` */
} scanner;

/* A fault whose meaning is plain, so that the scan goes on. */
static void complain(const scanner *scan, uint32_t line, const char *cause)
{
    mrw_error error;
    mrw_set_error(&error, MRW_ERROR_CORRUPT, "%s", cause);
    add_fault(scan->file, MRW_FAULT_FILE, line, "", &error);
}

#define SYNTAX_ERROR(scan, ...) MRW_FAIL(&(scan)->fatal, MRW_ERROR_CORRUPT, __VA_ARGS__)

static bool expect(scanner *scan, const char *wanted)
{
    const char *at = scan->at;
    if (*at == '\'' || strncmp(at, "\xE2\x80\x9C", 3) == 0 || strncmp(at, "\xE2\x80\x9D", 3) == 0)
        return SYNTAX_ERROR(scan,
                            "JSON takes only straight double quotes (\"), not single or curly");
    if (strncmp(at, "\xC2\xA0", 2) == 0)
        return SYNTAX_ERROR(scan,
                            "there is a no-break space, as in text from a web page; retype it");
    if (*at == '\0')
        return SYNTAX_ERROR(scan, "the file ends where %s should be", wanted);
    size_t word = strspn(at, LETTERS DIGITS),
           length = word ? word : mrw_decode_utf8(at, &(uint32_t){0});
    if (length == 0)
        return SYNTAX_ERROR(scan, "found bytes that are not UTF-8 where %s should be", wanted);
    return SYNTAX_ERROR(scan, "found '%.*s' where %s should be", (int)MRW_MIN(length, 40), at,
                        wanted);
}

static void advance(scanner *scan, size_t length)
{
    for (; length > 0; length--, scan->at++)
        scan->line += *scan->at == '\n' || (*scan->at == '\r' && scan->at[1] != '\n');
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
        while (*scan->at && (unsigned char)*scan->at <= ' ' &&
               (scan->lenient || strchr(" \t\r\n", *scan->at)))
            advance(scan, 1);
        size_t length = comment_length(scan->at);
        if (length == 0)
            return;
        complain(scan, scan->line, "JSON has no comments; remove this one");
        advance(scan, length);
    }
}

/* The number in \uXXXX, or 0. */
static uint32_t escaped_unit(const char *text)
{
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != 'u')
        return 0;
    strncpy(digits, text + 2, 4);
    return strspn(digits, DIGITS "abcdefABCDEF") == 4 ? (uint32_t)strtoul(digits, NULL, 16) : 0;
}

/* 0 unless `text`, a backslash, starts the escape of a character that a C string can hold. To a
 * lenient reader, a \u with a zero or with no number ends the string. */
static size_t decode_escape(const scanner *scan, const char *text, uint32_t *code)
{
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *name = text[1] ? strchr(names, text[1]) : NULL;
    *code = name ? (uint32_t)meanings[name - names] : escaped_unit(text);
    if (name)
        return 2;
    if (*code == 0)
        return scan->lenient && text[1] == 'u' && strcspn(text + 2, "\"\\") >= 4 ? 6 : 0;
    if ((*code & 0xF800) != 0xD800)
        return 6;
    uint32_t high = *code, low = escaped_unit(text + 6);
    *code = 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
    return high < 0xDC00 && (low & 0xFC00) == 0xDC00 ? 12 : 0;
}

/* The length of one character of a string, or 0 if it may not be there. */
static size_t decode_character(const scanner *scan, const char *text, uint32_t *code)
{
    if (*text == '\\')
        return decode_escape(scan, text, code);
    if (scan->lenient)
        return 1;
    return (unsigned char)*text < ' ' ? 0 : mrw_decode_utf8(text, code);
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

/* Decodes from `at` up to the scanner. In a Windows path, \n and \t were not meant as escapes. */
static const char *keep_string(scanner *scan, const char *at, bool is_windows_path)
{
    char *kept = scan->strings, *end = kept;
    for (size_t length; at < scan->at; at += MRW_MAX(length, 1)) {
        uint32_t code;
        bool is_escape = *at == '\\';
        length = is_escape && is_windows_path && strchr("bfnrt", at[1])
                     ? 0
                     : decode_character(scan, at, &code);
        if (length == 0)
            *end++ = is_escape ? '/' : '?';
        else if (is_escape)
            end = mrw_encode_utf8(end, code);
        else
            end = (char *)memcpy(end, at, length) + length;
    }
    *end = '\0';
    scan->strings = end + 1;
    return kept;
}

static bool scan_string(scanner *scan, const char **text)
{
    const char *start = ++scan->at, *cause = NULL;
    uint32_t line = scan->line;
    bool is_windows_path = false;
    while (*scan->at != '"') {
        const char *at = scan->at;
        if (*at == '\0' || (!scan->lenient && (*at == '\r' || *at == '\n'))) {
            scan->line = line;
            return SYNTAX_ERROR(scan, "a string has no closing quote on its line");
        }
        size_t length = decode_character(scan, at, &(uint32_t){0});
        if (length == 0) {
            cause = cause ? cause : explain_bad_character(at);
            is_windows_path |= *at == '\\';
        }
        advance(scan, MRW_MAX(length, 1));
    }
    if (cause)
        complain(scan, scan->line, cause);
    *text = keep_string(scan, start, is_windows_path);
    scan->at++;
    return true;
}

/* What JSON asks of a number beyond its being one: no sign but -, no zero before a digit, and a
 * digit on each side of a point. */
static bool is_well_written(const scanner *scan, const char *number)
{
    if (*number != '-' && !strchr(DIGITS, *number))
        return false;
    number += *number == '-';
    size_t digits = strspn(number, DIGITS);
    return scan->lenient || (digits > 0 && (digits == 1 || *number != '0') &&
                             (number[digits] != '.' || strspn(number + digits + 1, DIGITS) > 0));
}

static bool scan_scalar(scanner *scan, mrw_json *value)
{
    static const char *const words[] = {"false", "true", "null"};
    const char *start = scan->at;
    if (*start == '"') {
        value->type = MRW_JSON_STRING;
        return scan_string(scan, &value->text);
    }
    size_t length = strspn(start, DIGITS "+-." LETTERS);
    for (size_t i = 0; i < MRW_COUNT_OF(words); i++) {
        if (length == strlen(words[i]) && strncmp(start, words[i], length) == 0) {
            value->type = i < 2 ? MRW_JSON_BOOLEAN : MRW_JSON_NULL;
            value->number = i == 1;
            scan->at += length;
            return true;
        }
    }
    if (length == 0 || strchr(LETTERS, *start))
        return expect(scan, "a value (a number, a string in quotes, an array or an object)");
    if (length > LONGEST_NUMBER)
        return SYNTAX_ERROR(scan, "a number is written with more than %d characters",
                            LONGEST_NUMBER);
    if (!is_well_written(scan, start) || !mrw_parse_number(start, start + length, &value->number))
        return SYNTAX_ERROR(scan, "%.*s is not a JSON number; write it like 0.5, -2 or 1e-3",
                            (int)length, start);
    value->type = MRW_JSON_NUMBER;
    scan->at += length;
    return true;
}

static bool scan_key(scanner *scan, mrw_json *member)
{
    const char *at = member->key_start = scan->at;
    if (strspn(at, DIGITS) && at[-1] == ',' && strspn(at - 2, DIGITS))
        return SYNTAX_ERROR(scan, "a number has a decimal comma; JSON takes a point, as in 0.5");
    if (*at != '"')
        return expect(scan, "a key in double quotes");
    if (!scan_string(scan, &member->key))
        return false;
    skip_space(scan);
    if (*scan->at != ':')
        return expect(scan, "a colon");
    scan->at++;
    skip_space(scan);
    return true;
}

static char closer_of(const mrw_json *collection)
{
    return collection->type == MRW_JSON_OBJECT ? '}' : ']';
}

/* Notes where a value ends, and moves on to the next item or to its parent's closing bracket. */
static bool end_value(scanner *scan, mrw_json *value)
{
    value->end = scan->at;
    if (!value->parent)
        return true;
    char closer = closer_of(value->parent);
    uint32_t line = scan->line;
    skip_space(scan);
    if (*scan->at == ',') {
        line = scan->line;
        scan->at++;
        skip_space(scan);
        if (*scan->at == closer)
            complain(scan, line,
                     "JSON allows no trailing comma before a closing bracket; remove it");
    } else if (*scan->at != closer) {
        if (!*scan->at || scan->at == value->end ||
            !strchr(closer == '}' ? "\"" : "\"{[-" DIGITS, *scan->at))
            return expect(scan, closer == '}' ? "a comma or }" : "a comma or ]");
        complain(scan, line, "a comma is missing between two items");
    }
    return true;
}

static int by_key_then_index(const void *a, const void *b)
{
    const mrw_json *first = *(const mrw_json *const *)a, *second = *(const mrw_json *const *)b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

/* Sorted, since a stranger's object can have a hundred thousand keys. False if memory ran out. */
static bool find_duplicate_keys(scanner *scan, const mrw_json *object)
{
    if (scan->lenient || object->type != MRW_JSON_OBJECT || object->count < 2)
        return true;
    const mrw_json **members = mrw_arena_allocate(scan->file->arena, object->count,
                                                  sizeof(const mrw_json *), &scan->fatal);
    if (!members)
        return false;
    for (const mrw_json *member = object->first; member; member = member->next)
        members[member->index] = member;
    qsort((void *)members, object->count, sizeof(const mrw_json *), by_key_then_index);
    for (uint32_t i = 1; i < object->count; i++) {
        if (strcmp(members[i]->key, members[i - 1]->key) == 0)
            mrw_json_fail(members[i], "duplicate key, also on line %u; keep only one",
                          members[i - 1]->line);
    }
    return true;
}

/* Adds a value after `previous`, which is NULL for the first, and scans its key if it has one. */
static mrw_json *begin_value(scanner *scan, mrw_json *parent, mrw_json *previous)
{
    mrw_json *value = mrw_arena_allocate(scan->file->arena, 1, sizeof *value, &scan->fatal);
    if (!value)
        return NULL;
    *value = (mrw_json){.line = scan->line, .parent = parent, .file = scan->file};
    if (parent) {
        assert(!previous == (parent->count == 0));
        value->index = parent->count++;
        *(previous ? &previous->next : &parent->first) = value;
    }
    if (mrw_json_is(parent, MRW_JSON_OBJECT) && !scan_key(scan, value))
        return NULL;
    value->start = scan->at;
    return value;
}

static bool open_collection(scanner *scan, mrw_json *value, int depth)
{
    int most = scan->lenient ? MOST_LENIENT_DEPTH : MOST_DEPTH;
    if (depth > most)
        return MRW_FAIL(&scan->fatal, MRW_ERROR_LIMIT, "brackets are nested more than %d deep",
                        most);
    value->type = *scan->at++ == '{' ? MRW_JSON_OBJECT : MRW_JSON_ARRAY;
    skip_space(scan);
    return true;
}

static const mrw_json *scan_root(scanner *scan)
{
    mrw_json *open = NULL, *last = NULL; /* the innermost collection, and its last item so far */
    int depth = 0;
    do {
        last = begin_value(scan, open, last);
        if (!last)
            return NULL;
        if (*scan->at == '{' || *scan->at == '[') {
            if (!open_collection(scan, last, ++depth))
                return NULL;
            open = last;
            last = NULL;
        } else if (!scan_scalar(scan, last) || !end_value(scan, last)) {
            return NULL;
        }
        for (; open && *scan->at == closer_of(open); depth--) {
            scan->at++;
            last = open;
            open = (mrw_json *)open->parent;
            if (!find_duplicate_keys(scan, last) || !end_value(scan, last))
                return NULL;
        }
    } while (open);
    assert(depth == 0);
    return last;
}

static bool check_encoding(const mrw_json_desc *desc, const char *data, size_t size,
                           mrw_error *error)
{
    /* Lines and items are counted in 32 bits. */
    size_t limit = desc->size_limit ? MRW_MIN(desc->size_limit, INT32_MAX) : MRW_LIMIT_JSON_BYTES;
    if (size > limit)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "it is too large: %.0f bytes, where the limit is %.0f", (double)size,
                        (double)limit);
    bool marked = size >= 2 && (!memcmp(data, "\xFF\xFE", 2) || !memcmp(data, "\xFE\xFF", 2));
    if (marked || (size >= 2 && !data[0] != !data[1]))
        return MRW_FAIL(error, MRW_ERROR_CORRUPT,
                        "it is saved as UTF-16, which Windows calls Unicode; save it as UTF-8");
    return size == 0 || desc->lenient || !memchr(data, '\0', size) ||
           MRW_FAIL(error, MRW_ERROR_CORRUPT, "it holds zero bytes, so it is not UTF-8 text");
}

const mrw_json *mrw_json_parse(mrw_json_file *file, const void *data, size_t size)
{
    mrw_error cause;
    const char *bytes = data;
    char *text = check_encoding(&file->desc, bytes, size, &cause)
                     ? mrw_arena_allocate(file->arena, size + 1, 2, &cause)
                     : NULL;
    if (!text) {
        mrw_json_reject(file, &cause);
        return NULL;
    }
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(bytes[i] ? bytes[i] : ' ');
    file->text = text;

    scanner scan = {file, file->desc.lenient, text, 1, .strings = text + size + 1};
    scan.at += strncmp(text, MRW_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    if (scan.at > text && !scan.lenient)
        add_fault(file, MRW_FAULT_WARNING, 1, "",
                  &(mrw_error){MRW_OK, "it starts with a byte-order mark, for which NextClient "
                                       "would refuse it; save it as UTF-8 without BOM"});
    skip_space(&scan);
    bool has_text = *scan.at != '\0' || SYNTAX_ERROR(&scan, "the file is empty");
    const mrw_json *root = has_text ? scan_root(&scan) : NULL;
    if (!root) {
        uint32_t line = scan.fatal.code == MRW_ERROR_OUT_OF_MEMORY ? 0 : scan.line;
        add_fault(file, MRW_FAULT_FILE, line, "", &scan.fatal);
        return NULL;
    }
    assert(scan.strings <= text + 2 * (size + 1));
    skip_space(&scan);
    if (*scan.at != '\0')
        complain(&scan, scan.line,
                 "there is more text after the end of the JSON; remove it, or a bracket "
                 "that closes too early");
    return root;
}

/* A file that a host has parsed. It lies in its own arena, which mrw_json_destroy releases. */
typedef struct owned_file {
    mrw_json_file file;
    mrw_arena arena;
} owned_file;

static void release_file(const mrw_json_file *file)
{
    mrw_allocator allocator = file->desc.allocator;
    mrw_arena arena = *file->arena;
    arena.allocator = &allocator;
    mrw_arena_release(&arena);
}

mrw_json *mrw_json_create_sized(const mrw_json_desc *desc, size_t desc_size, mrw_error *error)
{
    mrw_json_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (given.size > 0 && !given.data) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "size is set, but data is not");
        return NULL;
    }
    if (!mrw_allocator_resolve(&given.allocator, error))
        return NULL;
    mrw_arena arena = {.allocator = &given.allocator};
    owned_file *owner = mrw_arena_allocate(&arena, 1, sizeof *owner, error);
    if (!owner)
        return NULL;
    mrw_json_file *file = &owner->file;
    *owner = (owned_file){{.desc = given, .arena = &owner->arena}, arena};
    owner->arena.allocator = &file->desc.allocator;
    if (given.name)
        file->desc.name = mrw_arena_copy_text(file->arena, given.name, SIZE_MAX, error);
    if (file->desc.name || !given.name) {
        const mrw_json *root = mrw_json_parse(file, given.data, given.size);
        if (mrw_json_verdict(file, error))
            return (mrw_json *)root;
    }
    release_file(file);
    return NULL;
}

void mrw_json_destroy(mrw_json *root)
{
    if (root)
        release_file(root->file);
}

bool mrw_json_verify(const mrw_json *value, mrw_error *error)
{
    return value && mrw_json_verdict(value->file, error);
}

/* Reading values of a known shape */

static bool is_same_name(const mrw_json_file *file, const char *a, const char *b)
{
    return file->desc.lenient ? mrw_equal_ignoring_case(a, b) : strcmp(a, b) == 0;
}

static int32_t find_name(const mrw_json_file *file, const char *const *names, const char *name)
{
    for (int32_t i = 0; name && names[i]; i++) {
        if (is_same_name(file, names[i], name))
            return i;
    }
    return -1;
}

static const mrw_json *find_member(const mrw_json *from, const char *key)
{
    while (from && !is_same_name(from->file, from->key, key))
        from = from->next;
    return from;
}

/* A strict file's duplicates were reported when it was parsed. */
static const mrw_json *look_up(const mrw_json *object, const char *key)
{
    const mrw_json *member =
        mrw_json_is(object, MRW_JSON_OBJECT) ? find_member(object->first, key) : NULL;
    if (member && member->file->desc.lenient) {
        const mrw_json *second = find_member(member->next, key);
        if (second)
            mrw_json_fail(second, "duplicate key, also on line %u; keep only one", member->line);
    }
    return member;
}

const mrw_json *mrw_json_optional(const mrw_json *object, const char *key)
{
    const mrw_json *member = look_up(object, key);
    return mrw_json_is(member, MRW_JSON_NULL) && member->file->desc.lenient ? NULL : member;
}

const mrw_json *mrw_json_required(const mrw_json *object, const char *key)
{
    const mrw_json *member = look_up(object, key);
    if (member || !mrw_json_is(object, MRW_JSON_OBJECT))
        return member;
    mrw_guess guess = {.wrong = key};
    if (!is_past_report_limit(object->file, MRW_FAULT_FILE)) {
        for (const mrw_json *other = object->first; other; other = other->next)
            mrw_guess_consider(&guess, other->key);
    }
    if (guess.best)
        mrw_json_fail(object, "the key \"%s\" is missing; is \"%s\" meant to be it?", key,
                      guess.best);
    else
        mrw_json_fail(object, "the key \"%s\" is missing", key);
    return NULL;
}

bool mrw_json_record(const mrw_json *value, const char *const *known)
{
    if (!mrw_json_is(value, MRW_JSON_OBJECT))
        return mrw_json_refuse(value, "an object");
    for (const mrw_json *member = value->first; member; member = member->next) {
        if (is_past_report_limit(value->file, MRW_FAULT_WARNING) ||
            find_name(value->file, known, member->key) >= 0)
            continue;
        mrw_guess guess = {.wrong = member->key};
        for (const char *const *key = known; *key; key++)
            mrw_guess_consider(&guess, *key);
        mrw_error cause;
        mrw_set_error(&cause, MRW_OK, "this key is unknown, and ignored%s",
                      mrw_guess_or_list(&guess, "the keys here are"));
        mrw_json_report(member, MRW_FAULT_WARNING, &cause);
    }
    return true;
}

bool mrw_json_collection(const mrw_json *value, mrw_json_type type, uint32_t most)
{
    if (!mrw_json_is(value, type))
        return mrw_json_refuse(value, type == MRW_JSON_OBJECT ? "an object" : "an array");
    if (value->count > most) {
        mrw_error cause;
        mrw_set_error(&cause, MRW_ERROR_LIMIT, "found %u entries; there may be at most %u",
                      value->count, most);
        mrw_json_report(value, MRW_FAULT_FILE, &cause);
    }
    return true;
}

const char *mrw_json_text(const mrw_json *value)
{
    if (value && value->text && *value->text)
        return value->text;
    mrw_json_refuse(value, "a string that is not empty");
    return NULL;
}

int32_t mrw_json_choice(const mrw_json *value, const char *const *names)
{
    int32_t found = value ? find_name(value->file, names, value->text) : -1;
    if (found >= 0 || !value)
        return found;
    char allowed[256] = "";
    for (size_t i = 0; names[i]; i++) {
        size_t used = strlen(allowed);
        const char *joint = names[i + 1] ? ", " : " or ";
        snprintf(allowed + used, sizeof allowed - used, "%s\"%s\"", i ? joint : "", names[i]);
    }
    mrw_json_refuse(value, allowed);
    return -1;
}

bool mrw_json_boolean(const mrw_json *value, bool *result)
{
    if (!mrw_json_is(value, MRW_JSON_BOOLEAN))
        return mrw_json_refuse(value, "true or false");
    *result = value->number != 0;
    return true;
}

static bool refuse_numbers(const mrw_json *value, uint32_t count, const mrw_json_range *range)
{
    char shape[32] = "a", low[32], high[32], bounds[80] = "", allowed[128];
    if (count != 1)
        snprintf(shape, sizeof shape, "an array of %u", count);
    if (range)
        snprintf(bounds, sizeof bounds, " from %s to %s",
                 mrw_print_number(low, sizeof low, 'g', 10, range->low),
                 mrw_print_number(high, sizeof high, 'g', 10, range->high));
    snprintf(allowed, sizeof allowed, "%s %snumber%s%s", shape,
             range && range->whole ? "whole " : "", count != 1 ? "s" : "", bounds);
    return mrw_json_refuse(value, allowed);
}

static bool read_number(const mrw_json *value, const mrw_json_range *range, float *result)
{
    double number = value->number;
    if (value->type != MRW_JSON_NUMBER || (range && (number < range->low || number > range->high ||
                                                     (range->whole && number != floor(number)))))
        return refuse_numbers(value, 1, range);
    if (fabs(number) > FLT_MAX)
        return mrw_json_refuse(value, "a number that a float can hold, below 3.4e38 in size");
    *result = (float)number;
    return true;
}

bool mrw_json_numbers(const mrw_json *value, uint32_t count, const mrw_json_range *range,
                      float *numbers)
{
    if (!value)
        return false;
    if (count == 1)
        return read_number(value, range, numbers);
    if (value->type != MRW_JSON_ARRAY || value->count != count)
        return refuse_numbers(value, count, range);
    bool sound = true;
    for (const mrw_json *item = value->first; item; item = item->next)
        sound &= read_number(item, range, &numbers[item->index]);
    return sound;
}

void mrw_json_check_version(const mrw_json *root)
{
    const mrw_json *version = mrw_json_required(root, "version");
    if (!mrw_json_is(version, MRW_JSON_NUMBER) || version->number != 1)
        mrw_json_refuse(version, "1");
}
