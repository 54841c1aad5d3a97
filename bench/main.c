/* marrow-bench: runs the scenes and reports their figures, as a table or as JSON. */
#include "comparisons.h"
#include "fail.h"
#include "measure.h"
#include "options.h"

#include <cjson/cJSON.h>

#include <getopt.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: marrow-bench [OPTION]...\n"
    "Times Marrow against the engines' ways of drawing, and checks that the pictures agree.\n\n"
    "  --backend NAME  osmesa, egl, or null for no GL at all (default: a GPU, else OSMesa)\n"
    "  --gl33          draw as on GL 3.3, whatever the driver offers\n"
    "  --models DIR    use the models below DIR that fit each scene, not generated ones\n"
    "  --scene NAME    crowd, props, heavy, mixed, finishes or outlines; or poses, memory\n"
    "                  or uploads, which make no picture (default: all but uploads)\n"
    "  --scale K       multiply the number of entities by K, from 0.001 to 64\n"
    "  --rounds N      time N frames of each path (default: a few seconds' worth)\n"
    "  --pictures DIR  write each path's frame to DIR/SCENE-PATH.png\n"
    "  --json          print JSON instead of a table\n"
    "  --help          print this\n\n"
    "Example: marrow-bench --backend egl --scene crowd --scale 4 --json\n";

static _Noreturn void refuse(const char *rule, const char *value)
{
    if (rule)
        fprintf(stderr, "marrow-bench: %s, not '%s'\n", rule, value);
    fputs("Try 'marrow-bench --help'.\n", stderr);
    exit(2);
}

static void parse_backend(bench_options *options, const char *name)
{
    options->null_backend = strcmp(name, "null") == 0;
    if (strcmp(name, "osmesa") == 0)
        options->api = MRW_OFFSCREEN_OSMESA;
    else if (strcmp(name, "egl") == 0)
        options->api = MRW_OFFSCREEN_EGL;
    else if (!options->null_backend)
        refuse("--backend takes osmesa, egl or null", name);
}

static const char *parse_scene(const char *name)
{
    for (size_t i = 0; bench_scene_name(i); i++) {
        if (strcmp(name, bench_scene_name(i)) == 0)
            return name;
    }
    if (strcmp(name, bench_poses.name) == 0 || strcmp(name, bench_memory.name) == 0 ||
        strcmp(name, bench_uploads.name) == 0)
        return name;
    refuse("--scene takes crowd, props, heavy, mixed, finishes, outlines, poses, memory or uploads",
           name);
}

static double parse_scale(const char *text)
{
    char *end;
    double scale = strtod(text, &end);
    if (*end || isnan(scale) || scale < 0.001 || scale > 64)
        refuse("--scale takes a number from 0.001 to 64", text);
    return scale;
}

static uint32_t parse_rounds(const char *text)
{
    char *end;
    long rounds = strtol(text, &end, 10);
    if (*end || rounds < 1 || rounds > BENCH_MAX_ROUNDS)
        refuse("--rounds takes a whole number from 1 to 1000", text);
    return (uint32_t)rounds;
}

static void apply(bench_options *options, int option, const char *value)
{
    switch (option) {
    case 'b':
        parse_backend(options, value);
        break;
    case 'g':
        options->only_gl33 = true;
        break;
    case 'm':
        options->models = value;
        break;
    case 's':
        options->scene = parse_scene(value);
        break;
    case 'k':
        options->scale = parse_scale(value);
        break;
    case 'r':
        options->rounds = parse_rounds(value);
        break;
    case 'p':
        options->pictures = value;
        break;
    case 'j':
        options->json = true;
        break;
    case 'h':
        fputs(help, stdout);
        exit(0);
    default:
        refuse(NULL, NULL); /* getopt_long has said why */
    }
}

/* Exits after --help, and with status 2 on bad usage. */
static bench_options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"backend", required_argument, NULL, 'b'},  {"gl33", no_argument, NULL, 'g'},
        {"models", required_argument, NULL, 'm'},   {"scene", required_argument, NULL, 's'},
        {"scale", required_argument, NULL, 'k'},    {"rounds", required_argument, NULL, 'r'},
        {"pictures", required_argument, NULL, 'p'}, {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},           {0},
    };
    bench_options options = {.scale = 1};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        apply(&options, option, optarg);
    if (optind < argc)
        refuse("only options are expected", argv[optind]);
    if (options.pictures && options.null_backend)
        refuse("--pictures needs a backend that draws", "null");
    return options;
}

