#include "options.h"

#include "report.h"
#include "scene.h"

#include <cli/paths.h>
#include <cli/picture.h>

#include <string.h>

#define MAX_NAMES 32

/* The values of the options that need more than a copy. */
typedef struct option_text {
    const char *backend, *gl33, *json, *size, *scale, *rounds, *sweep, *tolerance;
    const char *scenes[MAX_LIST_VALUES + 1];
} option_text;

/* `names` has the built-in scenes, and last of all `uploads`, which must run alone. */
static bool read_scenes(const option_text *text, const char *const *names, bench_options *options)
{
    size_t count = 0;
    for (const char *const *given = text->scenes; *given; given++) {
        int known = find_name(names, *given);
        if (known < 0 && !has_ending(*given, ".json")) {
            char list[512];
            list_names(list, sizeof list, names);
            return FAIL("--scene is \"%s\"; it takes FILE.json, %s", *given, list);
        }
        const char *name = known < 0 ? *given : names[known];
        int earlier = find_name(options->scenes, name);
        if (earlier < 0)
            options->scenes[count++] = name;
        else if (strcmp(options->scenes[earlier], name) != 0)
            return FAIL("%s and %s differ only in letter case, which a report cannot tell apart",
                        options->scenes[earlier], name);
    }
    if (count > 1 && find_name(options->scenes, bench_uploads.name) >= 0)
        return FAIL("uploads measures the whole process, so give no other --scene with it");
    for (size_t i = 0; count == 0 && names[i + 1] && (i == 0 || !options->sweep); i++)
        options->scenes[i] = names[i];
    return true;
}

static bool read_values(const option_text *text, bench_options *options)
{
    int backend = 0, sweep = options->plot ? BENCH_SWEEP_MODELS : BENCH_SWEEP_NONE;
    double percent = 20;
    options->scale = 1;
    if (!parse_choice("backend", text->backend,
                      (const char *[]){"any", "osmesa", "egl", "wgl", "null", NULL}, &backend) ||
        !parse_choice("sweep", text->sweep, bench_sweep_names, &sweep) ||
        !parse_whole_numbers("size", text->size, 'x', 1, MAX_PICTURE_SIDE, options->size, 2) ||
        !parse_number("scale", text->scale, 0.001, 64, &options->scale) ||
        !parse_number("tolerance", text->tolerance, 0, 1000, &percent) ||
        !parse_whole_numbers("rounds", text->rounds, 0, 1, BENCH_MAX_ROUNDS, &options->rounds, 1))
        return false;
    options->null_backend = backend > MRW_OFFSCREEN_WGL;
    options->api = options->null_backend ? MRW_OFFSCREEN_ANY : (mrw_offscreen_api)backend;
    options->sweep = (bench_sweep)sweep;
    options->tolerance = percent / 100;
    options->only_gl33 = text->gl33 != NULL;
    options->json = text->json != NULL;
    if (options->pictures && options->null_backend)
        return FAIL("--pictures needs a backend that draws, not null");
    if (options->plot && *find_ending(options->plot) && !has_ending(options->plot, ".svg"))
        return FAIL("%s: a plot is an SVG; end the name in .svg", options->plot);
    if (options->plot && options->sweep == BENCH_SWEEP_NONE)
        return FAIL("--plot draws a sweep, so it cannot go with --sweep none");
    if (text->tolerance && !options->compare)
        return FAIL("--tolerance needs --compare OLD.json");
    bool measures = text->backend || text->gl33 || text->size || text->scale || text->rounds ||
                    text->sweep || text->scenes[0] || options->models || options->pictures;
    return !options->load || !measures ||
           FAIL("--load measures nothing, so it goes only with --compare, --plot and --json");
}

bool bench_parse_options(bench_options *options, int argc, char **argv, exit_status *status)
{
    const char *names[MAX_NAMES] = {0};
    size_t count = 0;
    for (; bench_scene_name(count); count++)
        names[count] = bench_scene_name(count);
    for (size_t i = 0; i < BENCH_COMPARISON_COUNT; i++)
        names[count++] = bench_comparisons[i]->name;
    char list[512], summary[768];
    list_names(list, sizeof list, names);
    snprintf(
        summary, sizeof summary,
        "Times Marrow against the engines' ways of drawing, and checks that the pictures agree.\n"
        "A scene is FILE.json, %s.",
        list);

    option_text text = {0};
    const flag flags[] = {
        {"scene", "SCENE...", "What to measure; by default all built in but uploads", text.scenes,
         0},
        {"backend", "NAME", "osmesa, egl, wgl, or null for no GL; by default a GPU if any",
         &text.backend, 0},
        {"gl33", NULL, "Draw as on GL 3.3, whatever the driver offers", &text.gl33, 0},
        {"models", "DIR", "Fill the built-in scenes with the models below DIR", &options->models,
         0},
        {"size", "WxH", "In pixels; by default 640x480, or a scene file's", &text.size, 0},
        {"scale", "K", "Multiply the number of entities by K, from 0.001 to 64", &text.scale, 0},
        {"rounds", "N", "Time N frames of each path; by default some seconds' worth", &text.rounds,
         0},
        {"sweep", "models|barriers", "Vary the number of models, or of those between barriers",
         &text.sweep, 0},
        {"plot", "OUT.svg", "Draw the sweep, which is of models unless it is given", &options->plot,
         0},
        {"compare", "OLD.json", "Say what changed, and exit with 3 if anything is worse",
         &options->compare, 0},
        {"tolerance", "PERCENT", "The change to allow on top of the noise; 20 by default",
         &text.tolerance, 0},
        {"load", "RUN.json", "Take the results from a file, and measure nothing", &options->load,
         0},
        {"pictures", "DIR", "Write each path's frame to DIR/SCENE-PATH.png", &options->pictures, 0},
        {"json", NULL, "Print JSON instead of a table", &text.json, 0},
        GAME_FLAGS(&options->game),
        {0}};
    const syntax program = {
        "[OPTION]...", summary, "--scene crowd --scene mine.json --sweep models --plot cost.svg",
        flags,         NULL,    0};
    argv[0] = ""; /* there is no verb */
    return parse_arguments(&program, argc, argv, status) && read_values(&text, options) &&
           read_scenes(&text, names, options);
}
