#include "statistics.h"

#include <marrow/base.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

double bench_now_ms(void)
{
    return (double)mrw_clock_ns() / 1e6;
}

double bench_thread_ms(void)
{
#ifdef _WIN32
    /* GetThreadTimes moves in steps that are longer than a frame. */
    return bench_now_ms();
#else
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
#endif
}

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, uint32_t count, double fraction)
{
    double place = fraction * (count - 1), below = sorted[(uint32_t)place];
    return below + (place - floor(place)) * (sorted[(uint32_t)ceil(place)] - below);
}

bench_summary bench_summarize(double *values, uint32_t count)
{
    if (count == 0)
        return (bench_summary){{NAN, NAN, NAN, NAN, NAN}};
    qsort(values, count, sizeof *values, ascending);
    return (bench_summary){{
        [BENCH_MEDIAN] = quantile(values, count, 0.5),
        [BENCH_Q1] = quantile(values, count, 0.25),
        [BENCH_Q3] = quantile(values, count, 0.75),
        [BENCH_P99] = count < BENCH_P99_SAMPLES ? NAN : values[count - 1 - count / 100],
        [BENCH_MAX] = values[count - 1],
    }};
}

double bench_median(double *values, uint32_t count)
{
    return bench_summarize(values, count).of[BENCH_MEDIAN];
}

double bench_spread(const bench_summary *summary)
{
    return (summary->of[BENCH_Q3] - summary->of[BENCH_Q1]) / 2 / summary->of[BENCH_MEDIAN];
}
