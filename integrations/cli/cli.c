#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>

const char *program_name = "marrow";

static char reported[4096];
static mrw_error last_logged;
static uint32_t warnings;
static int progress_length; /* in bytes, which are no fewer than its columns */

static void **kept;
static size_t kept_count;

static void report_list(const char *format, va_list arguments)
{
    char text[sizeof reported];
    vsnprintf(text, sizeof text, format, arguments);
    mrw_make_printable(reported, sizeof reported, text);
    clear_progress();
    fprintf(stderr, "%s: %s\n", program_name, reported);
    fflush(NULL);
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(format, arguments);
    va_end(arguments);
}

const char *last_report(void)
{
    return reported;
}

void report_log(void *user, mrw_log_level level, const char *message)
{
    (void)user;
    warnings += level != MRW_LOG_INFO;
    snprintf(last_logged.message, sizeof last_logged.message, "%s", message);
    report("%s", message);
}

uint32_t count_warnings(void)
{
    return warnings;
}

bool report_error(const mrw_error *error)
{
    if (strcmp(error->message, last_logged.message) != 0)
        report("%s", error->message);
    return false;
}

void show_progress(uint32_t done, uint32_t total, const char *name)
{
    enum {
        ROOM = 60
    };
    if (!is_terminal(stderr))
        return;
    char shown[ROOM + 1];
    name += strlen(name) > ROOM ? strlen(name) - ROOM : 0;
    while ((*name & 0xC0) == 0x80)
        name++;
    clear_progress();
    progress_length = fprintf(stderr, "[%u/%u] %s", done + 1, total,
                              mrw_make_printable(shown, sizeof shown, name));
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

void end_program(int status)
{
    bool written = !ferror(stdout);
    written = (fclose(stdout) == 0 && written) ||
              FAIL("standard output: it cannot be written: %s", strerror(errno));
    exit(written ? status : STATUS_FAILURE);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(format, arguments);
    va_end(arguments);
    end_program(STATUS_FAILURE);
}

void die_of_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(format, arguments);
    va_end(arguments);
    exit(STATUS_USAGE);
}

void or_die(bool succeeded)
{
    if (!succeeded)
        end_program(STATUS_FAILURE);
}

void *or_exit(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size));
}

/* The room doubles whenever the count reaches a power of two. */
void *grow(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : or_exit(realloc(items, (count ? 2 * count : 1) * size));
}

void *keep(void *memory)
{
    kept = grow(kept, kept_count, sizeof *kept);
    return kept[kept_count++] = memory;
}

void release_kept(void)
{
    while (kept_count > 0)
        free(kept[--kept_count]);
}

char *format_text(const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = keep(allocate(size, 1));
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

const char *printable(const char *text)
{
    size_t size = 4 * strlen(text) + 1;
    return mrw_make_printable(keep(allocate(size, 1)), size, text);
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
    char *unmixed = format_text("%s", path);
    /* What was added to a path of Windows gets the same slashes. */
    if (is_separator('\\') && strchr(path, '\\')) {
        for (char *slash = unmixed; (slash = strchr(slash, '/'));)
            *slash = '\\';
    }
    const char *safe = printable(unmixed);
    bool has_controls = count_question_marks(safe) > count_question_marks(path);
    printf("%s%s", has_controls || is_terminal(stdout) ? safe : unmixed, after);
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
