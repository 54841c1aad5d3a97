#include "addons/diagnostics/output.h"

#include "core/base/base.h"
#include "core/base/text.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const char digits[] = "0123456789abcdef";

static void flush(mrw_text_writer *output)
{
    const mrw_writer *writer = &output->writer;
    if (!output->failed && output->used > 0)
        output->failed =
            !writer->write || !writer->write(writer->user, output->buffer, output->used);
    output->used = 0;
}

static void put_letter(mrw_text_writer *output, char letter)
{
    if (output->used == sizeof output->buffer)
        flush(output);
    output->buffer[output->used++] = letter;
}

void mrw_put(mrw_text_writer *output, const char *text)
{
    for (; *text; text++)
        put_letter(output, *text);
}

static void put_digits(mrw_text_writer *output, uint64_t value, unsigned base)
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

void mrw_put_count(mrw_text_writer *output, const char *label, uint64_t value)
{
    mrw_put(output, label);
    put_digits(output, value, 10);
}

void mrw_put_integer(mrw_text_writer *output, const char *label, int64_t value)
{
    mrw_put(output, label);
    mrw_put_count(output, value < 0 ? "-" : "", value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void mrw_put_hex(mrw_text_writer *output, const char *label, uint64_t value)
{
    mrw_put(output, label);
    mrw_put(output, "0x");
    put_digits(output, value, 16);
}

void mrw_put_decimal(mrw_text_writer *output, const char *label, double value, int places)
{
    char text[DBL_MAX_10_EXP + 32];
    mrw_put(output, label);
    mrw_put(output, mrw_print_number(text, sizeof text, 'f', places, value));
}

void mrw_put_name(mrw_text_writer *output, const char *label, const char *name)
{
    char printable[1024];
    mrw_put(output, label);
    mrw_put(output, mrw_make_printable(printable, sizeof printable, name ? name : ""));
}

void mrw_put_json(mrw_text_writer *output, const char *label, const char *text)
{
    mrw_put(output, label);
    put_letter(output, '"');
    while (text && *text) {
        uint32_t code;
        size_t length = mrw_decode_utf8(text, &code);
        if (length == 0 || mrw_is_control(code) || code == '"' || code == '\\') {
            /* JSON has to be UTF-8, so any other byte stands for the character of its number. */
            char escape[sizeof "\\u10ffff"];
            snprintf(escape, sizeof escape, "\\u%04x", length ? code : (unsigned char)*text);
            mrw_put(output, escape);
            text += length ? length : 1;
            continue;
        }
        for (; length > 0; length--)
            put_letter(output, *text++);
    }
    put_letter(output, '"');
}

bool mrw_output_finish(mrw_text_writer *output, mrw_error *error)
{
    if (!output->writer.write)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the writer has no `write` function");
    flush(output);
    return !output->failed || MRW_FAIL(error, MRW_ERROR_CANCELLED, "the writer refused the text");
}
