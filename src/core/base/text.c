#include "core/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool mrw_starts_ignoring_case(const char *text, const char *prefix)
{
    while (*prefix && mrw_fold_case(*text) == mrw_fold_case(*prefix)) {
        text++;
        prefix++;
    }
    return *prefix == '\0';
}

bool mrw_equal_ignoring_case(const char *a, const char *b)
{
    return mrw_starts_ignoring_case(a, b) && a[strlen(b)] == '\0';
}

/* FNV-1a. */
uint32_t mrw_hash_ignoring_case(const char *text)
{
    uint32_t hash = 2166136261u;
    for (; *text; text++)
        hash = (hash ^ mrw_fold_case(*text)) * 16777619u;
    return hash;
}

size_t mrw_decode_utf8(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)*text;
    *code = first;
    if (first < 0xC0)
        return first < 0x80;
    size_t length = 2 + (size_t)(first >= 0xE0) + (size_t)(first >= 0xF0);
    *code = first & (0xFFu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | ((unsigned char)text[i] & 0x3Fu);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= smallest[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

bool mrw_is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Text is cut between characters, since half of one could be a control byte. */
static bool append(char *text, size_t size, size_t *used, const char *bytes, size_t count)
{
    if (count >= size - *used)
        return false;
    memcpy(text + *used, bytes, count);
    *used += count;
    text[*used] = '\0';
    return true;
}

static bool append_escaped(char *text, size_t size, size_t *used, char byte)
{
    char escape[sizeof "\\xNN"];
    snprintf(escape, sizeof escape, "\\x%02X", (unsigned char)byte);
    return append(text, size, used, escape, strlen(escape));
}

const char *mrw_spell_name(char *spelled, size_t size, const char *name)
{
    size_t used = 0;
    *spelled = '\0';
    if (!*name)
        append_escaped(spelled, size, &used, '\0');
    for (bool fits = true; fits && *name; name++) {
        bool is_plain = *name >= ' ' && *name <= '~' && *name != '\\';
        fits = is_plain ? append(spelled, size, &used, name, 1)
                        : append_escaped(spelled, size, &used, *name);
    }
    return spelled;
}

const char *mrw_make_printable(char *printable, size_t size, const char *text)
{
    size_t used = 0;
    *printable = '\0';
    for (bool fits = true; fits && *text;) {
        uint32_t code;
        size_t length = mrw_decode_utf8(text, &code);
        if (length == 0)
            fits = append_escaped(printable, size, &used, *text++);
        else if (mrw_is_control(code))
            fits = append(printable, size, &used, "?", 1);
        else
            fits = append(printable, size, &used, text, length);
        text += length;
    }
    return printable;
}

/* FNV-1a, at a width where names do not collide. After a byte that is not UTF-8, a letter may be
 * the second half of a character, and so keeps its case. */
uint64_t mrw_name_key(const char *name)
{
    uint64_t hash = 0xCBF29CE484222325u;
    for (bool folds = true; *name;) {
        uint32_t code;
        size_t length = mrw_decode_utf8(name, &code);
        for (const char *end = name + (length ? length : 1); name < end; name++)
            hash = (hash ^ (folds ? mrw_fold_case(*name) : (unsigned char)*name)) * 0x100000001B3u;
        folds = length > 0;
    }
    return hash;
}

uint64_t mrw_spelled_key(const char *spelled)
{
    char name[MRW_SPELLED_NAME_SIZE];
    if (!strchr(spelled, '\\') || strlen(spelled) >= sizeof name)
        return mrw_name_key(spelled);
    char *end = name;
    while (*spelled) {
        bool is_escape =
            strncmp(spelled, "\\x", 2) == 0 && strspn(spelled + 2, "0123456789ABCDEFabcdef") >= 2;
        *end++ =
            (char)(is_escape ? strtol((char[]){spelled[2], spelled[3], '\0'}, NULL, 16) : *spelled);
        spelled += is_escape ? 4 : 1;
    }
    *end = '\0';
    return mrw_name_key(name);
}

const char *mrw_file_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !mrw_is_separator(name[-1]))
        name--;
    return name;
}

size_t mrw_stem_length(const char *path)
{
    const char *dot = strrchr(mrw_file_name(path), '.');
    return dot ? (size_t)(dot - path) : strlen(path);
}

bool mrw_path_leaves_root(const char *path)
{
    if (mrw_is_separator(path[0]) || strchr(path, ':'))
        return true;
    for (const char *dots = strstr(path, ".."); dots; dots = strstr(dots + 1, "..")) {
        if ((dots == path || mrw_is_separator(dots[-1])) && (!dots[2] || mrw_is_separator(dots[2])))
            return true;
    }
    return false;
}

int mrw_compare_names(const char *a, const char *b)
{
    while (*a && mrw_fold_case(*a) == mrw_fold_case(*b)) {
        a++;
        b++;
    }
    return (int)mrw_fold_case(*a) - (int)mrw_fold_case(*b);
}
