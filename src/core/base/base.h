/* What every part needs: memory, text, assertions, errors, the log, and reading a descriptor. */
#ifndef MRW_BASE_BASE_H
#define MRW_BASE_BASE_H

#include "core/base/memory.h"
#include "core/base/text.h"

#include <assert.h>
#include <stdarg.h>
#include <string.h>

/* Errors and the log */

/* mrw_set_error, for a function that itself takes a format. */
void mrw_format_error(mrw_error *error, mrw_code code, const char *format, va_list arguments);

/* Puts "place: " before the message. `error` may be NULL in both. */
MRW_PRINTF(2) void mrw_locate_error(mrw_error *error, const char *format, ...);

void mrw_copy_error(mrw_error *error, const mrw_error *source);

/* The same two as expressions that are false, like MRW_FAIL. */
#define MRW_FAIL_IN(...) (mrw_locate_error(__VA_ARGS__), false)
#define MRW_FAIL_WITH(error, cause) (mrw_copy_error(error, cause), false)

/* The message is made printable. */
MRW_PRINTF(3) void mrw_write_log(const mrw_log *log, mrw_log_level level, const char *format, ...);
#define MRW_WARN(log, ...) mrw_write_log(log, MRW_LOG_WARNING, __VA_ARGS__)

/* Copies a descriptor from a program that may have been built against another version. Fields that
 * its header did not have yet read as zero, which is their default. So a new field must start at or
 * past the old sizeof: padding holds anything. */
static inline void mrw_read_descriptor(void *copy, size_t size, const void *given,
                                       size_t given_size)
{
    if (given && given_size >= size) {
        memcpy(copy, given, size);
        return;
    }
    memset(copy, 0, size);
    if (given)
        memcpy(copy, given, given_size);
}

#endif
