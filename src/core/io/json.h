/* What the library needs of its JSON reader beyond marrow/json.h. */
#ifndef MRW_IO_JSON_H
#define MRW_IO_JSON_H

#include "core/base/base.h"

#include <marrow/json.h>

#define MRW_LIMIT_JSON_BYTES (1 << 20)

/* A file that is being read, and its faults. Its reader owns it, and keeps it in place for as long
 * as it uses the values. */
typedef struct mrw_json_file {
    mrw_json_desc desc; /* without a name, line 1 is not named either; the allocator is unused */
    mrw_arena *arena;   /* holds the text and the values */
    const char *text;   /* a terminated copy, into which the values point */

    uint32_t fault_count, warning_count; /* a warning is not counted as a fault */
    mrw_fault_effect worst;
    mrw_error first; /* of the worst */
} mrw_json_file;

/* NULL if the text cannot be made sense of. A root may come with faults too: those whose meaning is
 * plain, such as a comment, are passed over so that the rest can be checked. */
const mrw_json *mrw_json_parse(mrw_json_file *file, const void *data, size_t size);

/* A fault that is about no line, and costs the whole file. Returns false. */
bool mrw_json_reject(mrw_json_file *file, const mrw_error *cause);

/* True if there were only warnings. */
bool mrw_json_verdict(const mrw_json_file *file, mrw_error *error);

/* Both report a fault at the value, and return false. The second costs the whole file. */
bool mrw_json_report(const mrw_json *value, mrw_fault_effect effect, const mrw_error *cause);
bool mrw_json_refuse(const mrw_json *value, const char *allowed);

/* The key "version" of a file's root, which must be 1. */
void mrw_json_check_version(const mrw_json *root);

#endif
