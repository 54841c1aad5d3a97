/* Times whole frames of Xash3D with and without the plugin: docs/reference/performance.md. */
#include "harness/comparison.h"
#include "harness/model_sets.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OPTION 100
#define MAX_MODELS 1000
#define EMPTY_FRAMES 30

typedef enum path {
    STOCK_ARRAYS,
    STOCK_IMMEDIATE,
    MARROW,
    STOCK_SHADOWS,
    MARROW_SHADOWS,
    PATH_COUNT,
    NO_MODELS = PATH_COUNT
} path;

/* MARROW has the defaults. */
static const struct {
    const char *name;
    bool shader, draw_elements, shadows;
} paths[PATH_COUNT] = {
    {"engine", false, true, false},       {"engine_immediate", false, false, false},
    {"marrow", true, true, false},        {"engine_shadows", false, true, true},
    {"marrow_shadows", true, true, true},
};

typedef struct options {
    int rounds, frames;
    int anisotropy; /* 0 leaves the engine's default */
    int size;       /* 0 for both of the usual crowds */
    bool json, on_noop, on_llvmpipe;
    const model_set *models;
} options;

typedef struct row {
    int models, draw_calls, handed_back;
    path which;
    char driver[32];
    double frame_ms, added_ms, ratio;
} row;

static int order_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Sorts them. */
static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, order_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

typedef struct timing {
    double round_ms[MAX_OPTION]; /* the median frame of each */
    double draw_calls;
} timing;

/* Reads and removes what the script's "time" has gathered under this number. */
static timing take_timing(int number, int rounds, int frames)
{
    char name[32], *text;
    snprintf(name, sizeof name, "timing%d", number);
    timing result = {0};
    const char *line = engine_read_file(name);
    for (int round = 0; round < rounds; round++) {
        double frame_ms[MAX_OPTION];
        for (int frame = 0; frame < frames; frame++, line = text + 1) {
            REQUIRE(*line);
            frame_ms[frame] = strtod(line, &text);
            result.draw_calls = strtod(text, &text);
        }
        result.round_ms[round] = median(frame_ms, frames);
    }
    REQUIRE(remove(name) == 0);
    return result;
}

static void enter_room(const options *chosen, int half_width)
{
    if (chosen->anisotropy)
        script("gl_anisotropy %d", chosen->anisotropy);
    script("map room");
    script("camera %d 0 %d 50 0", -half_width * 5 / 4, half_width * 5 / 4 + 64);
}

static void time_frames(int frames, int number)
{
    script("frames 2");
    script("time %d timing%d", frames, number);
}

/* The paths take turns in one process, so that a busy moment on the machine slows them all. */
static void script_crowd(const options *chosen, int size, bool dumps)
{
    const int columns = (int)ceil(sqrt(size)), spacing = 44, half = columns * spacing / 2;
    enter_room(chosen, half);
    for (int round = 0; round < chosen->rounds; round++) {
        script("clear");
        time_frames(chosen->frames, NO_MODELS);
        for (int i = 0; i < size; i++)
            script("entity %s at=%d,%d,36 angles=0,%d,0 frame=%d rate=1 team=%d,90",
                   chosen->models->crowd[i % CROWD_SIZE], i / columns * spacing - half,
                   i % columns * spacing - half, i * 47 % 360, i * 29 % 256, i * 31 % 256);
        for (int each = 0; each < PATH_COUNT; each++) {
            script("r_studio_shader %d; r_studio_drawelements %d; r_shadows %d", paths[each].shader,
                   paths[each].draw_elements, paths[each].shadows);
            time_frames(chosen->frames, each);
            if (dumps && paths[each].shader) {
                script("r_studio_dump %s", paths[each].name);
                script("frames 2");
            }
        }
    }
}

/* The first word of the GL_RENDERER that the engine printed, in lower case. */
static void read_driver(const char *output, char driver[32])
{
    const char *line = strstr(output, "GL_RENDERER");
    REQUIRE(line && sscanf(line, "GL_RENDERER: %31[A-Za-z0-9]", driver) == 1);
    for (; *driver; driver++)
        *driver = (char)tolower((unsigned char)*driver);
}

