#include "check.h"

#include <stdio.h>
#include <stdlib.h>

void check_fail(const char *file, int line, const char *condition, const char *subject)
{
    printf("%s:%d: %s fails for \"%s\"\n", file, line, condition, subject);
    exit(1);
}

void check_announce(const char *test)
{
    printf("%s\n", test);
    fflush(stdout);
}
