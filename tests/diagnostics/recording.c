#include "diagnostics/recording.h"

#include <string.h>

char test_text[4 << 20];
uint64_t test_now_ns;

static size_t text_size;

static bool append(void *user, const char *text, size_t size)
{
    (void)user;
    REQUIRE(text_size + size < sizeof test_text);
    memcpy(test_text + text_size, text, size);
    text_size += size;
    test_text[text_size] = '\0';
    return true;
}

mrw_writer test_writer(void)
{
    text_size = 0;
    test_text[0] = '\0';
    return (mrw_writer){append, NULL};
}

static bool refuse(void *user, const char *text, size_t size)
{
    REQUIRE(text_size == 0);
    append(user, text, size);
    return false;
}

mrw_writer test_refusing_writer(void)
{
    test_writer();
    return (mrw_writer){refuse, NULL};
}

size_t test_count_in_text(const char *words)
{
    size_t count = 0, length = strlen(words);
    for (size_t at = 0; at + length <= text_size; at++)
        count += test_text[at] == *words && memcmp(test_text + at, words, length) == 0;
    return count;
}

static uint64_t read_clock(void *user)
{
    (void)user;
    return test_now_ns;
}

mrw_clock test_clock(void)
{
    return (mrw_clock){read_clock, NULL};
}
