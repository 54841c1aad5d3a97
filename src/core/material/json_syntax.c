#include "core/material/json_syntax.h"

#include "core/base/text.h"
#include "core/material/limits.h"

#include <stdlib.h>
#include <string.h>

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

bool mrw_json_check_syntax(char *text, uint32_t *lines, mrw_faults *faults)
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