static path baseline_of(const timing *timed, path which, int rounds)
{
    timing arrays = timed[STOCK_ARRAYS], immediate = timed[STOCK_IMMEDIATE];
    if (paths[which].shadows)
        return STOCK_SHADOWS;
    return median(arrays.round_ms, rounds) < median(immediate.round_ms, rounds) ? STOCK_ARRAYS
                                                                                : STOCK_IMMEDIATE;
}

/* A ratio is taken within each round, since a machine's speed drifts from one to the next. */
static void set_times(row *result, const timing *timed, int rounds)
{
    double frame_ms[MAX_OPTION], added_ms[MAX_OPTION], ratios[MAX_OPTION];
    const timing *baseline = &timed[baseline_of(timed, result->which, rounds)];
    for (int round = 0; round < rounds; round++) {
        const double empty = timed[NO_MODELS].round_ms[round];
        frame_ms[round] = timed[result->which].round_ms[round];
        added_ms[round] = frame_ms[round] - empty;
        /* The timings' own resolution keeps the ratio a number. */
        ratios[round] = added_ms[round] / fmax(baseline->round_ms[round] - empty, 1e-4);
    }
    result->frame_ms = median(frame_ms, rounds);
    result->added_ms = median(added_ms, rounds);
    result->ratio = median(ratios, rounds);
}

static void measure_crowd(const options *chosen, engine_options run, int size, row rows[PATH_COUNT])
{
    timing timed[PATH_COUNT + 1];
    script_crowd(chosen, size, false);
    const char *output = engine_run(run);
    for (int each = 0; each <= PATH_COUNT; each++)
        timed[each] = take_timing(each, chosen->rounds, chosen->frames);
    for (path each = STOCK_ARRAYS; each < PATH_COUNT; each++) {
        rows[each] = (row){.models = size, .which = each};
        read_driver(output, rows[each].driver);
        set_times(&rows[each], timed, chosen->rounds);
    }

    /* Counting slows the calls down, so it has a run of its own. */
    options once = *chosen;
    once.rounds = once.frames = 1;
    script_crowd(&once, size, true);
    run.counts_draw_calls = true;
    engine_run(run);
    take_timing(NO_MODELS, 1, 1);
    for (path each = STOCK_ARRAYS; each < PATH_COUNT; each++) {
        rows[each].draw_calls = (int)take_timing((int)each, 1, 1).draw_calls;
        if (paths[each].shader)
            rows[each].handed_back = number_after(read_dump(paths[each].name), " engine=");
    }
    REQUIRE(rows[MARROW].handed_back == 0); /* or it would be the engine that was timed */
}

/* Here the baseline is a process with no plugin in it. Two processes differ by more than the plugin
 * could, so there are many pairs, and their spread is shown. */
static void measure_empty_map(const options *chosen, engine_options run)
{
    const int rounds = chosen->rounds;
    const char *output = "";
    double times[2][MAX_OPTION] = {{0}}, ratios[MAX_OPTION];
    for (int turn = 0; turn < 2 * rounds; turn++) {
        const bool with_plugin = (turn + 1) / 2 % 2; /* neither always comes first */
        enter_room(chosen, 300);
        time_frames(EMPTY_FRAMES, 0);
        run.without_plugin = !with_plugin;
        output = engine_run(run);
        times[with_plugin][turn / 2] = take_timing(0, 1, EMPTY_FRAMES).round_ms[0];
    }
    const char *renderer = strstr(output, "GL_RENDERER");
    REQUIRE(renderer);
    printf("%.*s\n", (int)strcspn(renderer, "\n"), renderer);
    for (int round = 0; round < rounds; round++)
        ratios[round] = times[1][round] / times[0][round];
    const double ratio = median(ratios, rounds);
    printf(
        "No models: %.3f ms a frame without the plugin, %.3f with it, ratio %.2f (%.2f to %.2f)\n",
        median(times[0], rounds), median(times[1], rounds), ratio, ratios[0], ratios[rounds - 1]);
}

