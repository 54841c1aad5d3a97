/* As much of a test framework as these tests need. Debian has no cmocka for Windows. */
#ifndef TESTS_PROXY_CHECK_H
#define TESTS_PROXY_CHECK_H

#include <stdbool.h>

/* A failure ends the program. `subject` says which of a loop's cases it was. */
#define CHECK(condition, subject)                                                                  \
    ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, #condition, subject))
_Noreturn void check_fail(const char *file, int line, const char *condition, const char *subject);

#define RUN(test) (check_announce(#test), (test)())
void check_announce(const char *test);

#endif
