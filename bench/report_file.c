/* A report as JSON, which docs/reference/benchmark.md describes. */
#include "report.h"

#include <cli/scene.h>

#include <math.h>
#include <string.h>

#define MAX_RESULTS 8192u

static const char *time_key(char key[32], const char *time, bench_statistic statistic)
{
    static const char *const infixes[] = {"", "_q1", "_q3", "_p99", "_max"};
    snprintf(key, 32, "%s%s_ms", time, infixes[statistic]);
    return key;
}

static void add_summary(cJSON *object, const char *time, const bench_summary *summary)
{
    for (bench_statistic i = 0; i < BENCH_STATISTIC_COUNT; i++)
        add_number(object, time_key((char[32]){0}, time, i), summary->of[i]);
}

static void add_row(cJSON *object, const bench_result *result, const bench_row *row)
{
    for (bench_time time = 0; time < BENCH_TIME_COUNT; time++)
        add_summary(object, bench_time_names[time], &row->times[time]);
    for (bench_count count = 0; count < BENCH_COUNT_COUNT; count++)
        add_number(object, bench_count_names[count], row->counts[count]);
    double seconds = row->times[BENCH_FRAME].of[BENCH_MEDIAN] / 1e3;
    add_number(object, "packets_per_second", result->conditions[BENCH_PACKETS] / seconds);
    add_number(object, "triangles_per_second", result->conditions[BENCH_TRIANGLES] / seconds);
}

static void add_result(cJSON *paths, cJSON *conditions, const bench_result *result)
{
    or_exit(cJSON_AddStringToObject(conditions, "scene", result->scene));
    for (bench_condition i = 0; i < BENCH_CONDITION_COUNT; i++)
        add_number(conditions, bench_condition_names[i], result->conditions[i]);
    add_summary(conditions, "calibration", &result->calibration);
    cJSON *skipped = or_exit(cJSON_AddObjectToObject(conditions, "skipped"));
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        const bench_row *row = &result->rows[path];
        if (row->measured)
            add_row(cJSON_AddObjectToObject(paths, bench_path_names[path]), result, row);
        else if (row->skipped[0])
            or_exit(cJSON_AddStringToObject(skipped, bench_path_names[path], row->skipped));
    }
}

cJSON *bench_report_to_json(const bench_report *run)
{
    cJSON *root = or_exit(cJSON_CreateObject());
    if (run->count) {
        or_exit(cJSON_AddStringToObject(root, "renderer", run->renderer));
        or_exit(cJSON_AddBoolToObject(root, "gl33", run->only_gl33));
        or_exit(cJSON_AddStringToObject(root, "sweep", bench_sweep_names[run->sweep]));
        cJSON *scenes = cJSON_AddObjectToObject(root, "scenes");
        cJSON *conditions = cJSON_AddObjectToObject(root, "conditions");
        for (const bench_result *each = run->results; each < run->results + run->count; each++)
            add_result(or_exit(cJSON_AddObjectToObject(scenes, each->name)),
                       cJSON_AddObjectToObject(conditions, each->name), each);
    }
    for (size_t i = 0; i < BENCH_COMPARISON_COUNT; i++) {
        if (!run->has_figures[i])
            continue;
        cJSON *object = cJSON_AddObjectToObject(root, bench_comparisons[i]->name);
        for (size_t j = 0; j < BENCH_MOST_FIGURES && bench_comparisons[i]->labels[j]; j++)
            add_number(object, bench_comparisons[i]->labels[j], run->figures[i][j]);
    }
    return root;
}

static double read_number(const mrw_json *value)
{
    bool found = mrw_json_numbers(value, 1, &(mrw_json_range){0, 1e15, false}, &(float){0});
    return found ? value->number : NAN;
}

static void read_text(const mrw_json *value, char *text, size_t size)
{
    if (mrw_json_text(value))
        mrw_make_printable(text, size, value->text);
}

