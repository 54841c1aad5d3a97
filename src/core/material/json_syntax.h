/* Holds text to the JSON standard, which cJSON alone does not, and says why it falls short. */
#ifndef MRW_MATERIAL_JSON_SYNTAX_H
#define MRW_MATERIAL_JSON_SYNTAX_H

#include "core/material/faults.h"

/* `text` is terminated, and holds no other NUL. Faults whose meaning is plain, such as comments,
 * are reported and then mended in place, so that the rest of the file can be checked too.
 *
 * Returns whether the text is now JSON. `lines`, which has room for strlen(text) / 2 + 1, then has
 * the line of each value in the order that they start; for a member, that of its key. */
bool mrw_json_check_syntax(char *text, uint32_t *lines, mrw_faults *faults);

#endif
