#include "report.h"

#include <math.h>

const char *const bench_path_names[] = {"stock_immediate", "stock_arrays", "per_packet", "merged",
                                        "floor",           "glow_64",      "no_effects", NULL};
const char *const bench_time_names[] = {"submit", "cpu", "frame", "gpu", NULL};
const char *const bench_count_names[] = {"draw_calls", "allocations", NULL};
const char *const bench_condition_names[] = {
    "models", "triangles", "width", "height", "run_length", "packets", "rounds", "cpu_share", NULL};
const char *const bench_sweep_names[] = {"none", "models", "barriers", NULL};

const bench_comparison *const bench_comparisons[] = {&bench_poses, &bench_memory, &bench_uploads};

static void print_cell(int width, int decimals, double value, char unit)
{
    if (isfinite(value))
        printf(" %*.*f%c", width - 2, decimals, value, unit);
    else
        printf("%*s", width, "- ");
}

static void print_rate(int width, double count, double milliseconds)
{
    double rate = count / milliseconds * 1e3;
    const char *unit = " kMGT";
    for (; rate >= 1e3 && unit[1]; unit++)
        rate /= 1e3;
    print_cell(width, rate < 10 ? 2 : rate < 100, rate, *unit);
}

static void print_row(const bench_result *result, bench_path path)
{
    const bench_row *row = &result->rows[path];
    const double *frame = row->times[BENCH_FRAME].of;
    bool has_p99 = !isnan(frame[BENCH_P99]), has_spread = result->conditions[BENCH_ROUNDS] > 2;
    printf("%-15s", bench_path_names[path]);
    print_cell(11, 3, row->times[BENCH_SUBMIT].of[BENCH_MEDIAN], ' ');
    print_cell(10, 3, frame[BENCH_MEDIAN], ' ');
    print_cell(7, 1, has_spread ? 100 * bench_spread(&row->times[BENCH_FRAME]) : NAN, '%');
    print_cell(10, 3, frame[has_p99 ? BENCH_P99 : BENCH_MAX], has_p99 ? ' ' : '*');
    print_cell(10, 3, row->times[BENCH_GPU].of[BENCH_MEDIAN], ' ');
    print_rate(10, result->conditions[BENCH_PACKETS], frame[BENCH_MEDIAN]);
    print_rate(13, result->conditions[BENCH_TRIANGLES], frame[BENCH_MEDIAN]);
    print_cell(13, 0, row->counts[BENCH_DRAW_CALLS], ' ');
    printf("%12.0f\n", row->counts[BENCH_ALLOCATIONS]);
}

void bench_print_result(const bench_report *run, const bench_result *result)
{
    const double *of = result->conditions;
    if (result == run->results)
        printf("renderer: %s\n", run->renderer);
    printf("\n%s", result->name);
    if (!isnan(of[BENCH_MODELS]))
        printf(" (models: %.0f, packets: %.0f, triangles: %.0f, size: %.0fx%.0f, rounds: %.0f)",
               of[BENCH_MODELS], of[BENCH_PACKETS], of[BENCH_TRIANGLES], of[BENCH_FRAME_WIDTH],
               of[BENCH_FRAME_HEIGHT], of[BENCH_ROUNDS]);
    puts("\npath            submit_ms  frame_ms  spread   p99_ms    gpu_ms  packets/s  triangles/s"
         "  draw_calls  allocations");
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (result->rows[path].measured)
            print_row(result, path);
        else if (result->rows[path].skipped[0])
            printf("%-16snot run: %s\n", bench_path_names[path], result->rows[path].skipped);
    }
    if (of[BENCH_CPU_SHARE] < BENCH_QUIET_CPU_SHARE)
        printf("The thread ran for only %.0f%% of the submit time. A busy machine inflates long "
               "frames most.\n",
               100 * of[BENCH_CPU_SHARE]);
    fflush(stdout);
}

void bench_print_ending(const bench_report *run)
{
    bool lacks_p99 = false;
    for (size_t i = 0; i < run->count; i++)
        lacks_p99 |= run->results[i].conditions[BENCH_ROUNDS] < BENCH_P99_SAMPLES;
    if (lacks_p99)
        printf("\n* The slowest frame. A 99th percentile takes --rounds %d or more.\n",
               BENCH_P99_SAMPLES);
    const char *gap = run->count ? "\n" : "";
    for (size_t i = 0; i < BENCH_COMPARISON_COUNT; i++) {
        const char *const *labels = bench_comparisons[i]->labels;
        for (size_t j = 0; run->has_figures[i] && j < BENCH_MOST_FIGURES && labels[j]; j++) {
            double figure = run->figures[i][j];
            printf("%s%-10s%-16s%13.*f\n", gap, bench_comparisons[i]->name, labels[j],
                   figure < 1e3 ? 3 : 0, figure);
            gap = "";
        }
    }
}
