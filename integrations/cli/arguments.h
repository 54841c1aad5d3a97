/* A verb's options, described once for both parsing and --help. */
#ifndef MARROW_CLI_ARGUMENTS_H
#define MARROW_CLI_ARGUMENTS_H

#include "cli.h"

#define MAX_LIST_VALUES 255
#define ONE_OR_MORE (-1)

/* One option, and where its value goes. Values point into argv. */
typedef struct flag {
    const char *name;
    const char *value_name; /* NULL if it takes no value */
    const char *help;
    /* Set to the value, or to "" for a flag without one. If `value_name` ends in "...", it is a
     * list of NULLs, `argc` or MAX_LIST_VALUES + 1 of them, which gets every value, and the words
     * that follow one once the operands have been given. */
    const char **value;
    char letter;
} flag;

/* A verb's help text and options, and where its operands go. */
typedef struct syntax {
    const char *usage, *summary, *example;
    const flag *flags; /* ends with a zeroed one */
    const char **operands;
    int operand_count; /* or ONE_OR_MORE, and then `operands` is a list of `argc` NULLs */
} syntax;

/* False if the verb is to end at once, with `*status`: after --help, or bad usage. */
bool parse_arguments(const syntax *verb, int argc, char **argv, exit_status *status);

/* The following accept NULL for a flag that was not given, leave the result alone then, and report
 * anything that is wrong. */

/* `count` whole numbers between separators, such as 640x480. */
bool parse_whole_numbers(const char *flag_name, const char *text, char separator, uint32_t low,
                         uint32_t high, uint32_t *numbers, int count);
bool parse_color(const char *flag_name, const char *text, mrw_rgb *color);
bool parse_number(const char *flag_name, const char *text, double low, double high, double *number);

/* `names` ends with NULL. */
bool parse_choice(const char *flag_name, const char *text, const char *const *names, int *choice);

/* Names joined by commas, or "all". Sets bit n for names[n]. */
bool parse_set(const char *flag_name, const char *text, const char *const *names, uint32_t *bits);

/* Its index ignoring case, or -1. */
int find_name(const char *const *names, const char *name);

/* "a, b or c". */
void list_names(char *list, size_t size, const char *const *names);

#endif
