#include "client/console.h"

#include "client/state.h"

#include <marrow/text.h>

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* GoldSrc formats into a buffer of 1024 bytes. */
enum {
    LONGEST_PRINT = 1000
};

typedef void engine_printer(const char *format, ...);

static void print_text(engine_printer *print, const char *text, size_t size)
{
    for (size_t done = 0; done < size; done += LONGEST_PRINT) {
        size_t piece = size - done < LONGEST_PRINT ? size - done : LONGEST_PRINT;
        print("%.*s", (int)piece, text + done);
    }
}

/* Names come from files and servers, which must not be able to forge a line. */
static void print_line(engine_printer *print, const char *prefix, const char *text)
{
    char line[2048];
    size_t length = (size_t)snprintf(line, sizeof line, "%s", prefix);
    length += strlen(mrw_make_printable(line + length, sizeof line - length, text));
    line[length] = '\n';
    print_text(print, line, length + 1);
}

void console_say(const client_plugin *plugin, const char *format, ...)
{
    char text[1536];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_line(plugin->engine.print, "Marrow: ", text);
}

void console_print(const client_plugin *plugin, const char *format, ...)
{
    char text[1536];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_line(plugin->engine.print, "", text);
}

void console_tell_developer(const client_plugin *plugin, const char *text)
{
    print_line(plugin->engine.print_for_developer, "Marrow: ", text);
}

static void write_log(void *user, mrw_log_level level, const char *message)
{
    (void)level;
    console_say(user, "%s", message);
}

mrw_log console_log(client_plugin *plugin)
{
    return (mrw_log){write_log, plugin};
}

static bool write_text(void *user, const char *text, size_t size)
{
    const client_plugin *plugin = user;
    print_text(plugin->engine.print, text, size);
    return true;
}

mrw_writer console_writer(client_plugin *plugin)
{
    return (mrw_writer){write_text, plugin};
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool console_word_is(const char *word, const char *expected)
{
    for (; lower(*word) == lower(*expected); word++, expected++)
        if (!*word)
            return true;
    return false;
}

/* Appends the digits at `*text` to `value`, and returns how many there were. */
static int read_digits(const char **text, double *value)
{
    int count = 0;
    for (; **text >= '0' && **text <= '9'; ++*text, count++)
        *value = *value * 10 + (**text - '0');
    return count;
}

bool console_read_count(const client_plugin *plugin, const char *word, const char *meaning,
                        uint32_t *count)
{
    const char *rest = word;
    double value = 0;
    if (read_digits(&rest, &value) == 0 || *rest || value > UINT32_MAX) {
        console_say(plugin, "%s must be a whole number such as 12, not \"%s\"", meaning, word);
        return false;
    }
    *count = (uint32_t)value;
    return true;
}

/* strtod would follow the game's locale, in which the point may be a comma. */
bool console_read_number(const client_plugin *plugin, const char *word, const char *meaning,
                         float *number)
{
    const char *rest = word + (*word == '-' || *word == '+');
    double value = 0;
    int digits = read_digits(&rest, &value), places = 0;
    if (*rest == '.') {
        rest++;
        places = read_digits(&rest, &value);
    }
    for (int i = 0; i < places; i++)
        value /= 10;
    if (digits + places == 0 || *rest || value > FLT_MAX) {
        console_say(plugin, "%s must be a number such as 0.5, not \"%s\"", meaning, word);
        return false;
    }
    *number = (float)(*word == '-' ? -value : value);
    return true;
}
