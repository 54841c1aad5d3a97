/* Splits a Wavefront file into statements, words and numbers, the same way in every locale. */
#ifndef MRW_PREVIEW_WORDS_H
#define MRW_PREVIEW_WORDS_H

#include <marrow/base.h>

/* A stretch of the file. It has no terminator. */
typedef struct mrw_word {
    const char *start, *end;
} mrw_word;

typedef struct mrw_words {
    const char *next, *end;
    uint32_t line; /* from 1 */
} mrw_words;

/* Takes the next word of this statement. False at its end, or at a comment. */
bool mrw_words_take(mrw_words *words, mrw_word *word);

/* Passes over the rest of this statement. False at the end of the file. */
bool mrw_words_next_statement(mrw_words *words);

/* Drops the word's first letter if it is this one. */
bool mrw_word_accept(mrw_word *word, char letter);

/* Drops a sign and digits from the word's start. False if there are no digits. It saturates. */
bool mrw_word_take_integer(mrw_word *word, int32_t *value);

/* Whether the whole word is a decimal number that a float can hold. */
bool mrw_word_to_float(mrw_word word, float *value);

#endif
