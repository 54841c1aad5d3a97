/* Looks round somebody's map, and reports what Marrow merged, cut and handed back there. */
#include "harness/comparison.h"
#include "harness/published_map.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLACES 12
#define HEADINGS 4
#define EYE_HEIGHT 28
#define INFO_START ": host="

typedef struct tally {
    int count;
    struct {
        char label[264];
        long total;
    } entries[64];
} tally;

static long *total_of(tally *sums, const char *label, int length)
{
    char wanted[sizeof sums->entries->label];
    snprintf(wanted, sizeof wanted, "%.*s", length, label);
    int i = 0;
    while (i < sums->count && strcmp(sums->entries[i].label, wanted) != 0)
        i++;
    REQUIRE((size_t)i < COUNT_OF(sums->entries));
    if (i == sums->count)
        memcpy(sums->entries[sums->count++].label, wanted, sizeof wanted);
    return &sums->entries[i].total;
}

/* Valid until the next call. */
static const char *name_of(int view)
{
    static char name[32];
    snprintf(name, sizeof name, "view%d", view);
    return name;
}

/* The server sends what the player could see, so the player goes along with the camera. */
static void script_place(mrw_vec3 at, int number)
{
    script("ent_fire 1 set origin \"%.0f %.0f %.0f\"", at.x, at.y, at.z);
    script("frames 12");
    script("freeze");
    for (int heading = 0; heading < HEADINGS; heading++) {
        script("camera %.0f %.0f %.0f 0 %d", at.x, at.y, at.z + EYE_HEIGHT,
               heading * 360 / HEADINGS);
        script_comparison(name_of(number * HEADINGS + heading));
        for (int i = 0; i < 2; i++) {
            script("r_studio_info");
            script("frames 1");
        }
    }
    script("thaw");
}

typedef struct totals {
    int meshes, runs, draw_calls, views_with_models;
    tally reasons;
} totals;

/* r_studio_info counts from the start, so a frame's share is one report less the one before. */
static void add_counts(totals *sums, const char *output)
{
    int sign = 1;
    for (const char *line = output; line; line = strchr(line + 1, '\n')) {
        char text[256];
        snprintf(text, sizeof text, "%.*s", (int)strcspn(line + 1, "\n"), line + 1);
        const char *reason = strstr(text, "refused for");
        reason = reason ? reason : strstr(text, "batches ended by");
        if (strstr(text, INFO_START)) {
            sign = -sign;
        } else if (strstr(text, "last frame:")) {
            sums->views_with_models += sign > 0 && number_after(text, " meshes=") > 0;
        } else if (strstr(text, "all frames:")) {
            sums->meshes += sign * number_after(text, " meshes=");
            sums->runs += sign * number_after(text, " runs=");
            sums->draw_calls += sign * number_after(text, " draw_calls=");
        } else if (reason) {
            *total_of(&sums->reasons, reason, (int)strcspn(reason, ":")) +=
                (long)sign * number_after(reason, ":");
        }
    }
}

/* r_studio_info gives only the kind of each refusal. */
static void add_causes(tally *causes, const char *dump)
{
    for (const char *line = dump; (line = strstr(line, " model=")); line++) {
        char model[128], cause[128], label[sizeof causes->entries->label];
        if (sscanf(line, " model=%127s", model) == 1 &&
            sscanf(strstr(line, "-> "), "-> engine: %127[^\n]", cause) == 1) {
            snprintf(label, sizeof label, "%s, as %s", model, cause);
            ++*total_of(causes, label, (int)strlen(label));
        }
    }
}

static void print_counts(const char *output, int views)
{
    totals sums = {0};
    REQUIRE(count_occurrences(output, INFO_START) == 2 * views);
    add_counts(&sums, output);
    for (int view = 0; view < views; view++)
        add_causes(&sums.reasons, read_dump(name_of(view)));
    printf("views=%d with_models=%d meshes=%d runs=%d draw_calls=%d calls_per_mesh=%.3f\n", views,
           sums.views_with_models, sums.meshes, sums.runs, sums.draw_calls,
           sums.draw_calls / fmax(sums.meshes, 1));
    for (int i = 0; i < sums.reasons.count; i++)
        if (sums.reasons.entries[i].total > 0)
            printf("  %s: %ld\n", sums.reasons.entries[i].label, sums.reasons.entries[i].total);
}

/* Of all the views together, since one may show only a few pixels of a model. */
static bool views_agree(int views)
{
    int pixels = 0, changed_outside = 0;
    double agreeing = 0;
    for (int view = 0; view < views; view++) {
        const comparison result = compare_shots(name_of(view));
        pixels += result.model_pixels;
        changed_outside += result.changed_outside;
        agreeing += result.percent_agreeing * result.model_pixels;
        if (result.changed_outside ||
            (result.model_pixels >= FEWEST_MODEL_PIXELS && result.percent_agreeing < AGREEMENT))
            pictures_agree(name_of(view));
    }
    agreeing /= fmax(pixels, 1);
    printf("pictures: %.3f%% of %d pixels, %d changed outside\n", agreeing, pixels,
           changed_outside);
    return agreeing >= AGREEMENT && changed_outside == 0;
}

int main(int count, char **arguments)
{
    char path[PATH_MAX];
    if (count < 2 || !realpath(arguments[1], path)) {
        fputs("Usage: marrow-engine-tour GAME/maps/NAME.bsp [CLASS=MODEL]...\n", stderr);
        return 2;
    }
    engine_prepare("engine_tour");
    static published_map map;
    published_map_install(path, arguments + 2, &map);
    printf("%s: models=%d missing=%d\n", strrchr(path, '/') + 1, map.models, map.missing_models);

    const int places = map.place_count < MAX_PLACES ? map.place_count : MAX_PLACES;
    script("sv_enttools_enable 1");
    script("map " PUBLISHED_MAP);
    script("noclip");
    for (int i = 0; i < places; i++)
        script_place(map.places[i * map.place_count / places], i);
    print_counts(run_without_gl_error(), places * HEADINGS);
    return views_agree(places * HEADINGS) ? 0 : 1;
}
