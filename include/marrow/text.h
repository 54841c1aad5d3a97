/* Strangers' text: a name in a model is any bytes, in whatever encoding its author's machine had.
 *
 * Threads: any. */
#ifndef MARROW_TEXT_H
#define MARROW_TEXT_H

#include <marrow/base.h>

MRW_BEGIN_DECLARATIONS

/* Room for the spelling of any name in a model. */
#define MRW_SPELLED_NAME_SIZE 260

/* Both write at most `size` bytes, which must be 1 or more, and return the destination. */

/* Spells a name in printable ASCII. A backslash and each other byte becomes \xNN, and an empty name
 * is \x00. Whatever takes the name of a texture or a sequence takes this spelling. */
MRW_API const char *mrw_spell_name(char *spelled, size_t size, const char *name);

/* Makes text safe for one line of a terminal or a console, as Marrow's own messages are. A control
 * character becomes '?', and a byte that is not UTF-8 becomes \xNN. */
MRW_API const char *mrw_make_printable(char *printable, size_t size, const char *text);

/* Ignores the case of ASCII letters only, in any locale, as the engines do. */
MRW_API bool mrw_equal_ignoring_case(const char *a, const char *b);

/* Whether a path is absolute, names a drive or has a ".." step, with either slash. */
MRW_API bool mrw_path_leaves_root(const char *path);

/* Reads a decimal number, such as -1, .5 or 2.E+3, with a point in any locale. It must be all that
 * lies from `at` to `end`. One that is too large gives an infinity. */
MRW_API bool mrw_parse_number(const char *at, const char *end, double *number);

MRW_END_DECLARATIONS

#endif
