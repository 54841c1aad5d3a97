/* marrow-bench: runs the scenes and reports their figures, as a table or as JSON. */
#include "comparisons.h"
#include "fail.h"
#include "measure.h"
#include "pictures.h"

#include <cjson/cJSON.h>
#include <malloc.h>
#include <string.h>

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
    bench_options options = bench_parse_options(argc, argv);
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
