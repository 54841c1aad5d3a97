/* No time is judged by itself, since the machine may be another one, or busy. It must also have
 * changed against that of code which is not Marrow's, and which took turns with it in the same run.
 */
#include "report.h"

#include <math.h>

#define FEWEST_ROUNDS 8     /* for quartiles that can be believed */
#define SHORT_SPREAD 0.25   /* assumed with fewer */
#define UNKNOWN_SPREAD 0.1  /* assumed of a median that comes alone */
#define CLOCK_NOISE_MS 0.01 /* what a few cache misses and the clocks themselves add */

/* A comparison that is under way. */
typedef struct judge {
    double tolerance;
    cJSON *figures, *notes; /* NULL to print instead */
    uint32_t judged, worse, better;
    bool has_mismatch;
} judge;

/* One figure in both runs. It has changed if `factor` is past `limit` or its inverse. */
typedef struct finding {
    const char *scene, *path, *figure;
    double old, now, factor, limit;
} finding;

static void add_finding(judge *self, finding found)
{
    if (isnan(found.factor) || isnan(found.limit))
        return;
    bool worse = found.factor > found.limit, better = found.factor < 1 / found.limit;
    const char *verdict = worse ? "worse" : better ? "better" : "same";
    self->judged++;
    self->worse += worse;
    self->better += better;
    if (self->figures) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(self->figures, object);
        cJSON_AddStringToObject(object, "scene", found.scene);
        cJSON_AddStringToObject(object, "path", found.path);
        cJSON_AddStringToObject(object, "figure", found.figure);
        add_number(object, "old", found.old);
        add_number(object, "new", found.now);
        add_number(object, "factor", found.factor);
        add_number(object, "limit", found.limit);
        or_exit(cJSON_AddStringToObject(object, "verdict", verdict));
    } else if (worse || better) {
        printf("%-7s %s %s %s: %.*f to %.*f", verdict, found.scene, found.path, found.figure,
               found.limit > 1 ? 3 : 0, found.old, found.limit > 1 ? 3 : 0, found.now);
        if (found.limit > 1)
            printf(", judged as %.2fx (no change is %.2fx to %.2fx)", found.factor, 1 / found.limit,
                   found.limit);
        putchar('\n');
    }
}

static void add_note(judge *self, const char *scene, const char *note)
{
    const char *line = format_text("%s: %s", scene, note);
    if (self->notes)
        cJSON_AddItemToArray(self->notes, or_exit(cJSON_CreateString(line)));
    else
        printf("%-7s %s\n", "note", line);
}

static void refuse(judge *self, const char *scene, const char *figure, double old, double now)
{
    report("%s is another job than in the old run, so it is not compared: %s was %.0f, and is %.0f",
           scene, figure, old, now);
    self->has_mismatch = true;
}

/* Where the old run does not say what it drew, the calls of a path that does not merge show it. */
static bool is_same_job(judge *self, const bench_result *old, const bench_result *now,
                        bench_path unmerged)
{
    for (bench_condition i = 0; i <= BENCH_RUN_LENGTH; i++) {
        if (islessgreater(old->conditions[i], now->conditions[i])) {
            refuse(self, now->name, bench_condition_names[i], old->conditions[i],
                   now->conditions[i]);
            return false;
        }
    }
    double before = old->rows[unmerged].counts[BENCH_DRAW_CALLS];
    double after = now->rows[unmerged].counts[BENCH_DRAW_CALLS];
    if (!isunordered(old->conditions[BENCH_MODELS], now->conditions[BENCH_MODELS]) ||
        before == after)
        return true;
    refuse(self, now->name, "the number of meshes", before, after);
    return false;
}

/* On a quiet machine, submit time stands in for a CPU time that was not recorded. */
static const bench_summary *time_of(const bench_row *row, bench_time time)
{
    bool is_missing = time == BENCH_CPU && isnan(row->times[time].of[BENCH_MEDIAN]);
    return &row->times[is_missing ? BENCH_SUBMIT : time];
}

static double noise_of(const bench_result *result, const bench_summary *summary)
{
    double spread = bench_spread(summary);
    spread = isnan(spread) ? UNKNOWN_SPREAD : spread;
    if (result->conditions[BENCH_ROUNDS] < FEWEST_ROUNDS)
        spread = fmax(spread, SHORT_SPREAD);
    return hypot(spread, CLOCK_NOISE_MS / summary->of[BENCH_MEDIAN]);
}

/* Of two factors, the nearer to 1; and 1 if they point opposite ways. The second may be NaN. */
static double lesser_change(double first, double second)
{
    return isnan(second) ? first : fmax(fmin(first, fmax(second, 1)), fmin(second, 1));
}

static void compare_time(judge *self, const bench_result *const runs[2], bench_path path,
                         bench_time time, bool has_baseline)
{
    double medians[2], ratios[2][BENCH_Q3 + 1], noise = 0;
    for (size_t i = 0; i < 2; i++) {
        const bench_summary *own = time_of(&runs[i]->rows[path], time);
        const bench_summary *reference = has_baseline
                                             ? time_of(&runs[i]->rows[BENCH_STOCK_ARRAYS], time)
                                             : &runs[i]->calibration;
        medians[i] = own->of[BENCH_MEDIAN];
        for (bench_statistic each = 0; each <= BENCH_Q3; each++)
            ratios[i][each] = own->of[each] / reference->of[each];
        noise = hypot(noise, hypot(noise_of(runs[i], own), noise_of(runs[i], reference)));
    }
    if (!isfinite(noise))
        return;
    /* Where a core changes speed during a run, two medians can come from different speeds. */
    double factor = medians[1] / medians[0];
    for (bench_statistic each = 0; each <= BENCH_Q3; each++)
        factor = lesser_change(factor, ratios[1][each] / ratios[0][each]);
    const char *figure = format_text("%s_ms", bench_time_names[time]);
    add_finding(self, (finding){runs[1]->name, bench_path_names[path], figure, medians[0],
                                medians[1], factor, 1 + self->tolerance + noise});
}

