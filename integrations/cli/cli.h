/* What the tools share. Results go to standard output, and messages to standard error. */
#ifndef MARROW_CLI_H
#define MARROW_CLI_H

#include "folders.h"

#include <marrow/marrow.h>

#include <cjson/cJSON.h>

#include <stdlib.h>

typedef enum exit_status {
    STATUS_SUCCESS,
    STATUS_FAILURE, /* bad input, or a failed check */
    STATUS_USAGE
} exit_status;

/* Messages */

/* For messages and help. The benchmark shares this code, under its own name. */
extern const char *program_name;

MRW_PRINTF(1) void report(const char *format, ...);
const char *last_report(void);

/* Reports, as an expression that is false. */
#define FAIL(...) (report(__VA_ARGS__), false)

/* Fits mrw_log, and counts all but what is only information. */
void report_log(void *user, mrw_log_level level, const char *message);
uint32_t count_warnings(void);

/* Reports the library's error, unless the log has just said the same. Returns false. */
bool report_error(const mrw_error *error);

/* A line that is rewritten in place, and only if standard error is a terminal. */
void show_progress(uint32_t done, uint32_t total, const char *name);
void clear_progress(void);

/* Ending the program */

/* The status is a failure instead if the results could not be written. */
_Noreturn void end_program(int status);

/* These report, and end it with STATUS_FAILURE or STATUS_USAGE. */
MRW_PRINTF(1) _Noreturn void die(const char *format, ...);
MRW_PRINTF(1) _Noreturn void die_of_usage(const char *format, ...);

/* For a call that has reported its failure: `or_die(call(&error) || report_error(&error))`. */
void or_die(bool succeeded);

/* Memory. Running out of it ends the program. */

void *or_exit(void *memory);
void *allocate(size_t count, size_t size); /* zeroed */

/* Makes room for one more in an array that only this has allocated. */
void *grow(void *items, size_t count, size_t size);

/* Takes over what is small, or needed to the end. It lasts until release_kept. */
void *keep(void *memory);
void release_kept(void);

/* Both results are kept. The second is as mrw_make_printable gives it. */
MRW_PRINTF(1) char *format_text(const char *format, ...);
const char *printable(const char *text);

/* Results */

/* To standard output, where its control characters must not arrive. */
void print_path(const char *path, const char *after);

/* Prints it on one line, and deletes it. */
void print_json(cJSON *json);

/* A number, or null for one that is not finite. */
cJSON *json_number(double number);
void add_number(cJSON *object, const char *key, double number);

#endif
