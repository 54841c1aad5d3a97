#include "core/diagnostics/output.h"

#include "core/base/error.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char digits[] = "0123456789abcdef";

static void flush(mrw_output *output)
{
    const mrw_writer *writer = &output->writer;
    if (!output->failed && output->used > 0)
        output->failed =
            !writer->write || !writer->write(writer->user, output->buffer, output->used);
    output->used = 0;
}

static void put_letter(mrw_output *output, char letter)
{
    if (output->used == sizeof output->buffer)
        flush(output);
    output->buffer[output->used++] = letter;
}

void mrw_put(mrw_output *output, const char *text)
{
    for (; *text; text++)
        put_letter(output, *text);
}

static void put_digits(mrw_output *output, uint64_t value, unsigned base)
{
    char reversed[20];
    size_t count = 0;
    do {
        reversed[count++] = digits[value % base];
        value /= base;
    } while (value > 0);
    while (count > 0)
        put_letter(output, reversed[--count]);
}

void mrw_put_count(mrw_output *output, const char *label, uint64_t value)
{
    mrw_put(output, label);
    put_digits(output, value, 10);
}

void mrw_put_integer(mrw_output *output, const char *label, int64_t value)
{
    mrw_put(output, label);
    mrw_put_count(output, value < 0 ? "-" : "", value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void mrw_put_hex(mrw_output *output, const char *label, uint64_t value)
{
    mrw_put(output, label);
    mrw_put(output, "0x");
    put_digits(output, value, 16);
}

void mrw_put_decimal(mrw_output *output, const char *label, double value, int places)
{
    mrw_put(output, label);
    if (!isfinite(value)) {
        mrw_put(output, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    /* Only the separator depends on the locale, and it may take several bytes. */
    char text[DBL_MAX_10_EXP + 32];
    snprintf(text, sizeof text, "%.*f", places, value);
    size_t whole = strspn(text, "-0123456789");
    for (size_t i = 0; i < whole; i++)
        put_letter(output, text[i]);
    if (places > 0) {
        put_letter(output, '.');
        mrw_put(output, text + strlen(text) - places);
    }
}

void mrw_put_rgb(mrw_output *output, const char *label, mrw_rgb color)
{
    mrw_put_count(output, label, color.r);
    mrw_put_count(output, ",", color.g);
    mrw_put_count(output, ",", color.b);
}

void mrw_put_vec3(mrw_output *output, const char *label, mrw_vec3 vector)
{
    mrw_put_decimal(output, label, vector.x, 2);
    mrw_put_decimal(output, ",", vector.y, 2);
    mrw_put_decimal(output, ",", vector.z, 2);
}

void mrw_put_light(mrw_output *output, const char *label, const mrw_entity_light *light)
{
    mrw_put(output, label);
    mrw_put_vec3(output, "origin=", light->origin);
    mrw_put_decimal(output, " radius=", light->radius, 2);
    mrw_put_rgb(output, " color=", light->color);
}

void mrw_put_name(mrw_output *output, const char *label, const char *name)
{
    mrw_put(output, label);
    for (; name && *name; name++) {
        if ((unsigned char)*name < ' ' || *name == 0x7F)
            put_letter(output, '?');
        else
            put_letter(output, *name);
    }
}

/* The length of the UTF-8 character of several bytes that starts here, or 0. */
static size_t wide_character_length(const unsigned char *text)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    uint32_t code = text[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3Fu);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= lowest[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

void mrw_put_json(mrw_output *output, const char *label, const char *text)
{
    mrw_put(output, label);
    put_letter(output, '"');
    while (text && *text) {
        unsigned byte = (unsigned char)*text;
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        size_t length = is_plain ? 1 : wide_character_length((const unsigned char *)text);
        if (length == 0) {
            /* JSON has to be UTF-8, so any other byte stands for the character of its number. */
            mrw_put(output, "\\u00");
            put_letter(output, digits[byte / 16]);
            put_letter(output, digits[byte % 16]);
            text++;
        }
        for (; length > 0; length--)
            put_letter(output, *text++);
    }
    put_letter(output, '"');
}

bool mrw_output_finish(mrw_output *output, mrw_error *error)
{
    if (!output->writer.write)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the writer has no `write` function");
    flush(output);
    return !output->failed || MRW_FAIL(error, MRW_ERROR_CANCELLED, "the writer refused the text");
}
