/* Strict JSON, and reading it so that each fault names its line and its key path. */
#ifndef MRW_IO_JSON_H
#define MRW_IO_JSON_H

#include "core/base/base.h"
#include "core/base/text.h"

#include <marrow/material.h>

#include <cjson/cJSON.h>

/* Collects the faults of one file. Readers go on after a fault, so that one run shows them all. */

typedef struct mrw_faults {
    const char *file; /* NULL for a piece of text, whose first line is not named either */
    void (*report)(void *user, const mrw_fault *fault); /* may be NULL */
    void *user;

    uint32_t count; /* without warnings */
    mrw_fault_effect worst;
    mrw_error first; /* of the worst */
} mrw_faults;

void mrw_faults_add(mrw_faults *faults, mrw_fault_effect effect, uint32_t line,
                    const char *key_path, const mrw_error *cause);

/* One that is about no line, and costs the whole file. Returns false. */
bool mrw_faults_reject(mrw_faults *faults, const mrw_error *cause);

/* True if there were only warnings. */
bool mrw_faults_verdict(const mrw_faults *faults, mrw_error *error);

/* Holds text to the JSON standard, which cJSON alone does not, and says why it falls short. */

/* Strict JSON, and reading it so that each fault names its line and its key path. */

/* A value and the way to it. Its parent must outlive it. */
typedef struct mrw_json {
    const cJSON *node; /* NULL if it is absent; what follows then does nothing and is false */
    const struct mrw_json *parent;
    uint32_t index; /* among its parent's items */
    mrw_faults *faults;
} mrw_json;

/* NULL if the text cannot be made sense of. A tree may come with faults too. Free it with
 * cJSON_Delete. */
cJSON *mrw_json_parse(const void *data, size_t size, const mrw_allocator *allocator,
                      mrw_faults *faults);

uint32_t mrw_json_line(const mrw_json *value);

#define MRW_KEY_PATH_SIZE 256
void mrw_json_key_path(const mrw_json *value, char path[MRW_KEY_PATH_SIZE]);

/* These report a fault at the value, and return false. The last two cost the whole file. */
bool mrw_json_report(const mrw_json *value, mrw_fault_effect effect, const mrw_error *cause);
MRW_PRINTF(2) bool mrw_json_fail(const mrw_json *value, const char *format, ...);
bool mrw_json_refuse(const mrw_json *value, const char *allowed);

/* For `for (mrw_json item = mrw_json_first(&parent); item.node; mrw_json_next(&item))`. */
mrw_json mrw_json_first(const mrw_json *parent);
void mrw_json_next(mrw_json *item);

mrw_json mrw_json_optional(const mrw_json *object, const char *key);
mrw_json mrw_json_required(const mrw_json *object, const char *key);

/* Each of the rest refuses a value of another shape. */

/* Warns of keys that are not among `known`, which ends with NULL. */
bool mrw_json_record(const mrw_json *value, const char *const *known);

/* An object or an array, by cJSON's `type`. If it has more than `most` items that is reported, and
 * it is still true, so that the first `most` can be checked. */
bool mrw_json_collection(const mrw_json *value, int type, uint32_t most);

/* A string that is not empty, or NULL. */
const char *mrw_json_text(const mrw_json *value);
bool mrw_json_number(const mrw_json *value, float *number);
bool mrw_json_vec4(const mrw_json *value, float numbers[4]);

/* The key "version" of a file's root, which must be 1. */
void mrw_json_check_version(const mrw_json *root);

#endif
