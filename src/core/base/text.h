/* Characters, names, paths and numbers, the same in any locale. A name is bytes, with ASCII case
 * ignored, as in the engines. */
#ifndef MRW_BASE_TEXT_H
#define MRW_BASE_TEXT_H

#include <marrow/text.h>

/* Characters */

#define MRW_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline unsigned mrw_fold_case(char letter)
{
    unsigned byte = (unsigned char)letter;
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

/* The length of the well-formed UTF-8 character that starts `text`, or 0. */
size_t mrw_decode_utf8(const char *text, uint32_t *code);

/* Writes 1 to 4 bytes, and returns their end. */
char *mrw_encode_utf8(char *text, uint32_t code);

/* C0 and C1, and what breaks a line or turns its direction. */
bool mrw_is_control(uint32_t code);

/* Names and paths */

bool mrw_starts_ignoring_case(const char *text, const char *prefix);
bool mrw_has_ending(const char *name, const char *ending); /* likewise in any case */

/* Positive if `a` comes later. */
int mrw_compare_names(const char *a, const char *b);

static inline bool mrw_is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

/* What follows the last slash or backslash. */
const char *mrw_file_name(const char *path);

/* The length of `path` without its extension. */
size_t mrw_stem_length(const char *path);

/* Hashes */

uint32_t mrw_hash_text(const char *text);

/* Both ignore case. The stock images are seeded by these, so their values must not change. */
uint32_t mrw_hash_ignoring_case(const char *text);
uint32_t mrw_hash_prefix(const char *text, size_t length);

/* A key stands for a name in any letter case, so that draws compare numbers. The first takes a
 * model's bytes, and the second what someone wrote, which may have \xNN in it. */
uint64_t mrw_name_key(const char *name);
uint64_t mrw_spelled_key(const char *spelled);

/* The keys that select one of a model's textures. The second differs for a name that itself holds
 * a \xNN: written as it is, it still means this texture, unless it spells another's name. */
typedef struct mrw_name_keys {
    uint64_t own, verbatim;
} mrw_name_keys;

static inline bool mrw_keys_match(mrw_name_keys keys, uint64_t key)
{
    return keys.own == key || keys.verbatim == key;
}

/* Numbers */

/* As printf's %.*f or %.*g, by `conversion`, but always with a point. Returns `text`. */
const char *mrw_print_number(char *text, size_t size, char conversion, int precision,
                             double number);

/* A number of up to 7 digits, for a message. */
typedef struct mrw_spelling {
    char text[32];
} mrw_spelling;

mrw_spelling mrw_spell_number(double number);

/* Suggestions for a misspelt name */

/* Finds, among the names that it is shown, the one that `wrong` most likely stands for. It
 * borrows them all. */
typedef struct mrw_guess {
    const char *wrong;
    const char *best; /* NULL while none is close */
    size_t distance;
    char names[400]; /* all of them, as far as they fit */
    char advice[480];
} mrw_guess;

void mrw_guess_consider(mrw_guess *guess, const char *name);

/* "; did you mean X?", or an empty string. */
const char *mrw_guess_advice(mrw_guess *guess);

/* The same, but where none is close it lists them all, after such words as "it has". */
const char *mrw_guess_or_list(mrw_guess *guess, const char *introduction);

#endif
