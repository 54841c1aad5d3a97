/* marrow-bench: runs the scenes, and reports their figures as a table, as JSON or as a plot. */
#include "measure.h"

#include <cli/picture.h>

#define MAX_NAMES 32

static const flag flags[] = {
    {"scene", "SCENE...", "What to measure; by default all built in but uploads"},
    {"backend", "NAME", "osmesa, egl, wgl, or null for no GL; by default a GPU if any"},
    {"gl33", NULL, "Draw as on GL 3.3, whatever the driver offers"},
    {"models", "DIR", "Fill the built-in scenes with the models below DIR"},
    {"size", "WxH", "In pixels; by default 640x480, or a scene file's"},
    {"scale", "K", "Multiply the number of entities by K, from 0.001 to 64"},
    {"rounds", "N", "Time N frames of each path; by default some seconds' worth"},
    {"sweep", "models|barriers", "Vary the number of models, or of those between barriers"},
    {"plot", "OUT.svg", "Draw the sweep, which is of models unless it is given"},
    {"compare", "OLD.json", "Say what changed, and exit with 3 if anything is worse"},
    {"tolerance", "PERCENT", "The change to allow on top of the noise; 20 by default"},
    {"load", "RUN.json", "Take the results from a file, and measure nothing"},
    {"pictures", "DIR", "Write each path's frame to DIR/SCENE-PATH.png"},
    {"json", NULL, "Print JSON instead of a table"},
    GAME_FLAGS,
    {0}};

static bench_options read_options(void)
{
    const char *plot = option("plot");
    int backend = choice_option("backend", NAMES("any", "osmesa", "egl", "wgl", "null"));
    bench_options options = {.null_backend = backend > MRW_OFFSCREEN_WGL,
                             .only_gl33 = option("gl33") != NULL};
    options.api = options.null_backend ? MRW_OFFSCREEN_ANY : (mrw_offscreen_api)backend;
    options.sweep = plot && !option("sweep")
                        ? BENCH_SWEEP_MODELS
                        : (bench_sweep)choice_option("sweep", bench_sweep_names);
    numbers_option("size", 'x', 1, MAX_PICTURE_SIDE, options.size, 2);
    options.scale = number_option("scale", 0.001, 64, 1);
    options.tolerance = number_option("tolerance", 0, 1000, 20) / 100;
    options.rounds = whole_option("rounds", 1, BENCH_MAX_ROUNDS, 0);
    if (option("pictures") && options.null_backend)
        die_of_usage("--pictures needs a backend that draws, not null");
    if (plot && *find_ending(plot) && !has_ending(plot, ".svg"))
        die_of_usage("%s: a plot is an SVG; end the name in .svg", plot);
    if (plot && options.sweep == BENCH_SWEEP_NONE)
        die_of_usage("--plot draws a sweep, so it cannot go with --sweep none");
    if (option("tolerance") && !option("compare"))
        die_of_usage("--tolerance needs --compare OLD.json");
    if (option("load") && any_option(NAMES("backend", "gl33", "size", "scale", "rounds", "sweep",
                                           "scene", "models", "pictures")))
        die_of_usage("--load measures nothing, so it goes only with --compare, --plot and --json");
    return options;
}

/* Lists each scene once. `names` has the built-in ones, and last of all `uploads`, which must run
 * alone. */
static void choose_scenes(const char *const *names, bool sweeps, const char **scenes)
{
    size_t count = 0;
    for (const char *const *given = list_option("scene"); *given; given++) {
        int known = find_name(names, *given);
        if (known < 0 && !has_ending(*given, ".json"))
            die_of_usage("--scene is \"%s\"; it takes FILE.json, %s", *given, list_names(names));
        const char *name = known < 0 ? *given : names[known];
        int earlier = find_name(scenes, name);
        if (earlier < 0)
            scenes[count++] = name;
        else if (strcmp(scenes[earlier], name) != 0)
            die_of_usage("%s and %s differ only in letter case, which a report cannot tell apart",
                         scenes[earlier], name);
    }
    if (count > 1 && find_name(scenes, bench_uploads.name) >= 0)
        die_of_usage("uploads measures the whole process, so give no other --scene with it");
    for (size_t i = 0; count == 0 && names[i + 1] && (i == 0 || !sweeps); i++)
        scenes[i] = names[i];
}

static bench_options parse(int argc, char **argv, const char **scenes)
{
    const char *names[MAX_NAMES] = {0};
    size_t count = 0;
    for (; bench_scene_name(count); count++)
        names[count] = bench_scene_name(count);
    for (size_t i = 0; i < BENCH_COMPARISON_COUNT; i++)
        names[count++] = bench_comparisons[i]->name;
    static verb program = {.usage = "[OPTION]...",
                           .example =
                               "--scene crowd --scene mine.json --sweep models --plot cost.svg",
                           .flags = flags};
    program.summary = format_text(
        "Times Marrow against the engines' ways of drawing, and checks that the pictures agree.\n"
        "A scene is FILE.json, %s.",
        list_names(names));
    argv[0] = ""; /* there is no verb */
    parse_arguments(&program, argc, argv);
    bench_options options = read_options();
    choose_scenes(names, options.sweep != BENCH_SWEEP_NONE, scenes);
    return options;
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
static bool run_scenes(const bench_options *options, const char *const *scenes, bench_report *run)
{
    scene *files = keep(allocate(MAX_LIST_VALUES, sizeof *files));
    bool is_sound = true;
    for (size_t i = 0; scenes[i]; i++) {
        const char *name = scenes[i];
        if (has_ending(name, ".json"))
            is_sound &= read_scene_file(&files[i], name) &&
                        (files[i].entity_count || FAIL("%s: it has no entities to time", name));
    }
    or_die(is_sound && check_output_path(option("plot")));
    *run = (bench_report){.only_gl33 = options->only_gl33, .sweep = options->sweep};
    for (size_t i = 0; scenes[i]; i++) {
        if (!run_comparison(options, scenes[i], run))
            is_sound &= bench_run_scene(options, scenes[i], files[i].path ? &files[i] : NULL, run);
        free_scene(&files[i]);
    }
    return is_sound;
}

int main(int argc, char **argv)
{
    prepare_output();
    program_name = "marrow-bench";
    const char *scenes[MAX_LIST_VALUES + 1] = {0};
    const bench_options options = parse(argc, argv, scenes);
    static bench_report old, run;
    const char *compare = option("compare"), *load = option("load"), *plot = option("plot");
    or_die((!compare || bench_report_read(&old, compare)) &&
           (!load || bench_report_read(&run, load)));

    bool is_sound = load || run_scenes(&options, scenes, &run);
    cJSON *json = option("json") ? bench_report_to_json(&run) : NULL;
    for (size_t i = 0; !json && load && i < run.count; i++)
        bench_print_result(&run, &run.results[i]);
    if (!json)
        bench_print_ending(&run);
    bench_verdict verdict = BENCH_NO_WORSE;
    if (compare)
        verdict = bench_compare(&old, &run, options.tolerance,
                                json ? or_exit(cJSON_AddObjectToObject(json, "comparison")) : NULL);
    if (json) {
        puts(keep(or_exit(cJSON_Print(json))));
        cJSON_Delete(json);
    }
    is_sound &= !plot || bench_plot(&run, plot);
    end_program(is_sound ? (int)verdict : STATUS_FAILURE);
}
