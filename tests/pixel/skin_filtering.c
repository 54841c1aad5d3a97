/* Skins share pages, but must filter and repeat like textures of their own. The measure is the same
 * quad drawn with a plain GL texture. */
#include "quads.h"

#include <stdlib.h>

typedef struct skin_size {
    uint16_t width, height;
} skin_size;

/* Filter weights have eight bits, and the two coordinates may round either way. */
#define FILTER_TOLERANCE 3

static uint8_t indices[4096 * 16];

static sample_texture noise(skin_size size)
{
    static mrw_rgb palette[256];
    for (int i = 0; i < 256; i++)
        palette[i] = (mrw_rgb){(uint8_t)i, (uint8_t)(i * 37), (uint8_t)(i * 101)};
    uint32_t seed = size.width;
    for (size_t i = 0; i < sizeof indices; i++)
        indices[i] = (uint8_t)(test_random(&seed) >> 24);
    return (sample_texture){
        .width = size.width, .height = size.height, .indices = indices, .palette = palette};
}

/* Leaves Marrow's picture on the canvas, and returns that of the plain texture. */
static const picture *show_both(const sample_texture *skin, quad square, GLint filter)
{
    static uint8_t rgba[sizeof indices * 4];
    static picture plain;
    square.texture = skin;
    mrw_draw_desc draw = load_quads(&square, 1), hosted = draw;
    assert_ok(mrw_model_decode_texture(canvas.renderer, draw.model, 0, draw.team_colors, rgba,
                                       &test_error));
    mrw_host_skin host_skin = {.texture = host_texture(rgba, skin->width, skin->height, filter)};
    hosted.host_skins = &host_skin;
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(hosted));
    plain = canvas.picture;
    canvas.gl.DeleteTextures(1, &host_skin.texture);
    SHOW(draw);
    return &plain;
}

/* Fills the canvas with `span` texels a side, round the corner where four repeats meet. */
static quad round_the_corner(skin_size size, int span)
{
    int left = -size.width - span / 2, top = size.height - span / 2;
    return (quad){
        .size = CANVAS_SIDE,
        .texels = {(int16_t)left, (int16_t)top, (int16_t)(left + span), (int16_t)(top + span)}};
}

static const skin_size odd_sizes[] = {{1, 1}, {1, 7}, {5, 3}, {37, 22}, {64, 64}, {200, 123}};

TEST(the_first_row_of_a_skin_is_at_the_top_with_no_half_texel_shift)
{
    sample_texture skin = noise((skin_size){16, 16});
    SHOW(QUAD(.texture = &skin));
    for (int i = 0; i < 256; i++)
        assert_color(i % 16 - 8, 7 - i / 16, fully_lit(skin.palette[skin.indices[i]]));
}

TEST(bilinear_filtering_wraps_round_the_edges_of_any_size)
{
    for (size_t i = 0; i < COUNT_OF(odd_sizes); i++) {
        sample_texture skin = noise(odd_sizes[i]);
        assert_picture(show_both(&skin, round_the_corner(odd_sizes[i], 13), GL_LINEAR),
                       FILTER_TOLERANCE);
        assert_picture(show_both(&skin, round_the_corner(odd_sizes[i], 451), GL_LINEAR),
                       FILTER_TOLERANCE);
    }
}

TEST(nearest_filtering_picks_the_same_texels)
{
    canvas_use((mrw_renderer_desc){.filter = MRW_FILTER_NEAREST});
    for (size_t i = 0; i < COUNT_OF(odd_sizes); i++) {
        sample_texture skin = noise(odd_sizes[i]);
        assert_picture(show_both(&skin, round_the_corner(odd_sizes[i], 13), GL_NEAREST), 0);
    }
}

TEST(a_skin_too_large_for_a_page_filters_and_repeats_too)
{
    const skin_size sizes[] = {{4000, 9}, {9, 4000}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        sample_texture skin = noise(sizes[i]);
        assert_picture(show_both(&skin, round_the_corner(sizes[i], 13), GL_LINEAR),
                       FILTER_TOLERANCE);
    }
}

TEST(each_mipmap_level_matches_a_plain_mipmapped_texture)
{
    const skin_size sizes[] = {{64, 64}, {128, 16}, {8, 64}};
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_ALL});
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        sample_texture skin = noise(sizes[i]);
        for (int span = CANVAS_SIDE / 2; span <= CANVAS_SIDE * 128; span *= 2) {
            quad square = round_the_corner(sizes[i], span);
            /* Each halving rounds again. */
            assert_picture(show_both(&skin, square, GL_LINEAR_MIPMAP_LINEAR), 5);
        }
    }
}

TEST(between_levels_and_at_odd_sizes_mipmaps_stay_close_to_a_plain_texture)
{
    const skin_size sizes[] = {{64, 64}, {100, 60}, {75, 51}, {63, 63}};
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_ALL});
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        sample_texture skin = noise(sizes[i]);
        skin.palette = NULL;
        /* A smooth bowl that tiles, under noise that only mipmaps remove. An odd size gets no
         * noise, because Mesa halves it by sampling, which lets some through. */
        int noise_mask = skin.width % 2 ? 0 : 63;
        for (uint32_t texel = 0; texel < skin.width * skin.height; texel++) {
            int s = (int)(texel % skin.width * 128 / skin.width);
            int t = (int)(texel / skin.width * 128 / skin.height);
            indices[texel] = (uint8_t)(abs(s - 64) + abs(t - 64) + (indices[texel] & noise_mask));
        }
        for (int span = CANVAS_SIDE * 3; span <= CANVAS_SIDE * 6; span *= 2) {
            quad square = round_the_corner(sizes[i], span);
            assert_picture(show_both(&skin, square, GL_LINEAR_MIPMAP_LINEAR), 6);
        }
    }
}

