#include "core/io/json_writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* Text and single values */

static mrw_json_slice whole(const char *text)
{
    return (mrw_json_slice){text, text + strlen(text)};
}

static mrw_json_slice run_of(const char *text, const char *letters)
{
    return (mrw_json_slice){text, text + strspn(text, letters)};
}

mrw_json_output mrw_json_start_output(const mrw_allocator *allocator, const char *sample)
{
    mrw_json_output output = {
        .allocator = allocator, .line_break = whole("\n"), .indent = whole("  ")};
    const char *found = strpbrk(sample + strcspn(sample, "{"), "\r\n");
    if (found) {
        output.line_break = (mrw_json_slice){found, found + (strncmp(found, "\r\n", 2) ? 1 : 2)};
        output.indent = run_of(run_of(found, "\r\n").end, " \t");
    }
    return output;
}

char *mrw_json_finish(const mrw_json_output *output, mrw_error *error)
{
    if (!output->out_of_memory)
        return output->text;
    mrw_release(output->allocator, output->text);
    mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory");
    return NULL;
}

void mrw_json_put_slice(mrw_json_output *output, mrw_json_slice slice)
{
    uint32_t size = (uint32_t)(slice.end - slice.start);
    output->out_of_memory =
        output->out_of_memory || !MRW_RESERVE(output->allocator, output->text, output->capacity,
                                              output->size + size + 1, NULL);
    if (output->out_of_memory)
        return;
    memcpy(output->text + output->size, slice.start, size);
    output->size += size;
    output->text[output->size] = '\0';
}

void mrw_json_put(mrw_json_output *output, const char *text)
{
    mrw_json_put_slice(output, whole(text));
}

const char *mrw_json_escape(char spelled[MRW_JSON_ESCAPE_SIZE], const char *text, bool keeps_bytes)
{
    uint32_t code;
    size_t length = mrw_decode_utf8(text, &code);
    if (length > 0 ? mrw_is_control(code) : !keeps_bytes)
        snprintf(spelled, MRW_JSON_ESCAPE_SIZE, "\\u%04x", length ? code : (unsigned char)*text);
    else
        snprintf(spelled, MRW_JSON_ESCAPE_SIZE, "%s%.*s", strchr("\"\\", *text) ? "\\" : "",
                 (int)MRW_MAX(length, 1), text);
    return text + MRW_MAX(length, 1);
}

void mrw_json_put_string(mrw_json_output *output, const char *text)
{
    mrw_json_put(output, "\"");
    for (char spelled[MRW_JSON_ESCAPE_SIZE]; *text; mrw_json_put(output, spelled))
        text = mrw_json_escape(spelled, text, true);
    mrw_json_put(output, "\"");
}

void mrw_json_put_number(mrw_json_output *output, float number)
{
    char text[48];
    for (int digits = FLT_DIG; digits <= 17; digits++) {
        double read_back;
        mrw_print_number(text, sizeof text, 'g', digits, number);
        if (mrw_parse_number(text, text + strlen(text), &read_back) && fabs(read_back) <= FLT_MAX &&
            (float)read_back == number)
            break;
    }
    mrw_json_put(output, text);
}

/* A collection gives only its opening bracket. */
static void put_token(mrw_json_output *output, const mrw_json *value)
{
    char number[32];
    if (value->type == MRW_JSON_STRING)
        mrw_json_put_string(output, value->text);
    else if (value->type == MRW_JSON_NUMBER && isfinite(value->number))
        mrw_json_put(output, mrw_print_number(number, sizeof number, 'g', 17, value->number));
    else if (value->type == MRW_JSON_ARRAY || value->type == MRW_JSON_OBJECT)
        mrw_json_put(output, value->type == MRW_JSON_ARRAY ? "[" : "{");
    else
        mrw_json_put_slice(output, (mrw_json_slice){value->start, value->end});
}

/* Closes each collection that ends with `value`. Returns the next value within `root`, or NULL. */
static const mrw_json *put_closers(mrw_json_output *output, const mrw_json *value,
                                   const mrw_json *root)
{
    for (;; value = value->parent) {
        if (value->type == MRW_JSON_ARRAY || value->type == MRW_JSON_OBJECT)
            mrw_json_put(output, value->type == MRW_JSON_ARRAY ? "]" : "}");
        if (value == root || value->next)
            return value == root ? NULL : value->next;
    }
}

