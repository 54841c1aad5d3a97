/* All that a run found, whether it was just measured or read from a file. A number that is not
 * known is NaN, and all text is printable. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "options.h"
#include "statistics.h"

#define BENCH_NAME_SIZE 1024
#define BENCH_REASON_SIZE 160
#define BENCH_QUIET_CPU_SHARE 0.8
#define BENCH_MOST_FIGURES 4
#define BENCH_COMPARISON_COUNT 3

/* In the order in which they run. The floor repeats the merged frame, so it follows that. */
typedef enum bench_path {
    BENCH_STOCK_IMMEDIATE,
    BENCH_STOCK_ARRAYS,
    BENCH_PER_PACKET,
    BENCH_MERGED,
    BENCH_FLOOR,
    BENCH_GLOW_64,    /* merged, with the widest glow rather than one of 8 pixels */
    BENCH_NO_EFFECTS, /* merged, with the stock look */
    BENCH_PATH_COUNT
} bench_path;

typedef enum bench_time {
    BENCH_SUBMIT, /* until the last call returns */
    BENCH_CPU,    /* the part of that in which the thread was running */
    BENCH_FRAME,  /* until glFinish returns */
    BENCH_GPU,    /* between two timestamp queries */
    BENCH_TIME_COUNT
} bench_time;

typedef enum bench_count {
    BENCH_DRAW_CALLS,
    BENCH_ALLOCATIONS,
    BENCH_COUNT_COUNT
} bench_count;

/* What was drawn, and how it was timed. */
typedef enum bench_condition {
    BENCH_MODELS,
    BENCH_TRIANGLES,
    BENCH_FRAME_WIDTH,
    BENCH_FRAME_HEIGHT,
    BENCH_RUN_LENGTH, /* models between barriers; two results are of one job if they agree so far */
    BENCH_PACKETS,
    BENCH_ROUNDS,
    BENCH_CPU_SHARE, /* of the submit time of all paths together */
    BENCH_CONDITION_COUNT
} bench_condition;

/* As in the JSON. Each list ends with NULL. */
extern const char *const bench_path_names[],
    *const bench_time_names[], *const bench_count_names[], *const bench_condition_names[],
                                                               *const bench_sweep_names[];

/* One path's figures, for a frame. */
typedef struct bench_row {
    bool measured;
    char skipped[BENCH_REASON_SIZE]; /* why not; empty if the path is not meant for the scene */
    bench_summary times[BENCH_TIME_COUNT];
    double counts[BENCH_COUNT_COUNT];
} bench_row;

/* A scene, or one step of its sweep. */
typedef struct bench_result {
    char name[BENCH_NAME_SIZE + 32]; /* the scene's, and then the step */
    char scene[BENCH_NAME_SIZE];
    double conditions[BENCH_CONDITION_COUNT];
    bench_summary calibration; /* of a fixed job, which shows how fast the processor was */
    bench_row rows[BENCH_PATH_COUNT];
} bench_result;

/* A measure that draws no picture. It sets figures of Marrow's beside a baseline's. */
typedef struct bench_comparison {
    const char *name;
    const char *labels[BENCH_MOST_FIGURES]; /* in pairs: the baseline's, then Marrow's */
    void (*measure)(const bench_options *options, double *figures);
} bench_comparison;

/* The last measures the whole process, so it must run alone. */
extern const bench_comparison bench_poses, bench_memory, bench_uploads;
extern const bench_comparison *const bench_comparisons[BENCH_COMPARISON_COUNT];

/* Owns its results, which the holder frees. */
typedef struct bench_report {
    char renderer[256]; /* empty if no scene was drawn */
    bool only_gl33;
    bench_sweep sweep;
    bench_result *results;
    size_t count;
    bool has_figures[BENCH_COMPARISON_COUNT];
    double figures[BENCH_COMPARISON_COUNT][BENCH_MOST_FIGURES];
} bench_report;

/* The table, in pieces so that each can appear when it is known. */
void bench_print_result(const bench_report *run, const bench_result *result);
void bench_print_ending(const bench_report *run);

/* The caller deletes it. */
cJSON *bench_report_to_json(const bench_report *run);

/* Reads that JSON, also an older one that has medians only. Reports a failure. */
bool bench_report_read(bench_report *run, const char *path);

/* Draws a sweep as SVG, in one chart for each scene. Reports a failure. */
bool bench_plot(const bench_report *run, const char *path);

/* Each is the program's exit status. */
typedef enum bench_verdict {
    BENCH_NO_WORSE = STATUS_SUCCESS,
    BENCH_NOT_COMPARABLE = STATUS_FAILURE,
    BENCH_WORSE = 3
} bench_verdict;

/* Says what changed between two runs. A time must change by the fraction `tolerance`, on top of the
 * noise. The findings are added to `json`, or printed if that is NULL. Why runs are not comparable
 * goes to standard error. */
bench_verdict bench_compare(const bench_report *old, const bench_report *now, double tolerance,
                            cJSON *json);

#endif
