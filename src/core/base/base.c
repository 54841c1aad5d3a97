#include "core/base/base.h"

#include <stdio.h>

void mrw_format_error(mrw_error *error, mrw_code code, const char *format, va_list arguments)
{
    if (!error)
        return;
    char text[sizeof error->message];
    vsnprintf(text, sizeof text, format, arguments);
    mrw_make_printable(error->message, sizeof error->message, text);
    error->code = code;
}

void mrw_set_error(mrw_error *error, mrw_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mrw_format_error(error, code, format, arguments);
    va_end(arguments);
}

void mrw_locate_error(mrw_error *error, const char *format, ...)
{
    if (!error)
        return;
    mrw_error place;
    va_list arguments;
    va_start(arguments, format);
    mrw_format_error(&place, MRW_OK, format, arguments);
    va_end(arguments);
    /* An endless path must not push the cause out of the message. */
    mrw_set_error(error, error->code, "%.600s: %s", place.message, error->message);
}

void mrw_copy_error(mrw_error *error, const mrw_error *source)
{
    if (error)
        *error = *source;
}

void mrw_write_log(const mrw_log *log, mrw_log_level level, const char *format, ...)
{
    if (!log->write)
        return;
    mrw_error line;
    va_list arguments;
    va_start(arguments, format);
    mrw_format_error(&line, MRW_OK, format, arguments);
    va_end(arguments);
    log->write(log->user, level, line.message);
}

#define NS_PER_SECOND 1000000000u

#ifdef _WIN32

#include <windows.h>

uint64_t mrw_clock_ns(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)count.QuadPart, per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * NS_PER_SECOND + ticks % per_second * NS_PER_SECOND / per_second;
}

#else

#include <time.h>

uint64_t mrw_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

#endif

#define QUOTED(token) #token
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *mrw_version(void)
{
    return DOTTED(MRW_VERSION_MAJOR, MRW_VERSION_MINOR, MRW_VERSION_PATCH);
}
