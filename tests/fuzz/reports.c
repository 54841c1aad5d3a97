/* The benchmark's stored reports, through to their comparison and plot. */
#include "fuzz.h"

#include <bench/report.h>

#include <stdlib.h>

#define COUNTS "'draw_calls': 3, 'allocations': 0}"

static void write_seeds(void)
{
    FUZZ_SEED(fuzz_text(
        "{'renderer': 'a (b)', 'gl33': false, 'sweep': 'models', 'scenes': {"
        "'a:1': {'stock_arrays': {'submit_ms': 2, 'frame_ms': 3, " COUNTS ", 'merged': {"
        "'cpu_ms': 1, 'frame_ms': 2, 'frame_q1_ms': 1, 'frame_q3_ms': 4, " COUNTS "},"
        "'a:2': {'per_packet': {'frame_ms': 9, 'gpu_ms': 1, " COUNTS "}}, 'conditions': {"
        "'a:1': {'scene': 'a', 'models': 1, 'rounds': 9, 'cpu_share': 1, 'calibration_ms': 1},"
        "'a:2': {'scene': 'a', 'models': 2, 'run_length': 2, 'skipped': {'floor': 'why'}}},"
        "'memory': {'raw_bytes': 1, 'gpu_bytes': 2}}"));
}

static void run(test_host *host)
{
    bench_report stored;
    if (bench_report_read(&stored, fuzz_write_file("run.json", &host->files.files[0]))) {
        cJSON *json = bench_report_to_json(&stored);
        REQUIRE(bench_compare(&stored, &stored, 0, json) != BENCH_WORSE);
        cJSON_Delete(json);
        bench_plot(&stored, "/dev/null");
    }
    free(stored.results);
    release_kept();
}

const fuzz_target fuzz_reports = {"reports", {{"run.json", FUZZ_JSON}}, write_seeds, run, true};
