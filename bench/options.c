#include "options.h"

#include "comparisons.h"
#include "measure.h"

#include <getopt.h>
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

bench_options bench_parse_options(int argc, char **argv)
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
