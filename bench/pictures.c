#include "pictures.h"

#include <cli/paths.h>
#include <cli/picture.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 4           /* in each channel */
#define REQUIRED_PERCENT 99.0 /* of the pixels that either picture covers */

static bool is_covered(const uint8_t pixel[4], mrw_rgb background)
{
    return pixel[0] != background.r || pixel[1] != background.g || pixel[2] != background.b;
}

/* NaN for two empty pictures, since they prove nothing. */
static double percent_agreeing(const picture *first, const picture *second, mrw_rgb background)
{
    uint32_t covered = 0, agreeing = 0;
    for (size_t i = 0; i < pixel_count(first); i++) {
        const uint8_t *a = &first->pixels[4 * i], *b = &second->pixels[4 * i];
        if (!is_covered(a, background) && !is_covered(b, background))
            continue;
        covered++;
        agreeing += abs(a[0] - b[0]) <= TOLERANCE && abs(a[1] - b[1]) <= TOLERANCE &&
                    abs(a[2] - b[2]) <= TOLERANCE;
    }
    return covered ? 100.0 * agreeing / covered : NAN;
}

/* A scene file's path becomes one name within the folder. */
static void save(picture *frame, const char *folder, const bench_result *result, bench_path path)
{
    char name[sizeof result->name + 32];
    snprintf(name, sizeof name, "%s-%s.png", result->name, bench_path_names[path]);
    for (unsigned char *at = (unsigned char *)name; at[strlen(".png")]; at++)
        *at = isalnum(*at) || *at == '-' || *at > 127 ? *at : '_';
    char *joined = join_path(folder, strlen(folder), name);
    if (!make_folders(folder, strlen(folder)) || !write_picture(frame, false, joined))
        exit(STATUS_FAILURE);
    free(joined);
}

static bool judge(const bench_scene *shown, bench_result *result, bench_path path, double percent)
{
    if (path > BENCH_FLOOR || percent >= REQUIRED_PERCENT)
        return true;
    if (isnan(percent)) {
        if (path == BENCH_MERGED)
            report("%s: nothing is in view, so no pixels are drawn or compared", result->name);
        return shown->file != NULL;
    }
    bench_row *row = &result->rows[path];
    char problem[BENCH_REASON_SIZE];
    snprintf(problem, sizeof problem, "it agrees with merged on %.2f%% of the pixels, not %g%%",
             percent, REQUIRED_PERCENT);
    if (!shown->file || path == BENCH_PER_PACKET || path == BENCH_MERGED)
        return FAIL("%s: %s: %s", result->name, bench_path_names[path], problem);
    row->measured = false;
    memcpy(row->skipped, problem, sizeof problem);
    return true;
}

bool bench_check_pictures(bench_rig *rig, bench_result *result, const char *folder)
{
    const bench_scene *shown = &rig->scene;
    picture merged = new_picture(shown->size[0], shown->size[1]);
    picture frame = new_picture(shown->size[0], shown->size[1]);
    mrw_offscreen_read(rig->offscreen, merged.pixels);
    bool all_agree = true;
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (!result->rows[path].measured)
            continue;
        bench_draw(rig, path);
        mrw_offscreen_read(rig->offscreen, frame.pixels);
        all_agree &=
            judge(shown, result, path, percent_agreeing(&frame, &merged, shown->background));
        if (folder)
            save(&frame, folder, result, path);
    }
    free(merged.pixels);
    free(frame.pixels);
    return all_agree;
}