static void print_table(const row *rows, int count)
{
    printf("%-9s %6s  %-17s %9s %9s %6s %10s %11s\n", "driver", "models", "path", "frame ms",
           "added ms", "ratio", "draw calls", "handed back");
    for (const row *each = rows; each < rows + count; each++) {
        printf("%-9s %6d  %-17s %9.3f %9.3f %6.2f %10d", each->driver, each->models,
               paths[each->which].name, each->frame_ms, each->added_ms, each->ratio,
               each->draw_calls);
        if (paths[each->which].shader)
            printf(" %11d", each->handed_back);
        putchar('\n');
    }
}

static void print_json(const row *rows, int count)
{
    printf("{\"rows\": [");
    for (const row *each = rows; each < rows + count; each++) {
        printf("%s\n  {\"models\": %d, \"path\": \"%s\", \"driver\": \"%s\", \"draw_calls\": %d, "
               "\"added_ms\": %.4f, \"frame_ms\": %.4f, \"ratio\": %.4f",
               each == rows ? "" : ",", each->models, paths[each->which].name, each->driver,
               each->draw_calls, each->added_ms, each->frame_ms, each->ratio);
        if (paths[each->which].shader)
            printf(", \"handed_back\": %d", each->handed_back);
        putchar('}');
    }
    puts("\n]}");
}

/* Returns how many rows it wrote. */
static int measure_driver(const options *chosen, bool noop, row *rows)
{
    const engine_options run = {
        .measures = true, .variable = "GALLIUM_NOOP", .value = noop ? "1" : "0"};
    if (!chosen->json && !chosen->size)
        measure_empty_map(chosen, run);
    measure_crowd(chosen, run, chosen->size ? chosen->size : 200, rows);
    if (chosen->size)
        return PATH_COUNT;
    measure_crowd(chosen, run, MAX_MODELS, rows + PATH_COUNT);
    return 2 * PATH_COUNT;
}

static bool read_number(const char *text, long most, int *number)
{
    char *end;
    const long value = strtol(text, &end, 10);
    *number = (int)value;
    return !*end && value >= 1 && value <= most;
}

static bool read_value(const char *option, const char *value, options *chosen)
{
    if (strcmp(option, "--driver") == 0) {
        chosen->on_noop = strcmp(value, "noop") == 0;
        chosen->on_llvmpipe = strcmp(value, "llvmpipe") == 0;
        return chosen->on_noop || chosen->on_llvmpipe;
    }
    if (strcmp(option, "--models") == 0)
        return read_number(value, MAX_MODELS, &chosen->size);
    int *number = strcmp(option, "--rounds") == 0       ? &chosen->rounds
                  : strcmp(option, "--frames") == 0     ? &chosen->frames
                  : strcmp(option, "--anisotropy") == 0 ? &chosen->anisotropy
                                                        : NULL;
    return number && read_number(value, MAX_OPTION, number);
}

static bool read_options(char **arguments, options *chosen)
{
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--real") == 0)
            chosen->models = &real_models;
        else if (strcmp(*arguments, "--json") == 0)
            chosen->json = true;
        else if (arguments[1] && read_value(arguments[0], arguments[1], chosen))
            arguments++;
        else
            return false;
    }
    return true;
}

int main(int count, char **arguments)
{
    const char *noop = getenv("GALLIUM_NOOP");
    options chosen = {.rounds = 10,
                      .frames = 3,
                      .on_noop = true,
                      .on_llvmpipe = !noop || !*noop || strcmp(noop, "0") == 0,
                      .models = &generated_models};
    if (count < 1 || !read_options(arguments + 1, &chosen)) {
        fputs("Usage: marrow-engine-bench [--real] [--json] [--driver noop|llvmpipe] [--models M]\n"
              "                           [--rounds N] [--frames N] [--anisotropy N]\n"
              "M is from 1 to 1000, and each N from 1 to 100.\n",
              stderr);
        return 2;
    }
    if (chosen.models == &real_models)
        test_data_folder();
    engine_prepare("engine_bench");

    row rows[4 * PATH_COUNT];
    int row_count = chosen.on_noop ? measure_driver(&chosen, true, rows) : 0;
    if (chosen.on_llvmpipe)
        row_count += measure_driver(&chosen, false, rows + row_count);
    (chosen.json ? print_json : print_table)(rows, row_count);
    return 0;
}
