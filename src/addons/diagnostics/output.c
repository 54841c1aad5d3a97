#include "addons/diagnostics/output.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

static void flush(mrw_text_writer *output)
{
    const mrw_writer *writer = &output->writer;
    if (!output->failed && output->used > 0)
        output->failed =
            !writer->write || !writer->write(writer->user, output->buffer, output->used);
    output->used = 0;
}

void mrw_put(mrw_text_writer *output, const char *format, ...)
{
    if (output->used > sizeof output->buffer / 2)
        flush(output);
    va_list arguments;
    va_start(arguments, format);
    output->used += (size_t)vsnprintf(output->buffer + output->used,
                                      sizeof output->buffer - output->used, format, arguments);
    va_end(arguments);
    assert(output->used < sizeof output->buffer);
}

void mrw_put_decimal(mrw_text_writer *output, const char *label, double value, int places)
{
    char text[DBL_MAX_10_EXP + 32];
    mrw_put(output, "%s%s", label, mrw_print_number(text, sizeof text, 'f', places, value));
}

bool mrw_output_finish(mrw_text_writer *output, mrw_error *error)
{
    if (!output->writer.write)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the writer has no `write` function");
    flush(output);
    return !output->failed || MRW_FAIL(error, MRW_ERROR_CANCELLED, "the writer refused the text");
}
