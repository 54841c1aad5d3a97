#include "core/io/json_writer.h"

#include "core/base/memory.h"
#include "core/base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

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

void mrw_json_put_slice(mrw_json_output *output, mrw_json_slice slice)
{
    uint32_t size = (uint32_t)(slice.end - slice.start);
    char *text = output->out_of_memory
                     ? NULL
                     : mrw_reserve(output->allocator, output->text, &output->capacity,
                                   output->size + size + 1, 1, NULL);
    output->out_of_memory = !text;
    if (!text)
        return;
    output->text = text;
    memcpy(text + output->size, slice.start, size);
    output->size += size;
    text[output->size] = '\0';
}

void mrw_json_put(mrw_json_output *output, const char *text)
{
    mrw_json_put_slice(output, whole(text));
}

void mrw_json_put_string(mrw_json_output *output, const char *text)
{
    mrw_json_put(output, "\"");
    for (size_t length; *text; text += length) {
        uint32_t code;
        char spelled[sizeof "\\u10ffff"] = "";
        length = mrw_decode_utf8(text, &code);
        if (length > 0 && mrw_is_control(code))
            snprintf(spelled, sizeof spelled, "\\u%04x", code);
        else if (*text == '"' || *text == '\\')
            snprintf(spelled, sizeof spelled, "\\%c", *text);
        else
            memcpy(spelled, text, length += length == 0);
        mrw_json_put(output, spelled);
    }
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

static const char *skip_string(const char *at)
{
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static const char *skip_value(const char *at)
{
    if (!strchr("\"{[", *at))
        return at + strcspn(at, SPACE ",}");
    int depth = 0;
    do {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth > 0);
    return at;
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

mrw_json_object mrw_json_open(mrw_json_output *output, const char *text, const cJSON *node)
{
    mrw_json_put(output, "{");
    mrw_json_object object = {
        .output = output,
        .following = node ? node->child : NULL,
        .value = {text + 1, text + 1},
        .opening = run_of(text + 1, SPACE),
    };
    object.on_one_line = object.following && run_of(text + 1, " \t").end == object.opening.end;
    if (!object.following)
        note_margin(&object);
    return object;
}

/* An empty object has no layout of its own to follow. */
static mrw_json_object open_within(const mrw_json_object *parent, const char *text,
                                   const cJSON *node)
{
    mrw_json_object object = mrw_json_open(parent->output, text, node);
    if (!object.following)
        object.on_one_line = parent->on_one_line;
    return object;
}

mrw_json_object mrw_json_open_member(mrw_json_object *parent)
{
    mrw_json_replace(parent);
    return open_within(parent, parent->value.start, parent->member);
}

mrw_json_object mrw_json_open_new(mrw_json_object *parent, const char *key)
{
    mrw_json_add(parent, key);
    return open_within(parent, "{}", NULL);
}

bool mrw_json_advance(mrw_json_object *object)
{
    if (!object->following)
        return false;
    mrw_json_slice gap = run_of(object->value.end, SPACE ",");
    if (object->member)
        object->separator = gap;
    object->member = object->following;
    object->following = object->member->next;
    object->key = gap.end;
    object->value.start = run_of(skip_string(object->key), SPACE ":").end;
    object->value.end = skip_value(object->value.start);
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
        mrw_json_put_slice(output, object->opening);
    } else if (!object->on_one_line) {
        put_new_line(object);
        mrw_json_put_slice(output, output->indent);
    }
}

void mrw_json_replace(mrw_json_object *object)
{
    put_gap(object);
    mrw_json_put_slice(object->output, (mrw_json_slice){object->key, object->value.start});
}

void mrw_json_keep(mrw_json_object *object)
{
    mrw_json_replace(object);
    mrw_json_put_slice(object->output, object->value);
}

void mrw_json_add(mrw_json_object *object, const char *key)
{
    put_gap(object);
    mrw_json_put_string(object->output, key);
    mrw_json_put(object->output, ": ");
}

const char *mrw_json_close(mrw_json_object *object)
{
    mrw_json_slice closing = run_of(object->value.end, SPACE);
    bool had_members = object->member != NULL;
    if (had_members == object->has_output)
        mrw_json_put_slice(object->output, closing);
    else if (!had_members && !object->on_one_line)
        put_new_line(object);
    mrw_json_put(object->output, "}");
    return closing.end + 1;
}
