#include "arguments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

/* The option that `length` letters name, or are the start of and of no other. NULL if none is. */
static const flag *find_flag(const syntax *verb, const char *name, size_t length)
{
    const flag *found = NULL;
    int count = 0;
    for (const flag *each = verb->flags; each->name; each++) {
        if (strncmp(each->name, name, length) != 0)
            continue;
        if (each->name[length] == '\0')
            return each;
        found = each;
        count++;
    }
    return count == 1 && length > 0 ? found : NULL;
}

static const flag *find_letter(const syntax *verb, char letter)
{
    const flag *each = verb->flags;
    while (each->name && each->letter != letter)
        each++;
    return each->name ? each : NULL;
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
    if (*count >= abs(verb->operand_count) && is_list(last))
        return store(last, word);
    if ((*count)++ < verb->operand_count || verb->operand_count == ONE_OR_MORE)
        verb->operands[*count - 1] = word;
    return true;
}

/* Takes --name, --name=VALUE, --name VALUE, -x, -xVALUE or -x VALUE, and leaves `*at` on the last
 * word of it. NULL after a failure. */
static const flag *take_option(const syntax *verb, int argc, char **argv, int *at)
{
    const char *word = argv[*at];
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const flag *given =
        is_long ? find_flag(verb, word + 2, length - 2) : find_letter(verb, word[1]);
    const char *value = word[length] ? word + length + is_long : NULL;
    if (given && given->value_name && !value && *at + 1 < argc)
        value = argv[++*at];
    if (given && !given->value_name == !value)
        return store(given, value ? value : "") ? given : NULL;
    const char *cause = given     ? (value ? "takes no value" : "needs a value")
                        : is_long ? "is not an option"
                                  : "is not an option, and names take two dashes";
    /* A program without verbs gives an empty one. */
    report("%.*s %s; see %s %s%s--help", given || is_long ? (int)strlen(word) : 2, word, cause,
           program_name, argv[0], *argv[0] ? " " : "");
    return NULL;
}

bool parse_arguments(const syntax *verb, int argc, char **argv, exit_status *status)
{
    *status = STATUS_USAGE;
    const flag *last = NULL;
    int count = 0, at = 1;
    for (; at < argc && strcmp(argv[at], "--") != 0; at++) {
        const char *word = argv[at];
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(verb);
            *status = STATUS_SUCCESS;
            return false;
        }
        bool is_option = word[0] == '-' && word[1];
        if (is_option)
            last = take_option(verb, argc, argv, &at);
        if (is_option ? !last : !take_word(verb, last, word, &count))
            return false;
    }
    while (++at < argc)
        take_word(verb, NULL, argv[at], &count);
    return (verb->operand_count == ONE_OR_MORE ? count > 0 : count == verb->operand_count) ||
           FAIL("usage: %s %s", program_name, verb->usage);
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

bool parse_color(const char *flag_name, const char *text, mrw_rgb *color)
{
    uint32_t channels[3] = {color->r, color->g, color->b};
    bool valid = parse_whole_numbers(flag_name, text, ',', 0, 255, channels, 3);
    *color = (mrw_rgb){(uint8_t)channels[0], (uint8_t)channels[1], (uint8_t)channels[2]};
    return valid;
}

bool parse_number(const char *flag_name, const char *text, double low, double high, double *number)
{
    if (!text)
        return true;
    char *end;
    *number = strtod(text, &end);
    if (end == text || *end)
        return FAIL("--%s is \"%s\"; it takes a number, such as 2.5", flag_name, text);
    return (*number >= low && *number <= high) ||
           FAIL("--%s is \"%s\"; it takes a number from %.10g to %.10g", flag_name, text, low,
                high);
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

bool parse_set(const char *flag_name, const char *text, const char *const *names, uint32_t *bits)
{
    while (text) {
        char word[32], list[256];
        size_t length = strcspn(text, ", ");
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        int found = find_name(names, word);
        if (found < 0 && strcasecmp(word, "all") != 0) {
            list_names(list, sizeof list, names);
            return FAIL("--%s has \"%s\"; it takes all, or any of %s, joined by commas", flag_name,
                        word, list);
        }
        *bits |= found < 0 ? UINT32_MAX : 1u << found;
        text += length + strspn(text + length, ", ");
        text = *text ? text : NULL;
    }
    return true;
}