static const char *const figure_names[BENCH_FIGURE_COUNT] = {"submit_ms", "frame_ms", "draw_calls",
                                                             "allocations"};

static void print_heading(const char *renderer)
{
    printf("renderer: %s\n\n%-10s%-16s", renderer, "scene", "path");
    for (size_t figure = 0; figure < BENCH_FIGURE_COUNT; figure++)
        printf("%13s", figure_names[figure]);
    putchar('\n');
}

static void print_rows(const bench_rig *rig, const bench_results *results)
{
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (!bench_has_path(rig, path))
            continue;
        printf("%-10s%-16s", rig->scene.name, bench_path_names[path]);
        for (size_t figure = 0; figure < BENCH_FIGURE_COUNT; figure++)
            printf("%13.*f", figure <= BENCH_FRAME_MS ? 3 : 0, results->medians[path][figure]);
        putchar('\n');
    }
    fflush(stdout);
}

/* cJSON returns NULL when memory runs out, and refuses to add to NULL. */
static void *checked(void *result)
{
    if (!result)
        bench_fail("the report", "out of memory");
    return result;
}

static void add_scene(cJSON *scenes, const bench_rig *rig, const bench_results *results)
{
    cJSON *scene = cJSON_AddObjectToObject(scenes, rig->scene.name);
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (!bench_has_path(rig, path))
            continue;
        cJSON *figures = cJSON_AddObjectToObject(scene, bench_path_names[path]);
        for (size_t figure = 0; figure < BENCH_FIGURE_COUNT; figure++)
            checked(cJSON_AddNumberToObject(figures, figure_names[figure],
                                            results->medians[path][figure]));
    }
}

static void compare(cJSON *report, const bench_comparison *wanted, const bench_options *options)
{
    if (options->scene && strcmp(options->scene, wanted->name) != 0)
        return;
    double figures[BENCH_MOST_FIGURES];
    wanted->measure(options, figures);
    cJSON *object = cJSON_AddObjectToObject(report, wanted->name);
    for (int i = 0; i < BENCH_MOST_FIGURES && wanted->labels[i]; i++) {
        checked(cJSON_AddNumberToObject(object, wanted->labels[i], figures[i]));
        if (!options->json)
            printf("%-10s%-16s%13.*f\n", wanted->name, wanted->labels[i], figures[i] < 1e3 ? 3 : 0,
                   figures[i]);
    }
}

/* llvmpipe allocates and frees megabytes for each frame. Whether glibc then returns them to the
 * system depends on the heap's layout, and the page faults can triple any path's time. */
static void keep_freed_memory(void)
{
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
}

int main(int argc, char **argv)
{
    bench_options options = parse_options(argc, argv);
    cJSON *report = checked(cJSON_CreateObject());
    cJSON *scenes = NULL;
    bool pictures_agree = true;
    for (size_t scene = 0; bench_scene_name(scene); scene++) {
        if (options.scene && strcmp(options.scene, bench_scene_name(scene)) != 0)
            continue;
        keep_freed_memory();
        bench_rig *rig = bench_rig_create(&options, scene);
        if (!scenes) {
            checked(cJSON_AddStringToObject(report, "renderer", bench_renderer_name(rig)));
            scenes = checked(cJSON_AddObjectToObject(report, "scenes"));
            if (!options.json)
                print_heading(bench_renderer_name(rig));
        }
        bench_results results = bench_measure(rig, options.rounds);
        pictures_agree &= bench_check_pictures(rig, options.pictures);
        add_scene(scenes, rig, &results);
        if (!options.json)
            print_rows(rig, &results);
        bench_rig_destroy(rig);
    }
    if (scenes && !options.scene && !options.json)
        putchar('\n');
    compare(report, &bench_poses, &options);
    compare(report, &bench_memory, &options);
    if (options.scene)
        compare(report, &bench_uploads, &options);
    if (options.json) {
        char *text = checked(cJSON_Print(report));
        puts(text);
        cJSON_free(text);
    }
    cJSON_Delete(report);
    if (fflush(stdout) != 0 || ferror(stdout))
        bench_fail("standard output", "cannot be written");
    return pictures_agree ? 0 : 1;
}
