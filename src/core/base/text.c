#include "core/base/base.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Characters */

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

char *mrw_encode_utf8(char *text, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *text++ = (char)(leads[extra] | code >> 6 * extra);
    while (extra-- > 0)
        *text++ = (char)(0x80 | (code >> 6 * extra & 0x3F));
    return text;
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

/* Names and paths */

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

bool mrw_has_ending(const char *name, const char *ending)
{
    size_t length = strlen(name), ending_length = strlen(ending);
    return length >= ending_length &&
           mrw_equal_ignoring_case(name + length - ending_length, ending);
}

int mrw_compare_names(const char *a, const char *b)
{
    while (*a && mrw_fold_case(*a) == mrw_fold_case(*b)) {
        a++;
        b++;
    }
    return (int)mrw_fold_case(*a) - (int)mrw_fold_case(*b);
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

/* Hashes */

#define FNV_BASIS 2166136261u
#define FNV_PRIME 16777619u

/* FNV-1a. With the 32-bit basis and prime, the low half is the 32-bit hash. */
static uint64_t fnv1a(uint64_t hash, uint64_t prime, const char *text, size_t length, bool folds)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (folds ? mrw_fold_case(text[i]) : (unsigned char)text[i])) * prime;
    return hash;
}

uint32_t mrw_hash_text(const char *text)
{
    return (uint32_t)fnv1a(FNV_BASIS, FNV_PRIME, text, strlen(text), false);
}

uint32_t mrw_hash_prefix(const char *text, size_t length)
{
    return (uint32_t)fnv1a(FNV_BASIS, FNV_PRIME, text, length, true);
}

uint32_t mrw_hash_ignoring_case(const char *text)
{
    return mrw_hash_prefix(text, strlen(text));
}

/* At 64 bits, names do not collide. After a byte that is not UTF-8, a letter may be the second half
 * of a character, and so keeps its case. */
uint64_t mrw_name_key(const char *name)
{
    uint64_t hash = 0xCBF29CE484222325u;
    for (bool folds = true; *name;) {
        size_t length = mrw_decode_utf8(name, &(uint32_t){0});
        hash = fnv1a(hash, 0x100000001B3u, name, MRW_MAX(length, 1), folds);
        name += MRW_MAX(length, 1);
        folds = length > 0;
    }
    return hash;
}

uint64_t mrw_spelled_key(const char *spelled)
{
    if (!strchr(spelled, '\\') || strlen(spelled) >= MRW_SPELLED_NAME_SIZE)
        return mrw_name_key(spelled);
    char name[MRW_SPELLED_NAME_SIZE] = "", *end = name;
    while (*spelled) {
        bool is_escape =
            strncmp(spelled, "\\x", 2) == 0 && strspn(spelled + 2, "0123456789ABCDEFabcdef") >= 2;
        *end++ =
            (char)(is_escape ? strtol((char[]){spelled[2], spelled[3], '\0'}, NULL, 16) : *spelled);
        spelled += is_escape ? 4 : 1;
    }
    return mrw_name_key(name);
}

/* Numbers. The C library follows the host's locale, which a library may not change. */

