/* Writing errors and log lines. */
#ifndef MRW_BASE_ERROR_H
#define MRW_BASE_ERROR_H

#include <marrow/base.h>

#ifdef __GNUC__
#define MRW_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define MRW_PRINTF(position)
#endif

/* `error` may be NULL in all of these. The message is made printable, since it may hold a
 * stranger's text. */
MRW_PRINTF(3) void mrw_set_error(mrw_error *error, mrw_code code, const char *format, ...);

/* Puts "place: " before the message. */
MRW_PRINTF(2) void mrw_locate_error(mrw_error *error, const char *format, ...);

void mrw_copy_error(mrw_error *error, const mrw_error *source);

/* The same two as expressions that are false, for `return MRW_FAIL(...)`. */
#define MRW_FAIL(...) (mrw_set_error(__VA_ARGS__), false)
#define MRW_FAIL_IN(...) (mrw_locate_error(__VA_ARGS__), false)

void mrw_log_message(const mrw_log *log, mrw_log_level level, const char *message);

#endif
