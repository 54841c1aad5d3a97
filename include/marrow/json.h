/* Reads a JSON file that a person wrote, as Marrow reads its own. Each fault names the file, the
 * line, the key's path, what was found and what is allowed. Reading goes on after a fault, so that
 * one run shows them all.
 *
 * An absent value is NULL. Every call takes one, reports nothing, and gives NULL, false or -1.
 *
 * Threads: one at a time for each file. */
#ifndef MARROW_JSON_H
#define MARROW_JSON_H

#include <marrow/material.h>

MRW_BEGIN_DECLARATIONS

typedef enum mrw_json_type {
    MRW_JSON_NULL,
    MRW_JSON_BOOLEAN,
    MRW_JSON_NUMBER,
    MRW_JSON_STRING,
    MRW_JSON_ARRAY,
    MRW_JSON_OBJECT
} mrw_json_type;

/* A value. It belongs to its root, and may grow at the end. */
typedef struct mrw_json {
    mrw_json_type type;
    uint32_t line;    /* from 1; for a member of an object, that of its key */
    uint32_t index;   /* among its parent's items */
    uint32_t count;   /* of its own items */
    double number;    /* 1 for true, and 0 for all else that is not a number */
    const char *text; /* NULL unless it is a string */
    const char *key;  /* NULL unless it is a member of an object */
    const struct mrw_json *parent, *first, *next; /* each may be NULL */

    /* The rest is Marrow's own. */
    struct mrw_json_file *file;
    const char *key_start, *start, *end;
} mrw_json;

typedef struct mrw_json_desc {
    const char *name; /* for messages; may be NULL */
    const void *data;
    size_t size;       /* of `data` */
    size_t size_limit; /* 0 means 1 MiB. The values can take 50 times the size. */
    /* Called for each fault, also by the calls below. The fault lasts only for the call. */
    void (*report)(void *user, const mrw_fault *fault);
    void *user;
    mrw_allocator allocator;
    uint32_t report_limit; /* of warnings, and apart from them of other faults; 0 means none */
    /* Keys and choices match in any letter case, and null for an optional key means absent. A key
     * may be given twice until it is looked up. Strings may hold any bytes, numbers may look like
     * 01 or 1., any control character is a blank, and brackets nest 1,000 deep, not 32. */
    bool lenient;
} mrw_json_desc;

MRW_API mrw_json *mrw_json_create_sized(const mrw_json_desc *desc, size_t desc_size,
                                        mrw_error *error);

/* Returns the root. It fails with the first fault if the text is not JSON: MRW_ERROR_CORRUPT or
 * MRW_ERROR_LIMIT. */
static inline mrw_json *mrw_json_create(const mrw_json_desc *desc, mrw_error *error)
{
    return mrw_json_create_sized(desc, sizeof *desc, error);
}

/* NULL is ignored. */
MRW_API void mrw_json_destroy(mrw_json *root);

/* True if the value's file has had only warnings so far. Otherwise `error` is the first fault. */
MRW_API bool mrw_json_verify(const mrw_json *value, mrw_error *error);

/* Reports a fault at the value, in the words of a printf format, and returns false. */
MRW_API bool mrw_json_fail(const mrw_json *value, const char *format, ...) MRW_PRINTF(2);

static inline bool mrw_json_is(const mrw_json *value, mrw_json_type type)
{
    return value && value->type == type;
}

/* A member of an object. The second reports one that is missing. */
MRW_API const mrw_json *mrw_json_optional(const mrw_json *object, const char *key);
MRW_API const mrw_json *mrw_json_required(const mrw_json *object, const char *key);

/* Each of the next six reports a value of another shape. */

/* An object. It warns of keys that are not among `known`, which ends with NULL. */
MRW_API bool mrw_json_record(const mrw_json *value, const char *const *known);

/* An object or an array, by `type`. If it has more than `most` items that is reported, and it is
 * still true, so that the first `most` can be checked. */
MRW_API bool mrw_json_collection(const mrw_json *value, mrw_json_type type, uint32_t most);

/* A string that is not empty. */
MRW_API const char *mrw_json_text(const mrw_json *value);

/* The index of a string among `names`, which ends with NULL. */
MRW_API int32_t mrw_json_choice(const mrw_json *value, const char *const *names);

MRW_API bool mrw_json_boolean(const mrw_json *value, bool *result);

typedef struct mrw_json_range {
    double low, high; /* both are allowed */
    bool whole;
} mrw_json_range;

/* A number if `count` is 1, and otherwise an array of that many. With a NULL range, they may be
 * any that a float can hold. */
MRW_API bool mrw_json_numbers(const mrw_json *value, uint32_t count, const mrw_json_range *range,
                              float *numbers);

/* The value as JSON on one line, such as mrw_material_parse takes. It belongs to the root. */
MRW_API const char *mrw_json_print(const mrw_json *value, mrw_error *error);

MRW_END_DECLARATIONS

#endif
