/* The benchmark cannot go on past a failure, so it ends there, with exit status 1. */
#ifndef BENCH_FAIL_H
#define BENCH_FAIL_H

#include <cli/cli.h>

static inline _Noreturn void bench_fail(const char *subject, const char *problem)
{
    die("%s: %s", subject, problem);
}

#endif
