/* Copies JSON text while members are changed, dropped and added. What is kept keeps its bytes, and
 * what is new follows the layout around it. Printing a parsed tree could do neither. */
#ifndef MRW_IO_JSON_WRITER_H
#define MRW_IO_JSON_WRITER_H

#include "core/io/json.h"

#define MRW_JSON_ESCAPE_SIZE sizeof "\\u10ffff"

/* Spells the first character of a string, and returns the rest. A byte that is not UTF-8 is kept,
 * or else stands for the character of its number. */
const char *mrw_json_escape(char spelled[MRW_JSON_ESCAPE_SIZE], const char *text, bool keeps_bytes);

/* Bytes of a text that another owns. */
typedef struct mrw_json_slice {
    const char *start, *end;
} mrw_json_slice;

/* The text so far. Its maker owns it, and ends it with mrw_json_finish. */
typedef struct mrw_json_output {
    const mrw_allocator *allocator;
    char *text; /* terminated */
    uint32_t size, capacity;
    bool out_of_memory; /* after which nothing more is written */
    mrw_json_slice line_break, indent;
} mrw_json_output;

/* Takes the line break and the indent from `sample`, which must outlive the output. */
mrw_json_output mrw_json_start_output(const mrw_allocator *allocator, const char *sample);

/* The text, which the caller releases, or NULL if memory ran out. */
char *mrw_json_finish(const mrw_json_output *output, mrw_error *error);

void mrw_json_put(mrw_json_output *output, const char *text);
void mrw_json_put_slice(mrw_json_output *output, mrw_json_slice slice);
void mrw_json_put_string(mrw_json_output *output, const char *text);

/* With the fewest digits that read back as the same float, and a point in any locale. */
void mrw_json_put_number(mrw_json_output *output, float number);

/* An object on its way from a file without faults to the output. It borrows both. */
typedef struct mrw_json_object {
    mrw_json_output *output;
    const mrw_json *source;       /* NULL for a new object */
    const mrw_json *member;       /* the one that was reached */
    mrw_json_slice separator;     /* what came before it, unless it is the first */
    uint32_t margin, margin_size; /* in the output: the indent of the line where it opens */
    bool on_one_line, has_output;
} mrw_json_object;

/* `source` is NULL for a new object. */
mrw_json_object mrw_json_open(mrw_json_output *output, const mrw_json *source);

/* The value of the member that `parent` has reached, or a new object under `key`. */
mrw_json_object mrw_json_open_member(mrw_json_object *parent);
mrw_json_object mrw_json_open_new(mrw_json_object *parent, const char *key);

/* Reaches the next member, which is dropped unless it is kept, replaced or opened. */
bool mrw_json_advance(mrw_json_object *object);
void mrw_json_keep(mrw_json_object *object);

/* After either, the caller puts the value. Add only once the last member was passed. */
void mrw_json_replace(mrw_json_object *object);
void mrw_json_add(mrw_json_object *object, const char *key);

void mrw_json_close(mrw_json_object *object);

#endif
