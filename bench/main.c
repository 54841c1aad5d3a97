/* marrow-bench: runs the scenes, and reports their figures as a table, as JSON or as a plot. */
#include "compare.h"
#include "fail.h"
#include "measure.h"
#include "pictures.h"
#include "plot.h"

#include <cli/paths.h>

#include <math.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define SCENE_BUDGET_MS 5000
#define STEP_BUDGET_MS 1500 /* for each step of a sweep */

/* llvmpipe allocates and frees megabytes for each frame. Whether glibc then returns them to the
 * system depends on the heap's layout, and the page faults can triple any path's time. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
#endif
}

/* Measures the scene as it is arranged. False if a picture is wrong. */
static bool run_step(bench_rig *rig, const bench_options *options, bench_report *run)
{
    run->results = or_exit(realloc(run->results, (run->count + 1) * sizeof *run->results));
    bench_result *result = memset(&run->results[run->count++], 0, sizeof *result);
    mrw_make_printable(result->scene, sizeof result->scene, rig->scene.name);
    if (options->sweep == BENCH_SWEEP_NONE)
        memcpy(result->name, result->scene, sizeof result->scene);
    else
        snprintf(result->name, sizeof result->name, "%s:%s=%zu", BENCH_PRINTABLE(rig->scene.name),
                 bench_sweep_names[options->sweep], rig->run_length);
    bench_choose_paths(rig, result);
    bool pictures_agree =
        !bench_draws_pixels(rig) || bench_check_pictures(rig, result, options->pictures);
    bench_measure(rig, result, options->rounds, options->sweep ? STEP_BUDGET_MS : SCENE_BUDGET_MS);
    if (!options->json)
        bench_print_result(run, result);
    return pictures_agree;
}

/* A sweep doubles what it varies, from 1 until it is as in the whole scene. */
static bool run_scene(bench_options *options, const char *name, scene *file, bench_report *run)
{
    keep_freed_memory();
    bench_rig *rig = bench_rig_create(options, name, file);
    mrw_make_printable(run->renderer, sizeof run->renderer, bench_renderer_name(rig));
    if (options->pictures && !bench_draws_pixels(rig))
        bench_fail("--pictures", "this driver draws nothing; unset GALLIUM_NOOP");
    size_t count = (size_t)ceil((double)rig->scene.count * options->scale);
    bool pictures_agree = true;
    for (size_t step = 1; options->sweep == BENCH_SWEEP_MODELS && step < count; step *= 2) {
        bench_rig_arrange(rig, step);
        pictures_agree &= run_step(rig, options, run);
    }
    bench_rig_arrange(rig, count);
    const size_t models = rig->scene.entity_count;
    for (size_t step = 1; options->sweep == BENCH_SWEEP_BARRIERS && step < models; step *= 2) {
        rig->run_length = step;
        pictures_agree &= run_step(rig, options, run);
    }
    rig->run_length = models;
    pictures_agree &= run_step(rig, options, run);
    bench_rig_destroy(rig);
    return pictures_agree;
}

/* False if `name` is not one of the measures that draw no picture. */
static bool run_comparison(const bench_options *options, const char *name, bench_report *run)
{
    for (size_t i = 0; i < BENCH_COMPARISON_COUNT; i++) {
        if (strcmp(name, bench_comparisons[i]->name) == 0) {
            bench_comparisons[i]->measure(options, run->figures[i]);
            run->has_figures[i] = true;
            return true;
        }
    }
    return false;
}

/* Every scene file is read first, so that a fault in the last costs no time. */
static bool run_scenes(bench_options *options, bench_report *run)
{
    scene *files = allocate(MAX_LIST_VALUES, sizeof *files);
    bool is_sound = true;
    for (size_t i = 0; options->scenes[i]; i++) {
        const char *name = options->scenes[i];
        if (has_ending(name, ".json"))
            is_sound &= read_scene_file(&files[i], name) &&
                        (files[i].entity_count || FAIL("%s: it has no entities to time", name));
    }
    if (!is_sound || !check_output_path(options->plot))
        exit(STATUS_FAILURE);
    *run = (bench_report){.only_gl33 = options->only_gl33, .sweep = options->sweep};
    for (size_t i = 0; options->scenes[i]; i++) {
        if (!run_comparison(options, options->scenes[i], run))
            is_sound &=
                run_scene(options, options->scenes[i], files[i].path ? &files[i] : NULL, run);
        free_scene(&files[i]);
    }
    free(files);
    return is_sound;
}

int main(int argc, char **argv)
{
    prepare_output();
    program_name = "marrow-bench";
    static bench_options options;
    static bench_report old, run;
    exit_status usage;
    if (!bench_parse_options(&options, argc, argv, &usage))
        return (int)usage;
    if ((options.compare && !bench_report_read(&old, options.compare)) ||
        (options.load && !bench_report_read(&run, options.load)))
        return STATUS_FAILURE;

    bool is_sound = options.load || run_scenes(&options, &run);
    cJSON *json = options.json ? bench_report_to_json(&run) : NULL;
    for (size_t i = 0; !json && options.load && i < run.count; i++)
        bench_print_result(&run, &run.results[i]);
    if (!json)
        bench_print_ending(&run);
    bench_verdict verdict = BENCH_NO_WORSE;
    if (options.compare)
        verdict = bench_compare(&old, &run, options.tolerance,
                                json ? or_exit(cJSON_AddObjectToObject(json, "comparison")) : NULL);
    if (json) {
        char *text = or_exit(cJSON_Print(json));
        puts(text);
        cJSON_free(text);
        cJSON_Delete(json);
    }
    is_sound &= !options.plot || bench_plot(&run, options.plot);
    free(old.results);
    free(run.results);
    return close_output(stdout, "standard output") && is_sound ? (int)verdict : STATUS_FAILURE;
}
