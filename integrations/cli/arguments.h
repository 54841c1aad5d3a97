/* The command line: a verb's options, described once for both parsing and --help, and then read by
 * their names. Bad usage ends the program. */
#ifndef MARROW_CLI_ARGUMENTS_H
#define MARROW_CLI_ARGUMENTS_H

#include "cli.h"

#define MAX_LIST_VALUES 255
#define ONE_OR_MORE (-1)

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* One option. If its name starts with "out", it can also be given as -o. */
typedef struct flag {
    const char *name;
    /* NULL if it takes no value. If it ends in "...", the option is a list, which gets every value,
     * and the words that follow one once the operands have been given. */
    const char *value_name;
    const char *help;
} flag;

struct cli_host;

/* A verb's help text and options, and what it does. */
typedef struct verb {
    const char *usage, *summary, *example;
    const flag *flags; /* ends with a zeroed one */
    int operand_count; /* or ONE_OR_MORE */
    /* False if it failed, which it has reported. The caller closes the host. */
    bool (*run)(struct cli_host *host, char **operands);
} verb;

/* Takes the arguments from the verb's name on, and returns the operands, which end with NULL.
 * --help ends the program. The verb and the arguments must last while options are read. */
char **parse_arguments(const verb *wanted, int argc, char **argv);

/* Its value, or "" for one that takes none. NULL if it was not given, or the verb lacks it. */
const char *option(const char *name);

/* The values of a list, which end with NULL. */
const char *const *list_option(const char *name);

/* Whether any of them was given. Each list of names here ends with NULL. */
bool any_option(const char *const *names);

uint32_t whole_option(const char *name, uint32_t low, uint32_t high, uint32_t fallback);
double number_option(const char *name, double low, double high, double fallback);
mrw_rgb color_option(const char *name, mrw_rgb fallback);

/* `count` whole numbers between separators, such as 640x480. By default they stay as they are. */
void numbers_option(const char *name, char separator, uint32_t low, uint32_t high,
                    uint32_t *numbers, int count);

/* An index into `names`, by default 0. */
int choice_option(const char *name, const char *const *names);

/* A list of names joined by commas, or "all". Bit n is for names[n]. */
uint32_t set_option(const char *name, const char *const *names);

/* Its index ignoring case, or -1. */
int find_name(const char *const *names, const char *name);

/* "a, b or c", which is kept. */
const char *list_names(const char *const *names);

#endif