const char *mrw_print_number(char *text, size_t size, char conversion, int precision, double number)
{
    static const char portable[] = "0123456789e+-";
    assert(conversion == 'f' || conversion == 'g');
    if (!isfinite(number)) {
        snprintf(text, size, "%s", isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
        return text;
    }
    snprintf(text, size, conversion == 'f' ? "%.*f" : "%.*g", precision, number);
    /* Whatever else is there is the locale's decimal point, which can take several bytes. */
    char *point = text + strspn(text, portable), *rest = point + strcspn(point, portable);
    if (*point) {
        *point = '.';
        memmove(point + 1, rest, strlen(rest) + 1);
    }
    return text;
}

mrw_spelling mrw_spell_number(double number)
{
    mrw_spelling spelling;
    mrw_print_number(spelling.text, sizeof spelling.text, 'g', 7, number);
    return spelling;
}

#define MOST_DIGITS 64

/* `digits` times a power of ten. They have room for an exponent after them. */
static double scale_digits(char *digits, size_t count, double exponent)
{
    /* Both operands are then exact, so one operation rounds as strtod does. */
    if (FLT_EVAL_METHOD == 0 && count <= DBL_DIG && fabs(exponent) <= 22) {
        double whole = 0, power = 1;
        for (size_t i = 0; i < count; i++)
            whole = whole * 10 + (digits[i] - '0');
        for (int i = abs((int)exponent); i > 0; i--)
            power *= 10;
        return exponent < 0 ? whole / power : whole * power;
    }
    /* Without a decimal point, the text means the same in every locale. */
    snprintf(digits + count, sizeof "e-9999", "e%d", (int)MRW_MAX(MRW_MIN(exponent, 9999), -9999));
    return strtod(digits, NULL);
}

static bool is_digit_at(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static int take_sign(const char **at, const char *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-' ? -1 : 1;
}

bool mrw_parse_number(const char *at, const char *end, double *number)
{
    char digits[MOST_DIGITS + sizeof "e-9999"];
    size_t count = 0;
    double exponent = 0, written = 0;
    bool has_digits = false, in_fraction = false;
    int sign = take_sign(&at, end), exponent_sign = 1;
    for (; is_digit_at(at, end) || (at < end && *at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        has_digits = true;
        exponent += (count == MOST_DIGITS) - in_fraction;
        if (count < MOST_DIGITS && (count > 0 || *at != '0'))
            digits[count++] = *at;
    }
    if (at < end && mrw_fold_case(*at) == 'e') {
        at++;
        exponent_sign = take_sign(&at, end);
        has_digits &= is_digit_at(at, end);
        for (; is_digit_at(at, end); at++)
            written = MRW_MIN(written * 10 + (*at - '0'), 1e15);
    }
    if (!has_digits || at != end)
        return false;
    *number = sign * scale_digits(digits, count, exponent + exponent_sign * written);
    return true;
}

/* Suggestions for a misspelt name */

#define LONGEST_GUESS 64

/* Letters added, dropped or changed, with case free. Both are at most LONGEST_GUESS long. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_GUESS + 1], length = strlen(b);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            bool same = mrw_fold_case(b[j]) == mrw_fold_case(*a);
            size_t changed = diagonal + !same;
            diagonal = row[j + 1];
            row[j + 1] = MRW_MIN(changed, MRW_MIN(row[j], diagonal) + 1);
        }
    }
    return row[length];
}

static void list_name(mrw_guess *guess, const char *name)
{
    static const char more[] = ", ...";
    size_t used = strlen(guess->names), room = sizeof guess->names - used;
    if (strstr(guess->names, more))
        return;
    if (room > strlen(name) + 2 + sizeof more)
        snprintf(guess->names + used, room, "%s%s", used ? ", " : "", name);
    else
        snprintf(guess->names + used, room, "%s", more);
}

/* As when a path is written without its first folders. */
static bool is_tail_of(const char *tail, const char *path)
{
    for (; (path = strchr(path, '/')); path++) {
        if (mrw_equal_ignoring_case(path + 1, tail))
            return true;
    }
    return false;
}

void mrw_guess_consider(mrw_guess *guess, const char *name)
{
    list_name(guess, name);
    size_t length = MRW_MAX(strlen(guess->wrong), strlen(name));
    if (length > LONGEST_GUESS)
        return;
    size_t distance = is_tail_of(guess->wrong, name) ? 1 : edit_distance(guess->wrong, name);
    if (distance <= MRW_MIN(length / 2, 4) && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}

const char *mrw_guess_advice(mrw_guess *guess)
{
    if (!guess->best)
        return "";
    snprintf(guess->advice, sizeof guess->advice, "; did you mean %s?", guess->best);
    return guess->advice;
}

const char *mrw_guess_or_list(mrw_guess *guess, const char *introduction)
{
    if (guess->best || !*guess->names)
        return mrw_guess_advice(guess);
    snprintf(guess->advice, sizeof guess->advice, "; %.60s %s", introduction, guess->names);
    return guess->advice;
}
