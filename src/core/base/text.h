/* Names and paths as the engines treat them: bytes, with ASCII case ignored in any locale. */
#ifndef MRW_BASE_TEXT_H
#define MRW_BASE_TEXT_H

#include <marrow/text.h>

static inline unsigned mrw_fold_case(char letter)
{
    unsigned byte = (unsigned char)letter;
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool mrw_equal_ignoring_case(const char *a, const char *b);
bool mrw_starts_ignoring_case(const char *text, const char *prefix);
uint32_t mrw_hash_ignoring_case(const char *text);

/* The length of the well-formed UTF-8 character that starts `text`, or 0. */
size_t mrw_decode_utf8(const char *text, uint32_t *code);

/* C0 and C1, and what breaks a line or turns its direction. */
bool mrw_is_control(uint32_t code);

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

static inline bool mrw_is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

/* What follows the last slash or backslash. */
const char *mrw_file_name(const char *path);

/* The length of `path` without its extension. */
size_t mrw_stem_length(const char *path);

/* Whether a path is absolute, names a drive or has a ".." step. */
bool mrw_path_leaves_root(const char *path);

/* Positive if `a` comes later. */
int mrw_compare_names(const char *a, const char *b);

#endif
