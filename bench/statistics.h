/* Clocks, and what a series of their times comes down to. */
#ifndef BENCH_STATISTICS_H
#define BENCH_STATISTICS_H

#include <stdint.h>

#define BENCH_P99_SAMPLES 100 /* with fewer, none can be said to lie past the 99th percentile */

/* In milliseconds from any start. The second stands still while this thread waits, or another
 * process has its core. */
double bench_now_ms(void);
double bench_thread_ms(void);

typedef enum bench_statistic {
    BENCH_MEDIAN,
    BENCH_Q1,
    BENCH_Q3,
    BENCH_P99,
    BENCH_MAX,
    BENCH_STATISTIC_COUNT
} bench_statistic;

/* Each is NaN where it is not known. */
typedef struct bench_summary {
    double of[BENCH_STATISTIC_COUNT];
} bench_summary;

/* Both sort the values, of which there may be none. */
bench_summary bench_summarize(double *values, uint32_t count);
double bench_median(double *values, uint32_t count);

/* Half the distance between the quartiles, as a fraction of the median. */
double bench_spread(const bench_summary *summary);

#endif
