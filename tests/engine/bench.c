/* Times whole frames of Xash3D with and without the plugin. See docs/engine-tests.md. */
#include "harness/cast.h"
#include "harness/comparison.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OPTION 100
#define EMPTY_FRAMES 30

typedef enum path {
    STOCK_ARRAYS,
    STOCK_IMMEDIATE,
    MARROW,
    MARROW_TRILINEAR,
    PATH_COUNT,
    NO_MODELS = PATH_COUNT
} path;

static const struct {
    const char *name, *command;
} paths[PATH_COUNT] = {
    {"r_studio_drawelements 1", "r_studio_shader 0; r_studio_drawelements 1"},
    {"r_studio_drawelements 0", "r_studio_shader 0; r_studio_drawelements 0"},
    {"Marrow", "r_studio_shader 1; r_studio_anisotropy 1"},
    {"Marrow, no anisotropy", "r_studio_shader 1; r_studio_anisotropy 0"},
};

typedef struct options {
    int rounds, frames, anisotropy;
    const cast *models;
} options;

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
static void script_crowd(const options *chosen, int size)
{
    const int columns = (int)ceil(sqrt(size)), spacing = 44, half = columns * spacing / 2;
    enter_room(chosen, half);
    for (int round = 0; round < chosen->rounds; round++) {
        script("clear");
        time_frames(chosen->frames, NO_MODELS);
        for (int i = 0; i < size; i++)
            script("entity %s at=%d,%d,36 angles=0,%d,0 frame=%d rate=1 team=%d,90",
                   chosen->models->crowd[i % CAST_SIZE], i / columns * spacing - half,
                   i % columns * spacing - half, i * 47 % 360, i * 29 % 256, i * 31 % 256);
        for (int each = 0; each < PATH_COUNT; each++) {
            script("%s", paths[each].command);
            time_frames(chosen->frames, each);
        }
    }
}

/* A ratio is taken within each round, since a machine's speed drifts from one to the next. */
static void print_path(const timing *timed, path which, int rounds)
{
    double frame_ms[MAX_OPTION], added_ms[MAX_OPTION], ratios[MAX_OPTION];
    timing arrays = timed[STOCK_ARRAYS], immediate = timed[STOCK_IMMEDIATE];
    const path faster = median(arrays.round_ms, rounds) < median(immediate.round_ms, rounds)
                            ? STOCK_ARRAYS
                            : STOCK_IMMEDIATE;
    for (int round = 0; round < rounds; round++) {
        const double empty = timed[NO_MODELS].round_ms[round];
        frame_ms[round] = timed[which].round_ms[round];
        added_ms[round] = frame_ms[round] - empty;
        ratios[round] = added_ms[round] / (timed[faster].round_ms[round] - empty);
    }
    printf("%-24s %9.3f %9.3f %6.2f", paths[which].name, median(frame_ms, rounds),
           median(added_ms, rounds), median(ratios, rounds));
}

static void measure_crowd(const options *chosen, int size)
{
    /* Counting slows the calls down, so it has a run of its own. */
    timing counted[PATH_COUNT + 1], timed[PATH_COUNT + 1];
    script_crowd(&(options){1, 1, chosen->anisotropy, chosen->models}, size);
    script("r_studio_dump crowd");
    script("frames 2");
    engine_run((engine_options){.measures = true, .counts_draw_calls = true});
    assert_contains(read_dump("crowd"), " engine=0 ");
    for (int each = 0; each <= PATH_COUNT; each++)
        counted[each] = take_timing(each, 1, 1);

    script_crowd(chosen, size);
    engine_run((engine_options){.measures = true});
    for (int each = 0; each <= PATH_COUNT; each++)
        timed[each] = take_timing(each, chosen->rounds, chosen->frames);
    for (path each = STOCK_ARRAYS; each < PATH_COUNT; each++) {
        printf("%6d  ", size);
        print_path(timed, each, chosen->rounds);
        printf(" %10.0f\n", counted[each].draw_calls);
    }
}

/* Here the baseline is a process with no plugin in it. Two processes differ by more than the plugin
 * could, so there are many pairs, and their spread is shown. */
static void measure_empty_map(const options *chosen)
{
    const int rounds = chosen->rounds;
    const char *output = "";
    double times[2][MAX_OPTION] = {{0}}, ratios[MAX_OPTION];
    for (int run = 0; run < 2 * rounds; run++) {
        const bool with_plugin = (run + 1) / 2 % 2; /* neither always comes first */
        enter_room(chosen, 300);
        time_frames(EMPTY_FRAMES, 0);
        output = engine_run((engine_options){.without_plugin = !with_plugin, .measures = true});
        times[with_plugin][run / 2] = take_timing(0, 1, EMPTY_FRAMES).round_ms[0];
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

static bool read_options(char **arguments, options *chosen)
{
    for (; *arguments; arguments++) {
        int *number = strcmp(*arguments, "--rounds") == 0       ? &chosen->rounds
                      : strcmp(*arguments, "--frames") == 0     ? &chosen->frames
                      : strcmp(*arguments, "--anisotropy") == 0 ? &chosen->anisotropy
                                                                : NULL;
        if (number && arguments[1]) {
            char *end;
            long value = strtol(*++arguments, &end, 10);
            if (*end || value < 1 || value > MAX_OPTION)
                return false;
            *number = (int)value;
        } else if (strcmp(*arguments, "--real") == 0) {
            test_data_folder();
            chosen->models = &real_cast;
        } else {
            return false;
        }
    }
    return true;
}

int main(int count, char **arguments)
{
    options chosen = {.rounds = 10, .frames = 3, .anisotropy = 8, .models = &generated_cast};
    if (count < 1 || !read_options(arguments + 1, &chosen)) {
        fputs("Usage: marrow-engine-bench [--real] [--rounds N] [--frames N] [--anisotropy N]\n"
              "Each N is from 1 to 100.\n",
              stderr);
        return 2;
    }
    engine_prepare("engine_bench");

    measure_empty_map(&chosen);
    printf("%6s  %-24s %9s %9s %6s %10s\n", "models", "path", "frame ms", "added ms", "ratio",
           "draw calls");
    measure_crowd(&chosen, 200);
    measure_crowd(&chosen, 1000);
    return 0;
}
