/* How a material's images are sampled, and how one replaces the skin. */
#include "materials.h"

#include <math.h>
#include <stdlib.h>

#define BASE "'uBaseTexture': {'texture': 'base.png'}"

/* The sheet shows this level of the image, so many times each way. */
static void require_level(image pixels, double level, double across, double down)
{
    for (spot at = {0}; next_spot(&at);) {
        color finer = sample(pixels, (int)level, at.u * across, at.v * down);
        color coarser = sample(pixels, (int)ceil(level), at.u * across, at.v * down);
        assert_color_within(at.x, at.y, in_full_light(mixed(finer, coarser, fmod(level, 1))), 2.5);
    }
}

TEST(an_image_of_any_shape_repeats_with_its_top_row_at_v_0_and_no_gamma)
{
    assert_ok(mrw_set_gamma(canvas.renderer, (mrw_gamma){2.5f, 1.5f, 2.5f, 0}, &test_error));
    const int sizes[][2] = {{1, 1}, {16, 16}, {5, 13}, {13, 5}, {1, 7}, {21, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        image base = speckles(sizes[i][0], sizes[i][1], (uint32_t)i);
        save_image("base.png", base);
        SHOW(STUDIO(SHEET(.texels = {-1, -2, 2, 1}), BASE));
        require_level(base, 0, 3, 3);
    }
}

TEST(a_shrunken_image_is_read_from_box_filtered_levels_and_between_them)
{
    image base = speckles(64, 64, 1);
    save_image("base.png", base);
    const int16_t repeats[] = {2, 3, 4, 7, 16, 64};
    for (size_t i = 0; i < COUNT_OF(repeats); i++) {
        SHOW(STUDIO(SHEET(.texels = {0, 0, repeats[i], repeats[i]}), BASE));
        require_level(base, log2(repeats[i]), repeats[i], repeats[i]);
    }
    SHOW(STUDIO(SHEET(.texels = {0, 0, 1000, 1000}), BASE));
    require_level(base, 6, 1, 1);

    image wide = speckles(128, 4, 2);
    save_image("base.png", wide);
    SHOW(STUDIO(SHEET(.texels = {0, 0, 4, 128}), BASE));
    require_level(wide, 3, 4, 128);
}

TEST(an_image_that_is_squeezed_one_way_stays_sharp_the_other_way)
{
    image base = speckles(64, 64, 3);
    save_image("base.png", base);
    for (int16_t squeeze = 2; squeeze <= 16; squeeze *= 2) {
        SHOW(STUDIO(SHEET(.texels = {0, 0, 1, squeeze}), BASE));
        for (spot at = {0}; next_spot(&at);) {
            color mean = {0};
            for (int row = 0; row < squeeze; row++) {
                double v = at.v * squeeze + (row + 0.5 - squeeze / 2.0) / 64;
                mean = added(mean, scaled(sample(base, 0, at.u, v), 1.0 / squeeze));
            }
            assert_color(at.x, at.y, in_full_light(mean));
        }
    }
}

TEST(the_largest_and_the_longest_images_are_shown_whole)
{
    const int sizes[][2] = {{1024, 1024}, {2048, 512}, {8192, 16}, {16, 8192}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int width = sizes[i][0], height = sizes[i][1];
        uint8_t *file = calloc(18 + (size_t)(width * height), 1);
        REQUIRE(file);
        /* A grey TGA, bottom row first, whose top left quarter is light. */
        file[2] = 3;
        file[12] = (uint8_t)width, file[13] = (uint8_t)(width >> 8);
        file[14] = (uint8_t)height, file[15] = (uint8_t)(height >> 8);
        file[16] = 8;
        for (int j = 0; j < width * height; j++)
            file[18 + j] = j % width < width / 2 && j / width >= height / 2 ? 200 : 50;
        test_write_file(".", json("large%zu.tga", i), file, 18 + (size_t)(width * height));
        free(file);
        SHOW(STUDIO(SHEET(.color = RED), "'uBaseTexture': {'texture': 'large%zu.tga'}", i));
        /* The short side of a long image is down to two texels, which blend. */
        assert_color_within(-16, 16, in_full_light(gray(200)), 3);
        assert_color_within(16, 16, in_full_light(gray(50)), 3);
        assert_color_within(-16, -16, in_full_light(gray(50)), 3);
    }
}

TEST(uv_mode_1_counts_the_replacement_s_texels)
{
    const sample_texture skin = {.width = 24, .height = 8};
    image base = speckles(8, 16, 4);
    save_image("base.png", base);
    SHOW(STUDIO(SHEET(.texture = &skin), BASE));
    require_level(base, 0, 1, 1);
    SHOW(FINISH(SHEET(.texture = &skin), BASE ", 'uBaseUvMode': 1"));
    require_level(base, 0, 3, 0.5);

    /* Chrome keeps the skin's scale. */
    mrw_vec3 normal = {0.6f, 0, 0.8f};
    SHOW(STUDIO(SHEET(.texture = &skin, .normal = normal, .flags = MRW_TEXTURE_CHROME),
                BASE ", 'uBaseUvMode': 1"));
    texel_position chrome = chrome_texel(normal, (mrw_vec3){0}, (mrw_vec3){0, 0, CANVAS_EYE_HEIGHT},
                                         (mrw_vec3){1, 0, 0});
    assert_color_within(0, 0, in_full_light(sample(base, 0, chrome.s / 24, chrome.t / 8)), 2.5);
}

TEST(the_replacement_s_alpha_shows_only_where_the_draw_blends)
{
    canvas.background = SLATE;
    save_plain_image("base.png", (texel){200, 30, 10, 102});
    mrw_draw_desc draw = STUDIO(QUAD(.color = GREEN), BASE);
    SHOW(draw);
    assert_color(0, 0, fully_lit(RED));
    draw.render_mode = MRW_RENDER_TEXTURE;
    draw.render_amount = 255;
    SHOW(draw);
    assert_color(0, 0, mixed(color_of(SLATE), fully_lit(RED), 0.4));
}

TEST(an_image_that_fails_is_white_or_leaves_the_skin)
{
    save_text("broken.png", "not a picture");
    const sample_texture skin = {.width = 2, .height = 1, .indices = (uint8_t[]){0, 200}};
    SHOW(SHEET(.texture = &skin));
    picture stock = canvas.picture;
    const char *paths[] = {"broken.png", "absent.tga"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        SHOW(STUDIO(SHEET(.texture = &skin), "'uBaseUvMode': 1, 'uBaseTexture': {'texture': '%s'}",
                    paths[i]));
        assert_picture(&stock, 0);
        SHOW(FINISH(QUAD(.color = RED), "'uLayerMix': 1, 'uPattern': {'texture': '%s'}", paths[i]));
        assert_color(0, 0, fully_lit(WHITE));
    }
}

TEST(images_outlive_the_context)
{
    image base = speckles(16, 16, 5);
    save_image("base.png", base);
    mrw_draw_desc draw = STUDIO(SHEET(.color = RED), BASE);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    canvas_replace_context();
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    require_level(base, 0, 1, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(an_image_of_any_shape_repeats_with_its_top_row_at_v_0_and_no_gamma),
        CANVAS_TEST(a_shrunken_image_is_read_from_box_filtered_levels_and_between_them),
        CANVAS_TEST(an_image_that_is_squeezed_one_way_stays_sharp_the_other_way),
        CANVAS_TEST(the_largest_and_the_longest_images_are_shown_whole),
        CANVAS_TEST(uv_mode_1_counts_the_replacement_s_texels),
        CANVAS_TEST(the_replacement_s_alpha_shows_only_where_the_draw_blends),
        CANVAS_TEST(an_image_that_fails_is_white_or_leaves_the_skin),
        CANVAS_TEST(images_outlive_the_context),
    };
    return MATERIALS_RUN("images", tests, argc, argv);
}
