#include "cli.h"

#include "output.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *program_name = "marrow";

static char reported[4096];
static int progress_length; /* in bytes, which are no fewer than its columns */

void report(const char *format, ...)
{
    char text[sizeof reported];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mrw_make_printable(reported, sizeof reported, text);
    clear_progress();
    fprintf(stderr, "%s: %s\n", program_name, reported);
    fflush(NULL);
}

const char *last_report(void)
{
    return reported;
}

static size_t count_question_marks(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '?';
    return count;
}

/* A script must be able to open the path, so it gets a legacy code page's bytes as they are. */
void print_path(const char *path, const char *after)
{
    size_t size = 4 * strlen(path) + 1;
    char *printable = allocate(size, 1), *unmixed = join_path("", 0, path);
    /* What was added to a path of Windows gets the same slashes. */
    if (is_separator('\\') && strchr(path, '\\')) {
        for (char *slash = unmixed; (slash = strchr(slash, '/'));)
            *slash = '\\';
    }
    mrw_make_printable(printable, size, unmixed);
    bool has_controls = count_question_marks(printable) > count_question_marks(path);
    printf("%s%s", has_controls || is_terminal(stdout) ? printable : unmixed, after);
    free(unmixed);
    free(printable);
}

void show_progress(uint32_t done, uint32_t total, const char *name)
{
    enum {
        ROOM = 60
    };
    if (!is_terminal(stderr))
        return;
    char printable[ROOM + 1];
    name += strlen(name) > ROOM ? strlen(name) - ROOM : 0;
    while ((*name & 0xC0) == 0x80)
        name++;
    clear_progress();
    progress_length = fprintf(stderr, "[%u/%u] %s", done + 1, total,
                              mrw_make_printable(printable, sizeof printable, name));
    fflush(stderr);
}

/* With spaces, since not every console knows escape sequences. */
void clear_progress(void)
{
    if (progress_length > 0) {
        fprintf(stderr, "\r%*s\r", progress_length, "");
        fflush(stderr);
    }
    progress_length = 0;
}

void *or_exit(void *memory)
{
    if (!memory) {
        report("out of memory");
        exit(STATUS_FAILURE);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size));
}

char *join_path(const char *folder, size_t folder_length, const char *path)
{
    if (is_absolute(path))
        folder_length = 0;
    bool needs_slash = folder_length > 0 && !is_separator(folder[folder_length - 1]);
    size_t size = folder_length + strlen(path) + 2;
    char *joined = allocate(size, 1);
    snprintf(joined, size, "%.*s%s%s", (int)folder_length, folder, needs_slash ? "/" : "", path);
    return joined;
}

static mrw_error last_logged;
static uint32_t warnings;

uint32_t count_warnings(void)
{
    return warnings;
}

static void write_log(void *user, mrw_log_level level, const char *message)
{
    (void)user;
    warnings += level != MRW_LOG_INFO;
    snprintf(last_logged.message, sizeof last_logged.message, "%s", message);
    report("%s", message);
}

mrw_renderer *create_renderer(const mrw_renderer_desc *desc)
{
    mrw_error error;
    mrw_renderer_desc logging = *desc;
    logging.log.write = write_log;
    logging.observer.read = note_input;
    mrw_renderer *renderer = mrw_renderer_create(&logging, &error);
    if (!renderer)
        report_error(&error);
    return renderer;
}

const char *const backend_names[] = {"any", "osmesa", "egl", "wgl", NULL};

bool start_gl(mrw_renderer *renderer, const mrw_offscreen_desc *desc, mrw_offscreen **offscreen)
{
    mrw_error error;
    *offscreen = mrw_offscreen_create(desc, &error);
    return (*offscreen &&
            mrw_set_backend(renderer, mrw_offscreen_get_backend(*offscreen), &error)) ||
           report_error(&error);
}

bool report_error(const mrw_error *error)
{
    if (strcmp(error->message, last_logged.message) != 0)
        report("%s", error->message);
    return false;
}

mrw_model_id load_model(mrw_renderer *renderer, const char *path, const char *second_path)
{
    mrw_error error;
    mrw_model_id model = mrw_model_load(renderer, path, &error);
    if (mrw_model_is_null(model) && error.code == MRW_ERROR_NOT_FOUND && second_path)
        model = mrw_model_load(renderer, second_path, &error);
    if (mrw_model_is_null(model))
        report_error(&error);
    return model;
}

bool close_output(FILE *file, const char *path)
{
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) ||
           FAIL("%s: it cannot be written: %s", path, strerror(errno));
}

void print_json(cJSON *json)
{
    char *text = or_exit(cJSON_PrintUnformatted(json));
    puts(text);
    cJSON_free(text);
    cJSON_Delete(json);
}

/* cJSON would cast a NaN to an integer, which is undefined. */
cJSON *json_number(double number)
{
    return or_exit(isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

/* It refuses to add to NULL, which is what it gives when memory runs out. */
void add_number(cJSON *object, const char *key, double number)
{
    or_exit(cJSON_AddItemToObject(object, key, json_number(number)) ? object : NULL);
}
