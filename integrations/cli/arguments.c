#include "arguments.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_FLAGS 48

/* What getopt_long returns for flag 0; beyond any letter. */
#define FIRST_CODE 256

static void print_help(const syntax *verb)
{
    printf("Usage: %s %s\n%s\n\n", program_name, verb->usage, verb->summary);
    for (const flag *each = verb->flags; each->name; each++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "--%s %s", each->name,
                 each->value_name ? each->value_name : "");
        printf(each->letter ? "  -%c, " : "  %c   ", each->letter ? each->letter : ' ');
        printf("%-26s%s\n", spelling, each->help);
    }
    printf("\nExample: %s %s\n", program_name, verb->example);
}

static void describe(const syntax *verb, struct option *options, char *letters)
{
    for (int i = 0; verb->flags[i].name; i++) {
        const flag *each = &verb->flags[i];
        *options++ = (struct option){each->name, each->value_name ? required_argument : no_argument,
                                     NULL, each->letter ? each->letter : FIRST_CODE + i};
        if (each->letter)
            *letters++ = each->letter;
        if (each->letter && each->value_name)
            *letters++ = ':';
    }
}

static bool refuse_option(int code, char **argv)
{
    /* A program without verbs gives an empty one. */
    char help[64];
    snprintf(help, sizeof help, "%s %s%s--help", program_name, argv[0], *argv[0] ? " " : "");
    /* Within a word such as -size, optind has not moved on, so only the letter is known. */
    if (code == '?' && optopt && optopt < FIRST_CODE)
        return FAIL("-%c is not an option, and names take two dashes; see %s", optopt, help);
    const char *cause = code == ':' ? "needs a value"
                        : optopt    ? "takes no value"
                                    : "is not an option";
    return FAIL("%s %s; see %s", argv[optind - 1], cause, help);
}

static bool is_list(const flag *given)
{
    return given && given->value_name && strstr(given->value_name, "...");
}

static bool store(const flag *given, const char *word)
{
    const char **place = given->value;
    while (is_list(given) && *place)
        place++;
    if (place - given->value == MAX_LIST_VALUES)
        return FAIL("--%s takes at most %d values", given->name, MAX_LIST_VALUES);
    *place = word;
    return true;
}

/* `count` goes past the verb's if there are too many operands. */
static bool take_word(const syntax *verb, const flag *last, const char *word, int *count)
{
    if (*count >= verb->operand_count && is_list(last))
        return store(last, word);
    if ((*count)++ < verb->operand_count)
        verb->operands[*count - 1] = word;
    return true;
}

bool parse_arguments(const syntax *verb, int argc, char **argv, exit_status *status)
{
    struct option options[MAX_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    /* The dash has each operand returned in its place, as the value of option 1. */
    char letters[2 * MAX_FLAGS + 4] = "-:h";
    describe(verb, options + 1, letters + strlen(letters));

    *status = STATUS_USAGE;
    const flag *last = NULL;
    int count = 0;
    for (int code; (code = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (code == 'h') {
            print_help(verb);
            *status = STATUS_SUCCESS;
            return false;
        }
        if (code == '?' || code == ':')
            return refuse_option(code, argv);
        if (code == 1 && !take_word(verb, last, optarg, &count))
            return false;
        for (int i = 0; verb->flags[i].name; i++) {
            if (options[i + 1].val == code) {
                last = &verb->flags[i];
                if (!store(last, optarg ? optarg : ""))
                    return false;
            }
        }
    }
    for (int i = optind; i < argc; i++)
        take_word(verb, NULL, argv[i], &count);
    return count == verb->operand_count || FAIL("usage: %s %s", program_name, verb->usage);
}

bool parse_whole_numbers(const char *flag_name, const char *text, char separator, uint32_t low,
                         uint32_t high, uint32_t *numbers, int count)
{
    const char *next = text;
    for (int i = 0; text && i < count; i++) {
        char *end;
        unsigned long long number = strtoull(next, &end, 10);
        bool ends_well = tolower((unsigned char)*end) == (i + 1 < count ? separator : '\0');
        if (isdigit((unsigned char)*next) && ends_well && number >= low && number <= high) {
            numbers[i] = (uint32_t)number;
            next = end + 1;
        } else if (count == 1) {
            return FAIL("--%s is \"%s\"; it takes a whole number from %u to %u", flag_name, text,
                        low, high);
        } else {
            return FAIL("--%s is \"%s\"; it takes %d whole numbers from %u to %u, joined by \"%c\"",
                        flag_name, text, count, low, high, separator);
        }
    }
    return true;
}

bool parse_number(const char *flag_name, const char *text, float *number)
{
    if (!text)
        return true;
    char *end;
    *number = strtof(text, &end);
    return (end > text && !*end && isfinite(*number)) ||
           FAIL("--%s is \"%s\"; it takes a number, such as 2.5", flag_name, text);
}

int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(names[i], name) == 0)
            return i;
    }
    return -1;
}

void list_names(char *list, size_t size, const char *const *names)
{
    snprintf(list, size, "%s", names[0]);
    for (int i = 1; names[i]; i++) {
        size_t used = strlen(list);
        snprintf(list + used, size - used, "%s%s", names[i + 1] ? ", " : " or ", names[i]);
    }
}

bool parse_choice(const char *flag_name, const char *text, const char *const *names, int *choice)
{
    if (text)
        *choice = find_name(names, text);
    if (*choice >= 0)
        return true;
    char list[256];
    list_names(list, sizeof list, names);
    return FAIL("--%s is \"%s\"; it takes %s", flag_name, text, list);
}
