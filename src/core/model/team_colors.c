#include "core/model/team_colors.h"

#include "core/base/memory.h"
#include "core/base/text.h"

#include <string.h>

/* Up to three digits, at an offset that may be past the end. */
static unsigned number_at(const char *name, size_t offset)
{
    size_t end = MRW_MIN(offset + 3, strlen(name));
    unsigned number = 0;
    for (size_t i = offset; i < end && name[i] >= '0' && name[i] <= '9'; i++)
        number = number * 10 + (unsigned)(name[i] - '0');
    return number;
}

mrw_remap mrw_remap_from_name(const char *name, const mrw_profile *profile)
{
    if (mrw_starts_ignoring_case(name, "DM_Base")) {
        bool exact = mrw_equal_ignoring_case(name, "DM_Base.bmp");
        return (mrw_remap){exact || profile->remaps_by_prefix, !exact, 160, 191, 223};
    }
    if (!mrw_starts_ignoring_case(name, "Remap"))
        return (mrw_remap){0};

    size_t length = strlen(name);
    bool exact =
        length == sizeof "Remap?_LLL_MMM_HHH.bmp" - 1 ||
        (length == sizeof "RemapC_LLL_MMM.bmp" - 1 && mrw_starts_ignoring_case(name, "RemapC"));
    unsigned low = number_at(name, 7), middle = number_at(name, 11), high = number_at(name, 15);
    return (mrw_remap){
        .applies = exact || profile->remaps_by_prefix,
        .irregular = !exact || low > 255 || middle > 255 || high > 255,
        .top_first = (uint8_t)MRW_MIN(low, 255),
        .top_last = (uint8_t)MRW_MIN(middle, 255),
        .bottom_last = (uint8_t)MRW_MIN(high, 255),
    };
}

/* Keeps the largest and smallest channel. The ramp between them is the engines', not HSV's. */
static void replace_hue(uint8_t color[3], uint8_t hue)
{
    /* A third of the circle is 85 steps, so whole numbers give the exact result. */
    int sector = hue ? (hue - 1) / 85 : 0;
    int step = hue - sector * 85;
    int most = MRW_MAX(color[0], MRW_MAX(color[1], color[2]));
    int least = MRW_MIN(color[0], MRW_MIN(color[1], color[2]));
    bool leading = step * 2 < 85;
    color[sector] = (uint8_t)(leading ? most : least + (most - least) * (85 - step) / step);
    color[(sector + 1) % 3] =
        (uint8_t)(leading ? least + (most - least) * step / (85 - step) : most);
    color[(sector + 2) % 3] = (uint8_t)least;
}

void mrw_remap_palette(mrw_remap remap, mrw_team_colors colors, uint8_t palette[256][3])
{
    if (!remap.applies)
        return;
    for (int i = remap.top_first; i <= remap.top_last; i++)
        replace_hue(palette[i], colors.top);
    for (int i = remap.top_last + 1; i <= remap.bottom_last; i++)
        replace_hue(palette[i], colors.bottom);
}
