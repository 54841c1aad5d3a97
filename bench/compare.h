/* Says what changed between two runs, beyond their noise. */
#ifndef BENCH_COMPARE_H
#define BENCH_COMPARE_H

#include "report.h"

/* Each is the program's exit status. */
typedef enum bench_verdict {
    BENCH_NO_WORSE = STATUS_SUCCESS,
    BENCH_NOT_COMPARABLE = STATUS_FAILURE,
    BENCH_WORSE = 3
} bench_verdict;

/* A time must change by the fraction `tolerance`, on top of the noise. The findings are added to
 * `json`, or printed if that is NULL. Why runs are not comparable goes to standard error. */
bench_verdict bench_compare(const bench_report *old, const bench_report *now, double tolerance,
                            cJSON *json);

#endif
