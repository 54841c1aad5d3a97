/* Times whole frames of Xash3D with and without the plugin. See docs/engine-tests.md. */
#include "harness/cast.h"
#include "harness/engine.h"

#include <buffer.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum path {
    STOCK_ARRAYS,
    STOCK_IMMEDIATE,
    MARROW,
    PATH_COUNT
} path;

static const char *const path_names[PATH_COUNT] = {"stock, r_studio_drawelements 1",
                                                   "stock, r_studio_drawelements 0", "Marrow"};
static const int crowd_sizes[] = {0, 200, 1000};

typedef struct options {
    int rounds, frames, anisotropy;
    const cast *models;
} options;

typedef struct result {
    sample_buffer frame_ms; /* doubles */
    double draw_calls;
} result;

/* A square seen from above one side, at a distance that keeps every model in view. */
static void place_crowd(const cast *models, int size)
{
    const int columns = (int)ceil(sqrt(size)), spacing = 44, half = columns * spacing / 2;
    script("clear");
    script("camera %d 0 %d 50 0", -half * 5 / 4, half * 5 / 4 + 64);
    for (int i = 0; i < size; i++)
        script("entity %s at=%d,%d,36 angles=0,%d,0 frame=%d rate=1 team=%d,90",
               models->crowd[i % CAST_SIZE], i / columns * spacing - half,
               i % columns * spacing - half, i * 47 % 360, i * 29 % 256, i * 31 % 256);
}

static void read_timing(int size, bool counted, result *into)
{
    char name[32], *text;
    snprintf(name, sizeof name, "timing%d", size);
    double draw_calls = strtod(engine_read_file(name), &text);
    if (counted)
        into->draw_calls = draw_calls;
    while (!counted && text[1])
        sample_append(&into->frame_ms, &(double){strtod(text, &text)}, sizeof(double));
}

/* Counting slows the calls down, so a run either counts or times. */
static void run(const options *chosen, path which, bool counts, result results[])
{
    script("gl_anisotropy %d; r_studio_drawelements %d", chosen->anisotropy,
           which != STOCK_IMMEDIATE);
    script("map room");
    for (size_t i = 0; i < COUNT_OF(crowd_sizes); i++) {
        place_crowd(chosen->models, crowd_sizes[i]);
        script("frames 3");
        script("time %d timing%d", counts ? 1 : chosen->frames, crowd_sizes[i]);
    }
    if (which == MARROW)
        script("r_studio_info");
    const char *output = engine_run((engine_options){
        .without_plugin = which != MARROW, .measures = true, .counts_draw_calls = counts});
    if (which == MARROW)
        assert_contains(output, " refused=0");
    if (which == MARROW && counts) {
        const char *renderer = strstr(output, "GL_RENDERER");
        REQUIRE(renderer);
        printf("%.*s\n", (int)strcspn(renderer, "\n"), renderer);
    }
    for (size_t i = 0; i < COUNT_OF(crowd_sizes); i++)
        read_timing(crowd_sizes[i], counts, &results[i]);
}

static int order_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median_ms(const result *of)
{
    const size_t count = of->frame_ms.size / sizeof(double);
    REQUIRE(count > 0);
    qsort(of->frame_ms.data, count, sizeof(double), order_doubles);
    return ((const double *)of->frame_ms.data)[count / 2];
}

static void print_table(result results[PATH_COUNT][COUNT_OF(crowd_sizes)])
{
    printf("%6s  %-30s %9s %9s %6s %10s\n", "models", "path", "frame ms", "added ms", "ratio",
           "draw calls");
    for (size_t i = 0; i < COUNT_OF(crowd_sizes); i++) {
        /* With no models the ratio is of whole frames. */
        double costs[PATH_COUNT];
        for (int p = 0; p < PATH_COUNT; p++)
            costs[p] = median_ms(&results[p][i]) - (i ? median_ms(&results[p][0]) : 0);
        const double faster_stock = fmin(costs[STOCK_ARRAYS], costs[STOCK_IMMEDIATE]);
        for (int p = 0; p < PATH_COUNT; p++)
            printf("%6d  %-30s %9.3f %9.3f %6.2f %10.0f\n", crowd_sizes[i], path_names[p],
                   median_ms(&results[p][i]), i ? costs[p] : 0, costs[p] / faster_stock,
                   results[p][i].draw_calls);
    }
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
            if (*end || value < 1 || value > 1000)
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
    options chosen = {.rounds = 3, .frames = 10, .anisotropy = 8, .models = &generated_cast};
    if (count < 1 || !read_options(arguments + 1, &chosen)) {
        fputs("Usage: marrow-engine-bench [--real] [--rounds N] [--frames N] [--anisotropy N]\n"
              "Each N is from 1 to 1000.\n",
              stderr);
        return 2;
    }
    engine_prepare("engine_bench");

    static result results[PATH_COUNT][COUNT_OF(crowd_sizes)];
    for (int round = 0; round <= chosen.rounds; round++)
        for (int p = 0; p < PATH_COUNT; p++)
            run(&chosen, (path)p, round == 0, results[p]);
    print_table(results);
    return 0;
}
