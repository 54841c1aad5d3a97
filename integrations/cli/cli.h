/* What the verbs share. Results go to standard output, and messages to standard error. */
#ifndef MARROW_CLI_H
#define MARROW_CLI_H

#include "system.h"

#include <marrow/marrow.h>

#include <cjson/cJSON.h>

typedef enum exit_status {
    STATUS_SUCCESS,
    STATUS_FAILURE, /* bad input, or a failed check */
    STATUS_USAGE
} exit_status;

/* Each takes the arguments from the verb on. */
exit_status run_render(int argc, char **argv);
exit_status run_info(int argc, char **argv);
exit_status run_check(int argc, char **argv);
exit_status run_compare(int argc, char **argv);
exit_status run_sheet(int argc, char **argv);
exit_status run_edit(int argc, char **argv);
exit_status run_textures(int argc, char **argv);
exit_status run_uv(int argc, char **argv);
exit_status run_bake(int argc, char **argv);
exit_status run_images(int argc, char **argv);
exit_status run_which(int argc, char **argv);
exit_status run_install(int argc, char **argv);
exit_status run_uninstall(int argc, char **argv);

/* For messages and help. The benchmark shares this code, under its own name. */
extern const char *program_name;

PRINTF_LIKE(1, 2) void report(const char *format, ...);

const char *last_report(void);
uint32_t count_warnings(void); /* that renderers have logged */

/* To standard output, where its control characters must not arrive. */
void print_path(const char *path, const char *after);

/* A line that is rewritten in place, and only if standard error is a terminal. */
void show_progress(uint32_t done, uint32_t total, const char *name);
void clear_progress(void);

/* Reports, as an expression that is false. */
#define FAIL(...) (report(__VA_ARGS__), false)

/* These end the program if memory runs out. `allocate` returns zeroes. */
void *or_exit(void *memory);
void *allocate(size_t count, size_t size);
char *join_path(const char *folder, size_t folder_length, const char *path);

/* With its log on standard error. Reports a failure. */
mrw_renderer *create_renderer(const mrw_renderer_desc *desc);

/* The values of --backend, in the order of mrw_offscreen_api. */
extern const char *const backend_names[];
#define BACKEND_HELP "osmesa or egl, or wgl on Windows; the default tries each"

/* Reports a failure. The caller destroys `*offscreen` either way, after the renderer. */
bool start_gl(mrw_renderer *renderer, const mrw_offscreen_desc *desc, mrw_offscreen **offscreen);

/* Reports the library's error, unless the log has just said the same. Returns false. */
bool report_error(const mrw_error *error);

/* Reports a failure. `second_path` may be NULL; it is tried if there is no file at `path`. */
mrw_model_id load_model(mrw_renderer *renderer, const char *path, const char *second_path);

/* Reports a failure. */
bool close_output(FILE *file, const char *path);

/* Prints it on one line, and deletes it. */
void print_json(cJSON *json);

/* A number, or null for one that is not finite. */
cJSON *json_number(double number);
void add_number(cJSON *object, const char *key, double number);

#endif
