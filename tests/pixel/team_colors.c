/* Team colours, on a skin that shows each palette entry as one pixel. */
#include "quads.h"

#include <math.h>

typedef struct ranges {
    int first, top_last, bottom_last;
} ranges;

static const ranges untouched = {256, 0, 0};

static mrw_rgb entry(int index)
{
    return (mrw_rgb){(uint8_t)(index % 7 * 10), (uint8_t)(255 - index / 2), (uint8_t)(index / 3)};
}

static color with_hue(mrw_rgb original, int value)
{
    double most = fmax(original.r, fmax(original.g, original.b));
    double least = fmin(original.r, fmin(original.g, original.b));
    double hue = value * 360.0 / 255;
    int sector = hue <= 120 ? 0 : hue <= 240 ? 1 : 2;
    double x = hue - sector * 120, channels[3];
    channels[sector] = x < 60 ? most : least + (most - least) * (120 - x) / x;
    channels[(sector + 1) % 3] = x < 60 ? least + (most - least) * x / (120 - x) : most;
    channels[(sector + 2) % 3] = least;
    return (color){floor(channels[0] + 1e-9), floor(channels[1] + 1e-9), floor(channels[2] + 1e-9)};
}

static mrw_draw_desc load_palette(const char *name)
{
    uint8_t indices[256];
    mrw_rgb palette[256];
    for (int i = 0; i < 256; i++) {
        indices[i] = (uint8_t)i;
        palette[i] = entry(i);
    }
    sample_texture skin = {
        .name = name, .width = 16, .height = 16, .indices = indices, .palette = palette};
    return QUAD(.texture = &skin);
}

static void require_palette(int x, mrw_gamma gamma, ranges remapped, mrw_team_colors hues)
{
    for (int i = 0; i < 256; i++) {
        color skin = color_of(entry(i));
        if (i >= remapped.first && i <= remapped.top_last)
            skin = with_hue(entry(i), hues.top);
        else if (i > remapped.top_last && i <= remapped.bottom_last)
            skin = with_hue(entry(i), hues.bottom);
        skin = (color){texture_table(gamma, (int)skin.r), texture_table(gamma, (int)skin.g),
                       texture_table(gamma, (int)skin.b)};
        assert_color_within(x + i % 16 - 8, 7 - i / 16,
                            scaled(skin, brightness(canvas.shading, gamma, 255)), 1);
    }
}

static void require_ranges(const char *name, ranges remapped)
{
    mrw_draw_desc draw = load_palette(name);
    draw.team_colors = (mrw_team_colors){20, 180};
    SHOW(draw);
    require_palette(0, NEUTRAL_GAMMA, remapped, draw.team_colors);
}

static const ranges base_ranges = {160, 191, 223};

TEST(top_and_bottom_take_every_hue_independently)
{
    mrw_draw_desc draw = load_palette("DM_Base.bmp");
    for (int hue = 0; hue < 256; hue++) {
        draw.team_colors = (mrw_team_colors){(uint8_t)hue, (uint8_t)(hue * 7 + 100)};
        canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
        require_palette(0, NEUTRAL_GAMMA, base_ranges, draw.team_colors);
    }
}

TEST(hues_are_replaced_before_gamma)
{
    mrw_draw_desc draw = load_palette("DM_Base.bmp");
    draw.team_colors = (mrw_team_colors){25, 150};
    assert_ok(mrw_set_gamma(canvas.renderer, DEFAULT_GAMMA, &test_error));
    SHOW(draw);
    require_palette(0, DEFAULT_GAMMA, base_ranges, draw.team_colors);
}

TEST(draws_of_one_model_keep_their_own_hues_in_one_call)
{
    const mrw_team_colors hues[] = {{0, 0}, {0, 170}, {85, 170}, {170, 85}, {0, 170}};
    mrw_transform bones[COUNT_OF(hues)];
    mrw_draw_desc draws[COUNT_OF(hues)], model = load_palette("DM_Base.bmp");
    for (int i = 0; i < (int)COUNT_OF(hues); i++) {
        bones[i] = moved_to((float)(i * 20 - 40), 0, 0);
        draws[i] = model;
        draws[i].bones = &bones[i];
        draws[i].team_colors = hues[i];
    }
    canvas_play(canvas_draw_list, &(draw_list){draws, COUNT_OF(draws)});
    assert_int_equal(mrw_get_stats(canvas.renderer)->draw_calls, 1);
    for (int i = 0; i < (int)COUNT_OF(hues); i++)
        require_palette(i * 20 - 40, NEUTRAL_GAMMA, base_ranges, hues[i]);
}

TEST(the_name_gives_the_ranges)
{
    for (mrw_shading shading = MRW_SHADING_GOLDSRC; shading <= MRW_SHADING_XASH3D; shading++) {
        canvas_use_shading(shading);
        require_ranges("dm_base.BMP", base_ranges);
        require_ranges("Remap1_010_099_200.bmp", (ranges){10, 99, 200});
        require_ranges("REMAPx_010_099_000.bmp", (ranges){10, 99, 0});
        require_ranges("RemapC_032_063.bmp", (ranges){32, 63, 0});
        require_ranges("jacket.bmp", untouched);
    }
}

TEST(only_xash3d_accepts_names_off_the_pattern)
{
    require_ranges("DM_Base2.bmp", untouched);
    require_ranges("Remap1_010_099_200_arm.bmp", untouched);
    require_ranges("Remap1_032_063.bmp", untouched);

    canvas_use_shading(MRW_SHADING_XASH3D);
    require_ranges("DM_Base2.bmp", base_ranges);
    require_ranges("Remap1_010_099_200_arm.bmp", (ranges){10, 99, 200});
    require_ranges("Remap1_032_063.bmp", (ranges){32, 63, 0});
}

TEST(a_bad_range_is_clamped_or_empty)
{
    require_ranges("Remap1_000_127_256.bmp", (ranges){0, 127, 255});
    require_ranges("Remap1_200_999_999.bmp", (ranges){200, 255, 255});
    require_ranges("Remap1_100_050_020.bmp", untouched);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(top_and_bottom_take_every_hue_independently),
        CANVAS_TEST(hues_are_replaced_before_gamma),
        CANVAS_TEST(draws_of_one_model_keep_their_own_hues_in_one_call),
        CANVAS_TEST(the_name_gives_the_ranges),
        CANVAS_TEST(only_xash3d_accepts_names_off_the_pattern),
        CANVAS_TEST(a_bad_range_is_clamped_or_empty),
    };
    return CANVAS_RUN(tests, argc, argv);
}