const char *mrw_json_print(const mrw_json *value, mrw_error *error)
{
    if (!value)
        return NULL;
    mrw_arena *arena = value->file->arena;
    mrw_json_output output = {.allocator = arena->allocator};
    for (const mrw_json *at = value; at;
         at = at->first ? at->first : put_closers(&output, at, value)) {
        if (at != value && at->index > 0)
            mrw_json_put(&output, ",");
        if (at != value && at->key) {
            mrw_json_put_string(&output, at->key);
            mrw_json_put(&output, ":");
        }
        put_token(&output, at);
    }
    char *text = mrw_json_finish(&output, error);
    const char *kept = text ? mrw_arena_copy_text(arena, text, output.size, error) : NULL;
    mrw_release(arena->allocator, text);
    return kept;
}

/* Objects that keep their layout */

static const mrw_json *first_member(const mrw_json_object *object)
{
    return object->source ? object->source->first : NULL;
}

static void note_margin(mrw_json_object *object)
{
    const mrw_json_output *output = object->output;
    if (output->out_of_memory)
        return;
    uint32_t start = output->size;
    while (start > 0 && !strchr("\r\n", output->text[start - 1]))
        start--;
    object->margin = start;
    object->margin_size = (uint32_t)strspn(output->text + start, " \t");
}

mrw_json_object mrw_json_open(mrw_json_output *output, const mrw_json *source)
{
    assert(!source || source->type == MRW_JSON_OBJECT);
    mrw_json_put(output, "{");
    mrw_json_object object = {.output = output, .source = source};
    if (source && source->first)
        object.on_one_line = run_of(source->start + 1, " \t").end == source->first->key_start;
    else
        note_margin(&object);
    return object;
}

/* An empty object has no layout of its own to follow. */
static mrw_json_object open_within(const mrw_json_object *parent, const mrw_json *source)
{
    mrw_json_object object = mrw_json_open(parent->output, source);
    if (!first_member(&object))
        object.on_one_line = parent->on_one_line;
    return object;
}

mrw_json_object mrw_json_open_member(mrw_json_object *parent)
{
    mrw_json_replace(parent);
    return open_within(parent, parent->member);
}

mrw_json_object mrw_json_open_new(mrw_json_object *parent, const char *key)
{
    mrw_json_add(parent, key);
    return open_within(parent, NULL);
}

static const mrw_json *next_member(const mrw_json_object *object)
{
    return object->member ? object->member->next : first_member(object);
}

bool mrw_json_advance(mrw_json_object *object)
{
    const mrw_json *next = next_member(object);
    if (!next)
        return false;
    if (object->member)
        object->separator = (mrw_json_slice){object->member->end, next->key_start};
    object->member = next;
    return true;
}

static void put_new_line(const mrw_json_object *object)
{
    mrw_json_output *output = object->output;
    mrw_json_put_slice(output, output->line_break);
    for (uint32_t i = 0; i < object->margin_size; i++)
        mrw_json_put(output, output->text[object->margin + i] == '\t' ? "\t" : " ");
}

static void put_gap(mrw_json_object *object)
{
    mrw_json_output *output = object->output;
    bool is_first = !object->has_output;
    object->has_output = true;
    if (!is_first && object->separator.start) {
        mrw_json_put_slice(output, object->separator);
        return;
    }
    if (!is_first)
        mrw_json_put(output, object->on_one_line ? ", " : ",");
    if (object->member && (is_first || !object->on_one_line)) {
        const mrw_json *source = object->source;
        mrw_json_put_slice(output, (mrw_json_slice){source->start + 1, source->first->key_start});
    } else if (!object->on_one_line) {
        put_new_line(object);
        mrw_json_put_slice(output, output->indent);
    }
}

void mrw_json_replace(mrw_json_object *object)
{
    put_gap(object);
    mrw_json_put_slice(object->output,
                       (mrw_json_slice){object->member->key_start, object->member->start});
}

void mrw_json_keep(mrw_json_object *object)
{
    mrw_json_replace(object);
    mrw_json_put_slice(object->output,
                       (mrw_json_slice){object->member->start, object->member->end});
}

void mrw_json_add(mrw_json_object *object, const char *key)
{
    assert(!next_member(object));
    put_gap(object);
    mrw_json_put_string(object->output, key);
    mrw_json_put(object->output, ": ");
}

void mrw_json_close(mrw_json_object *object)
{
    assert(!next_member(object));
    const mrw_json *source = object->source, *last = object->member;
    if (source && (last != NULL) == object->has_output)
        mrw_json_put_slice(object->output,
                           (mrw_json_slice){last ? last->end : source->start + 1, source->end - 1});
    else if (!last && object->has_output && !object->on_one_line)
        put_new_line(object);
    mrw_json_put(object->output, "}");
}
