#include "core/base/error.h"

#include <marrow/text.h>

#include <stdarg.h>
#include <stdio.h>

static void format_message(mrw_error *error, const char *format, va_list arguments)
{
    char text[sizeof error->message];
    vsnprintf(text, sizeof text, format, arguments);
    mrw_make_printable(error->message, sizeof error->message, text);
}

void mrw_set_error(mrw_error *error, mrw_code code, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    format_message(error, format, arguments);
    va_end(arguments);
    error->code = code;
}

void mrw_locate_error(mrw_error *error, const char *format, ...)
{
    if (!error)
        return;
    mrw_error cause = *error;
    mrw_error place;
    va_list arguments;
    va_start(arguments, format);
    format_message(&place, format, arguments);
    va_end(arguments);
    /* An endless path must not push the cause out of the message. */
    mrw_set_error(error, cause.code, "%.600s: %s", place.message, cause.message);
}

void mrw_copy_error(mrw_error *error, const mrw_error *source)
{
    if (error)
        *error = *source;
}

void mrw_log_message(const mrw_log *log, mrw_log_level level, const char *message)
{
    if (log->write)
        log->write(log->user, level, message);
}