/* Shrinks stripes so that every pixel's centre falls on white. Only mipmaps see the black. */
static bool has_mipmaps(uint32_t flags)
{
    const uint8_t stripes[] = {255, 0, 0, 255};
    sample_texture skin = {.flags = flags, .width = 4, .height = 1, .indices = stripes};
    SHOW(QUAD(.texture = &skin, .texels = {0, 0, 64, 64}));
    bool averaged = canvas_pixel(0, 0)[0] < 192;
    assert_color(0, 0, scaled(fully_lit(WHITE), averaged ? 0.5 : 1));
    return averaged;
}

TEST(mipmaps_are_for_no_skin_or_for_all_whatever_the_flag)
{
    assert_false(has_mipmaps(0));
    assert_false(has_mipmaps(MRW_TEXTURE_MIPMAP_FLAG));
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_ALL});
    assert_true(has_mipmaps(0));
    assert_true(has_mipmaps(MRW_TEXTURE_MIPMAP_FLAG));
}

TEST(the_engines_read_the_mipmap_flag_opposite_ways)
{
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_BY_FLAG});
    assert_false(has_mipmaps(0));
    assert_true(has_mipmaps(MRW_TEXTURE_MIPMAP_FLAG));
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_BY_FLAG, .shading = MRW_SHADING_XASH3D});
    assert_true(has_mipmaps(0));
    assert_false(has_mipmaps(MRW_TEXTURE_MIPMAP_FLAG));
}

static void require_only(mrw_rgb solid)
{
    int covered = canvas_count_covered();
    assert_in_range(covered, 1, CANVAS_SIDE * CANVAS_SIDE - 1);
    for (int y = -CANVAS_SIDE / 2; y < CANVAS_SIDE / 2; y++) {
        for (int x = -CANVAS_SIDE / 2; x < CANVAS_SIDE / 2; x++) {
            if (canvas_pixel(x, y)[3] != 0)
                assert_color_within(x, y, fully_lit(solid), 2);
        }
    }
}

TEST(no_fringe_surrounds_a_cut_out_at_any_scale)
{
    const mrw_renderer_desc settings[] = {
        {0}, {.mipmaps = MRW_MIPMAPS_ALL}, {.shading = MRW_SHADING_XASH3D}};
    const skin_size size = {30, 22};
    sample_texture skin = *half_hole(GREEN);
    skin.width = size.width;
    skin.height = size.height;
    skin.indices = indices;
    for (int i = 0; i < size.width * size.height; i++)
        indices[i] = abs(i % size.width - 15) < 9 && abs(i / size.width - 11) < 7 ? 0 : 255;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        canvas_use(settings[i]);
        for (int span = 41; span < 1000; span *= 3) {
            quad square = round_the_corner(size, span);
            square.texture = &skin;
            SHOW(load_quads(&square, 1));
            require_only(GREEN);
        }
    }
}

TEST(the_key_color_does_not_bleed_across_a_repeat)
{
    SHOW(QUAD(.texture = half_hole((mrw_rgb){0, 200, 0})));
    assert_true(canvas_pixel(-8, 0)[1] > 100);
    assert_int_equal(canvas_pixel(-8, 0)[0], 0);
    assert_int_equal(canvas_pixel(-8, 0)[2], 0);
}

TEST(only_xash3d_leaves_the_holes_of_a_flagged_skin_black)
{
    for (mrw_shading shading = MRW_SHADING_GOLDSRC; shading <= MRW_SHADING_XASH3D; shading++) {
        canvas_use_shading(shading);
        SHOW(QUAD(.texture = half_hole(GREEN), .flags = MRW_TEXTURE_MIPMAP_FLAG));
        /* This pixel is three eighths of the way from a solid texel to a hole. */
        assert_color(-1, 0, scaled(fully_lit(GREEN), shading == MRW_SHADING_XASH3D ? 0.625 : 1));
    }
}

TEST(half_float_coordinates_are_fractions_of_the_skin)
{
    const int16_t minus_half = INT16_MIN | 0x3800, quarter = 0x3400, one_and_a_half = 0x3e00,
                  two = 0x4000;
    sample_texture skin = noise((skin_size){20, 12});
    SHOW(QUAD(.size = 100, .texture = &skin, .texels = {-10, 3, 30, 24}));
    picture in_texels = canvas.picture;
    SHOW(QUAD(.size = 100, .texture = &skin, .flags = MRW_TEXTURE_HALF_FLOAT_UV,
              .texels = {minus_half, quarter, one_and_a_half, two}));
    assert_picture(&in_texels, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(the_first_row_of_a_skin_is_at_the_top_with_no_half_texel_shift),
        CANVAS_TEST(bilinear_filtering_wraps_round_the_edges_of_any_size),
        CANVAS_TEST(nearest_filtering_picks_the_same_texels),
        CANVAS_TEST(a_skin_too_large_for_a_page_filters_and_repeats_too),
        CANVAS_TEST(each_mipmap_level_matches_a_plain_mipmapped_texture),
        CANVAS_TEST(between_levels_and_at_odd_sizes_mipmaps_stay_close_to_a_plain_texture),
        CANVAS_TEST(mipmaps_are_for_no_skin_or_for_all_whatever_the_flag),
        CANVAS_TEST(the_engines_read_the_mipmap_flag_opposite_ways),
        CANVAS_TEST(no_fringe_surrounds_a_cut_out_at_any_scale),
        CANVAS_TEST(the_key_color_does_not_bleed_across_a_repeat),
        CANVAS_TEST(only_xash3d_leaves_the_holes_of_a_flagged_skin_black),
        CANVAS_TEST(half_float_coordinates_are_fractions_of_the_skin),
    };
    return CANVAS_RUN(tests, argc, argv);
}