static void compare_scene(judge *self, const bench_result *old, const bench_result *now)
{
    bool has_baseline =
        old->rows[BENCH_STOCK_ARRAYS].measured && now->rows[BENCH_STOCK_ARRAYS].measured;
    if (!is_same_job(self, old, now, has_baseline ? BENCH_STOCK_ARRAYS : BENCH_PER_PACKET))
        return;
    bool was_busy = old->conditions[BENCH_CPU_SHARE] < BENCH_QUIET_CPU_SHARE ||
                    now->conditions[BENCH_CPU_SHARE] < BENCH_QUIET_CPU_SHARE;
    if (!has_baseline &&
        isunordered(old->calibration.of[BENCH_MEDIAN], now->calibration.of[BENCH_MEDIAN]))
        add_note(self, now->name, "the runs share no reference, so only counts are judged");
    else if (was_busy)
        add_note(self, now->name, "a machine was busy, so frame and GPU times are not judged");

    for (bench_path path = BENCH_PER_PACKET; path < BENCH_PATH_COUNT; path++) {
        if (path == BENCH_FLOOR || !old->rows[path].measured || !now->rows[path].measured)
            continue;
        for (bench_time time = BENCH_CPU; time <= (was_busy ? BENCH_CPU : BENCH_GPU); time++)
            compare_time(self, (const bench_result *[]){old, now}, path, time, has_baseline);
        for (bench_count count = 0; count < BENCH_COUNT_COUNT; count++) {
            double before = old->rows[path].counts[count], after = now->rows[path].counts[count];
            add_finding(self, (finding){now->name, bench_path_names[path], bench_count_names[count],
                                        before, after, before == after ? 1 : after / before, 1});
        }
    }
}

static const bench_result *find_result(const bench_report *run, const char *name)
{
    for (size_t i = 0; i < run->count; i++) {
        if (strcmp(run->results[i].name, name) == 0)
            return &run->results[i];
    }
    return NULL;
}

/* Mesa puts versions and the processor's vector width in brackets after a driver's name. */
static bool is_same_driver(const bench_report *old, const bench_report *now)
{
    const char *bracket = strstr(old->renderer, " (");
    size_t length = bracket ? (size_t)(bracket + 2 - old->renderer) : sizeof old->renderer;
    return (strncmp(old->renderer, now->renderer, length) == 0 &&
            old->only_gl33 == now->only_gl33) ||
           FAIL("the old run was on %s%s, and this one on %s%s, so no scene is compared",
                old->renderer, old->only_gl33 ? " with --gl33" : "", now->renderer,
                now->only_gl33 ? " with --gl33" : "");
}

static void compare_scenes(judge *self, const bench_report *old, const bench_report *now)
{
    if (old->count && now->count && !is_same_driver(old, now)) {
        self->has_mismatch = true;
        return;
    }
    for (size_t i = 0; i < now->count; i++) {
        const bench_result *each = &now->results[i];
        const bench_result *earlier = find_result(old, each->name);
        if (earlier)
            compare_scene(self, earlier, each);
        else
            add_note(self, each->name, "it is not in the old run");
    }
    for (size_t i = 0; i < old->count; i++) {
        if (!find_result(now, old->results[i].name))
            add_note(self, old->results[i].name, "it is only in the old run");
    }
}

/* Each pair is a baseline's figure, and then Marrow's. */
static void compare_pairs(judge *self, const bench_comparison *measure, const double *old,
                          const double *now)
{
    for (size_t i = 0; i < BENCH_MOST_FIGURES && measure->labels[i]; i += 2) {
        if (strcmp(measure->labels[i], "raw_bytes") == 0 && old[i] != now[i]) {
            refuse(self, measure->name, measure->labels[i], old[i], now[i]);
            return;
        }
    }
    double limit = 1 + self->tolerance + (measure == &bench_memory ? 0 : 2 * UNKNOWN_SPREAD);
    for (size_t i = 1; i < BENCH_MOST_FIGURES && measure->labels[i]; i += 2) {
        double factor = now[i] / old[i];
        factor = lesser_change(factor, factor * old[i - 1] / now[i - 1]);
        add_finding(self, (finding){measure->name, "marrow", measure->labels[i], old[i], now[i],
                                    factor, limit});
    }
}

bench_verdict bench_compare(const bench_report *old, const bench_report *now, double tolerance,
                            cJSON *json)
{
    judge self = {.tolerance = tolerance};
    if (json) {
        self.figures = or_exit(cJSON_AddArrayToObject(json, "figures"));
        self.notes = or_exit(cJSON_AddArrayToObject(json, "notes"));
    } else {
        putchar('\n');
    }
    compare_scenes(&self, old, now);
    for (size_t i = 0; i < BENCH_COMPARISON_COUNT; i++) {
        if (old->has_figures[i] && now->has_figures[i])
            compare_pairs(&self, bench_comparisons[i], old->figures[i], now->figures[i]);
    }
    if (self.judged == 0 && !self.has_mismatch)
        report("the two runs have no scene in common; give both the same options");
    if (!json)
        printf("Of %u figures compared, %u worse and %u better.\n", self.judged, self.worse,
               self.better);
    if (self.worse)
        return BENCH_WORSE;
    return self.has_mismatch || self.judged == 0 ? BENCH_NOT_COMPARABLE : BENCH_NO_WORSE;
}
