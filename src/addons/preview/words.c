#include "addons/preview/words.h"

#include "core/base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define DOS_END_OF_FILE '\x1A'

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v' ||
           letter == DOS_END_OF_FILE;
}

/* A backslash that ends a line joins it to the next. */
static bool at_continuation(const mrw_words *words)
{
    return *words->next == '\\' && words->end - words->next > 1 && is_line_end(words->next[1]);
}

static void pass_line_end(mrw_words *words)
{
    if (*words->next++ == '\r' && words->next < words->end && *words->next == '\n')
        words->next++;
    words->line++;
}

/* A mark may stand anywhere that a blank may, since files get joined end to end. */
static void pass_blanks(mrw_words *words)
{
    while (words->next < words->end) {
        if (is_blank(*words->next)) {
            words->next++;
        } else if (at_continuation(words)) {
            words->next++;
            pass_line_end(words);
        } else if (words->end - words->next >= 3 && memcmp(words->next, BYTE_ORDER_MARK, 3) == 0) {
            words->next += 3;
        } else {
            break;
        }
    }
}

bool mrw_words_take(mrw_words *words, mrw_word *word)
{
    pass_blanks(words);
    if (words->next == words->end || is_line_end(*words->next) || *words->next == '#')
        return false;
    word->start = words->next;
    while (words->next < words->end && !is_blank(*words->next) && !is_line_end(*words->next) &&
           !at_continuation(words))
        words->next++;
    word->end = words->next;
    return true;
}

bool mrw_words_next_statement(mrw_words *words)
{
    /* What is passed over is not joined: a comment may end in the name of a Windows folder. */
    while (words->next < words->end && !is_line_end(*words->next))
        words->next++;
    if (words->next < words->end)
        pass_line_end(words);
    return words->next < words->end;
}

bool mrw_word_accept(mrw_word *word, char letter)
{
    bool found = word->start < word->end && *word->start == letter;
    word->start += found;
    return found;
}

static bool starts_with_digit(const mrw_word *word)
{
    return word->start < word->end && *word->start >= '0' && *word->start <= '9';
}

static int take_sign(mrw_word *word)
{
    if (mrw_word_accept(word, '-'))
        return -1;
    mrw_word_accept(word, '+');
    return 1;
}

bool mrw_word_take_integer(mrw_word *word, int32_t *value)
{
    int sign = take_sign(word);
    bool has_digits = starts_with_digit(word);
    int32_t size = 0;
    for (; starts_with_digit(word); word->start++)
        size = size < INT32_MAX / 10 ? size * 10 + (*word->start - '0') : INT32_MAX;
    *value = sign * size;
    return has_digits;
}

bool mrw_word_to_float(mrw_word word, float *value)
{
    double number;
    if (!mrw_parse_number(word.start, word.end, &number) || fabs(number) > FLT_MAX)
        return false;
    *value = (float)number;
    return true;
}
