#include "arguments.h"

#include <assert.h>
#include <ctype.h>

#define MAX_FLAGS 64

static const verb *parsed;
static const char *values[MAX_FLAGS][MAX_LIST_VALUES + 1]; /* for each of its flags */

/* The option that `length` letters name, or are the start of and of no other. NULL if none is. */
static const flag *find_flag(const char *name, size_t length)
{
    const flag *found = NULL;
    int count = 0;
    for (const flag *each = parsed->flags; each->name; each++) {
        if (strncmp(each->name, name, length) != 0)
            continue;
        if (each->name[length] == '\0')
            return each;
        found = each;
        count++;
    }
    return count == 1 && length > 0 ? found : NULL;
}

static const flag *find_letter(char letter)
{
    return letter == 'o' ? find_flag("out", 3) : NULL;
}

static void print_help(void)
{
    printf("Usage: %s %s\n%s\n\n", program_name, parsed->usage, parsed->summary);
    for (const flag *each = parsed->flags; each->name; each++)
        printf("  %-4s%-26s%s\n", each == find_letter('o') ? "-o," : "",
               format_text("--%s %s", each->name, each->value_name ? each->value_name : ""),
               each->help);
    printf("\nExample: %s %s\n", program_name, parsed->example);
}

static bool is_list(const flag *given)
{
    return given && given->value_name && strstr(given->value_name, "...");
}

static void store(const flag *given, const char *word)
{
    assert(given - parsed->flags < MAX_FLAGS);
    const char **list = values[given - parsed->flags];
    size_t count = 0;
    while (is_list(given) && list[count])
        count++;
    if (count == MAX_LIST_VALUES)
        die_of_usage("--%s takes at most %d values", given->name, MAX_LIST_VALUES);
    list[count] = word;
}

/* Takes --name, --name=VALUE, --name VALUE, -x, -xVALUE or -x VALUE, and leaves `*at` on the last
 * word of it. */
static const flag *take_option(int argc, char **argv, int *at)
{
    const char *word = argv[*at];
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const flag *given = is_long ? find_flag(word + 2, length - 2) : find_letter(word[1]);
    const char *value = word[length] ? word + length + is_long : NULL;
    if (given && given->value_name && !value && *at + 1 < argc)
        value = argv[++*at];
    if (given && !given->value_name == !value) {
        store(given, value ? value : "");
        return given;
    }
    const char *cause = given     ? (value ? "takes no value" : "needs a value")
                        : is_long ? "is not an option"
                                  : "is not an option, and names take two dashes";
    /* A program without verbs gives an empty one. */
    die_of_usage("%.*s %s; see %s %s%s--help", given || is_long ? (int)strlen(word) : 2, word,
                 cause, program_name, argv[0], *argv[0] ? " " : "");
}

/* The operands are gathered at the front of argv, over words that have been read. */
char **parse_arguments(const verb *wanted, int argc, char **argv)
{
    parsed = wanted;
    const flag *last = NULL;
    int count = 0, at = 1;
    for (; at < argc && strcmp(argv[at], "--") != 0; at++) {
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) {
            print_help();
            end_program(STATUS_SUCCESS);
        }
        if (argv[at][0] == '-' && argv[at][1])
            last = take_option(argc, argv, &at);
        else if (count >= abs(wanted->operand_count) && is_list(last))
            store(last, argv[at]);
        else
            argv[++count] = argv[at];
    }
    while (++at < argc)
        argv[++count] = argv[at];
    if (wanted->operand_count == ONE_OR_MORE ? count == 0 : count != wanted->operand_count)
        die_of_usage("usage: %s %s", program_name, wanted->usage);
    argv[count + 1] = NULL;
    return argv + 1;
}

const char *const *list_option(const char *name)
{
    static const char *const none[] = {NULL};
    const flag *found = find_flag(name, strlen(name));
    return found && strcmp(found->name, name) == 0 ? values[found - parsed->flags] : none;
}

const char *option(const char *name)
{
    return list_option(name)[0];
}

bool any_option(const char *const *names)
{
    while (*names && !option(*names))
        names++;
    return *names != NULL;
}

void numbers_option(const char *name, char separator, uint32_t low, uint32_t high,
                    uint32_t *numbers, int count)
{
    const char *text = option(name), *next = text;
    for (int i = 0; text && i < count; i++) {
        char *end;
        unsigned long long number = strtoull(next, &end, 10);
        bool ends_well = tolower((unsigned char)*end) == (i + 1 < count ? separator : '\0');
        if (isdigit((unsigned char)*next) && ends_well && number >= low && number <= high) {
            numbers[i] = (uint32_t)number;
            next = end + 1;
        } else if (count == 1) {
            die_of_usage("--%s is \"%s\"; it takes a whole number from %u to %u", name, text, low,
                         high);
        } else {
            die_of_usage(
                "--%s is \"%s\"; it takes %d whole numbers from %u to %u, joined by \"%c\"", name,
                text, count, low, high, separator);
        }
    }
}

uint32_t whole_option(const char *name, uint32_t low, uint32_t high, uint32_t fallback)
{
    numbers_option(name, 0, low, high, &fallback, 1);
    return fallback;
}

mrw_rgb color_option(const char *name, mrw_rgb fallback)
{
    uint32_t channels[3] = {fallback.r, fallback.g, fallback.b};
    numbers_option(name, ',', 0, 255, channels, 3);
    return (mrw_rgb){(uint8_t)channels[0], (uint8_t)channels[1], (uint8_t)channels[2]};
}

double number_option(const char *name, double low, double high, double fallback)
{
    const char *text = option(name);
    if (!text)
        return fallback;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end)
        die_of_usage("--%s is \"%s\"; it takes a number, such as 2.5", name, text);
    if (!(number >= low && number <= high))
        die_of_usage("--%s is \"%s\"; it takes a number from %.10g to %.10g", name, text, low,
                     high);
    return number;
}

int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(names[i], name) == 0)
            return i;
    }
    return -1;
}

const char *list_names(const char *const *names)
{
    const char *list = names[0];
    for (int i = 1; names[i]; i++)
        list = format_text("%s%s%s", list, names[i + 1] ? ", " : " or ", names[i]);
    return list;
}

int choice_option(const char *name, const char *const *names)
{
    int choice = option(name) ? find_name(names, option(name)) : 0;
    if (choice < 0)
        die_of_usage("--%s is \"%s\"; it takes %s", name, option(name), list_names(names));
    return choice;
}

uint32_t set_option(const char *name, const char *const *names)
{
    uint32_t bits = 0;
    for (const char *const *value = list_option(name); *value; value++) {
        const char *text = *value;
        do {
            size_t length = strcspn(text, ", ");
            const char *word = format_text("%.*s", (int)length, text);
            int found = find_name(names, word);
            if (found < 0 && strcasecmp(word, "all") != 0)
                die_of_usage("--%s has \"%.31s\"; it takes all, or any of %s, joined by commas",
                             name, word, list_names(names));
            bits |= found < 0 ? UINT32_MAX : 1u << found;
            text += length + strspn(text + length, ", ");
        } while (*text);
    }
    return bits;
}
