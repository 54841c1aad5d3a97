/* Names and paths as the engines treat them: bytes, with ASCII case ignored in any locale. */
#ifndef MRW_BASE_TEXT_H
#define MRW_BASE_TEXT_H

#include <marrow/base.h>

static inline unsigned mrw_fold_case(char letter)
{
    unsigned byte = (unsigned char)letter;
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool mrw_equal_ignoring_case(const char *a, const char *b);
bool mrw_starts_ignoring_case(const char *text, const char *prefix);
uint32_t mrw_hash_ignoring_case(const char *text);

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

#endif