/* Keys that are not known pass, since a later version may have written them. */
static const mrw_json *as_object(const mrw_json *value)
{
    bool fits = mrw_json_collection(value, MRW_JSON_OBJECT, MAX_RESULTS);
    return fits && value->count <= MAX_RESULTS ? value : NULL;
}

static bench_summary read_summary(const mrw_json *object, const char *time)
{
    bench_summary summary;
    for (bench_statistic i = 0; i < BENCH_STATISTIC_COUNT; i++)
        summary.of[i] = read_number(mrw_json_optional(object, time_key((char[32]){0}, time, i)));
    return summary;
}

static void read_result(const mrw_json *paths, const mrw_json *conditions, bench_result *result)
{
    mrw_make_printable(result->name, sizeof result->name, paths->key);
    mrw_make_printable(result->scene, sizeof result->scene, paths->key);
    read_text(mrw_json_optional(conditions, "scene"), result->scene, sizeof result->scene);
    for (bench_condition i = 0; i < BENCH_CONDITION_COUNT; i++)
        result->conditions[i] =
            read_number(mrw_json_optional(conditions, bench_condition_names[i]));
    result->calibration = read_summary(conditions, "calibration");
    const mrw_json *skipped = as_object(mrw_json_optional(conditions, "skipped"));
    paths = as_object(paths);
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        const char *name = bench_path_names[path];
        const mrw_json *object = as_object(mrw_json_optional(paths, name));
        bench_row *row = &result->rows[path];
        row->measured = mrw_json_required(object, "frame_ms") != NULL;
        read_text(mrw_json_optional(skipped, name), row->skipped, sizeof row->skipped);
        for (bench_time time = 0; time < BENCH_TIME_COUNT; time++)
            row->times[time] = read_summary(object, bench_time_names[time]);
        for (bench_count count = 0; count < BENCH_COUNT_COUNT; count++)
            row->counts[count] = read_number(mrw_json_required(object, bench_count_names[count]));
    }
}

static void read_scenes(const mrw_json *root, const mrw_json *scenes, bench_report *run)
{
    read_text(mrw_json_required(root, "renderer"), run->renderer, sizeof run->renderer);
    mrw_json_boolean(mrw_json_optional(root, "gl33"), &run->only_gl33);
    int32_t sweep = mrw_json_choice(mrw_json_optional(root, "sweep"), bench_sweep_names);
    run->sweep = sweep < 0 ? BENCH_SWEEP_NONE : (bench_sweep)sweep;
    const mrw_json *conditions = as_object(mrw_json_optional(root, "conditions"));
    run->results = allocate(scenes->count, sizeof *run->results);
    for (const mrw_json *paths = scenes->first; paths; paths = paths->next) {
        /* The lookup reports a name that is given twice. */
        if (mrw_json_required(scenes, paths->key))
            read_result(paths, as_object(mrw_json_optional(conditions, paths->key)),
                        &run->results[run->count++]);
    }
}

bool bench_report_read(bench_report *run, const char *path)
{
    *run = (bench_report){0};
    mrw_json *document = read_json_file(path);
    const mrw_json *root = as_object(document);
    const mrw_json *scenes = as_object(mrw_json_optional(root, "scenes"));
    if (scenes)
        read_scenes(root, scenes, run);
    bool has_any = run->count > 0;
    for (size_t i = 0; i < BENCH_COMPARISON_COUNT; i++) {
        const mrw_json *object = as_object(mrw_json_optional(root, bench_comparisons[i]->name));
        has_any |= run->has_figures[i] = object != NULL;
        const char *const *labels = bench_comparisons[i]->labels;
        for (size_t j = 0; j < BENCH_MOST_FIGURES && labels[j]; j++)
            run->figures[i][j] = read_number(mrw_json_optional(object, labels[j]));
    }
    bool is_sound = mrw_json_verify(document, NULL);
    mrw_json_destroy(document);
    return is_sound && (has_any || FAIL("%s: it has no results of marrow-bench --json", path));
}
