/* Copies JSON text while members are changed, dropped and added. What is kept keeps its bytes, and
 * what is new follows the layout around it. Printing a parsed tree could do neither. */
#ifndef MRW_IO_JSON_WRITER_H
#define MRW_IO_JSON_WRITER_H

#include <marrow/base.h>

#include <cjson/cJSON.h>

typedef struct mrw_json_slice {
    const char *start, *end;
} mrw_json_slice;

typedef struct mrw_json_output {
    const mrw_allocator *allocator;
    char *text; /* terminated; the caller releases it */
    uint32_t size, capacity;
    bool out_of_memory; /* after which nothing more is written */
    mrw_json_slice line_break, indent;
} mrw_json_output;

/* Takes the line break and the indent from `sample`, which must outlive the output. */
mrw_json_output mrw_json_start_output(const mrw_allocator *allocator, const char *sample);

void mrw_json_put(mrw_json_output *output, const char *text);
void mrw_json_put_slice(mrw_json_output *output, mrw_json_slice slice);
void mrw_json_put_string(mrw_json_output *output, const char *text);

/* With the fewest digits that read back as the same float, and a point in any locale. */
void mrw_json_put_number(mrw_json_output *output, float number);

/* An object on its way from sound JSON to the output. */
typedef struct mrw_json_object {
    mrw_json_output *output;
    const cJSON *member, *following; /* the member that was reached, and the one after it */
    const char *key;                 /* where the former starts */
    mrw_json_slice value;
    mrw_json_slice opening, separator; /* what comes before the first member, and before a later */
    uint32_t margin, margin_size;      /* in the output: the indent of the line where it opens */
    bool on_one_line, has_output;
} mrw_json_object;

/* `text` is at its brace, and `node` is the same object parsed. */
mrw_json_object mrw_json_open(mrw_json_output *output, const char *text, const cJSON *node);

/* The value of the member that `parent` has reached, or a new object under `key`. */
mrw_json_object mrw_json_open_member(mrw_json_object *parent);
mrw_json_object mrw_json_open_new(mrw_json_object *parent, const char *key);

/* Reaches the next member, which is dropped unless it is kept, replaced or opened. */
bool mrw_json_advance(mrw_json_object *object);
void mrw_json_keep(mrw_json_object *object);

/* After either, the caller puts the value. Add only once the last member was passed. */
void mrw_json_replace(mrw_json_object *object);
void mrw_json_add(mrw_json_object *object, const char *key);

/* Returns what follows the object in its text. */
const char *mrw_json_close(mrw_json_object *object);

#endif
