/* Draws a sweep as SVG: frame time against what was varied, in one chart for each scene. */
#ifndef BENCH_PLOT_H
#define BENCH_PLOT_H

#include "report.h"

/* Reports a failure. */
bool bench_plot(const bench_report *run, const char *path);

#endif
