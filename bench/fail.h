/* The benchmark cannot go on past a failure, so it ends there, with exit status 1. */
#ifndef BENCH_FAIL_H
#define BENCH_FAIL_H

#include <marrow/text.h>

#include <stdio.h>
#include <stdlib.h>

/* For a stranger's path. It lasts until the end of the block. */
#define BENCH_PRINTABLE(text) mrw_make_printable((char[1024]){0}, 1024, text)

static inline _Noreturn void bench_fail(const char *subject, const char *problem)
{
    fprintf(stderr, "marrow-bench: %s: %s\n", BENCH_PRINTABLE(subject), problem);
    exit(1);
}

#endif
