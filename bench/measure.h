/* Times the paths in turn, so that a busy machine slows all of them alike. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "paths.h"

/* Fills in the rows that are marked as measured. `rounds` of 0 means as many as fit the budget, or
 * enough for a 99th percentile if those fit it twice over. */
void bench_measure(bench_rig *rig, bench_result *result, uint32_t rounds, double budget_ms);

#endif
