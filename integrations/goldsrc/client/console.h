/* Text to and from the engine's console. */
#ifndef MRW_CLIENT_CONSOLE_H
#define MRW_CLIENT_CONSOLE_H

#include "client/plugin.h"

#include <marrow/diagnostics.h>

#if defined(__MINGW32__)
#include <stdio.h>
#define CONSOLE_FORMAT __attribute__((format(__MINGW_PRINTF_FORMAT, 2, 3)))
#elif defined(__GNUC__)
#define CONSOLE_FORMAT __attribute__((format(printf, 2, 3)))
#else
#define CONSOLE_FORMAT
#endif

/* Each prints one line, with any control character as '?'. The first puts "Marrow: " before it. */
CONSOLE_FORMAT void console_say(const client_plugin *plugin, const char *format, ...);
CONSOLE_FORMAT void console_print(const client_plugin *plugin, const char *format, ...);

/* The engine shows this only while its variable `developer` is on. */
void console_tell_developer(const client_plugin *plugin, const char *text);

mrw_log console_log(client_plugin *plugin);
mrw_writer console_writer(client_plugin *plugin);

#define CONSOLE_MAX_WORDS 24

/* The words after a command's name. Those past `count` are NULL. */
typedef struct console_arguments {
    int count;
    const char *words[CONSOLE_MAX_WORDS];
} console_arguments;

/* Ignores ASCII case, as the console does. */
bool console_word_is(const char *word, const char *expected);

/* Both take a whole word in any locale. Otherwise they say what `meaning` has to be. */
bool console_read_count(const client_plugin *plugin, const char *word, const char *meaning,
                        uint32_t *count);
bool console_read_number(const client_plugin *plugin, const char *word, const char *meaning,
                         float *number);

#endif
