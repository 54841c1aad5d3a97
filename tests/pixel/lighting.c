/* Vertex light and the gamma tables. */
#include "quads.h"

#include <math.h>

static const mrw_shading shadings[] = {MRW_SHADING_GOLDSRC, MRW_SHADING_XASH3D};
static const mrw_light sun = {
    .ambient = 40, .shade = 180, .color = {1, 0.75f, 0.5f}, .direction = {0, 0, -5}};

static void use(mrw_shading shading, mrw_gamma gamma)
{
    canvas_use_shading(shading);
    assert_ok(mrw_set_gamma(canvas.renderer, gamma, &test_error));
}

/* A white skin in the sun's colour, under the default gamma. */
static color sunlit(double level)
{
    color tint = {sun.color.x, sun.color.y, sun.color.z};
    return scaled(tint, 255 * brightness(canvas.shading, DEFAULT_GAMMA, level));
}

static color sunlit_at(double cosine)
{
    return sunlit(light_level(sun.ambient, sun.shade, cosine));
}

static void show_in_sun(mrw_draw_desc draw)
{
    draw.light = sun;
    SHOW(draw);
}

TEST(the_formulas_give_known_table_entries)
{
    const int light[][2] = {{128, 184}, {256, 369}, {512, 580}, {768, 792}};
    const int texture[][2] = {{32, 48}, {64, 84}, {128, 146}, {192, 203}};
    mrw_gamma gamma = {2.5f, 2, 2.5f, 1};
    for (size_t i = 0; i < COUNT_OF(light); i++) {
        assert_int_equal((int)light_table(gamma, light[i][0]), light[i][1]);
        assert_int_equal((int)texture_table(gamma, texture[i][0]), texture[i][1]);
    }
}

TEST(light_falls_off_as_the_normal_turns_away)
{
    quad quads[13];
    for (int i = 0; i < 13; i++) {
        float angle = (float)(i * M_PI / 12);
        quads[i] = (quad){.x = (float)(i * 8 - 48), .size = 8};
        quads[i].normal = (mrw_vec3){0.6f * sinf(angle), 0.8f * sinf(angle), cosf(angle)};
    }
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        use(shadings[s], DEFAULT_GAMMA);
        show_in_sun(load_quads(quads, COUNT_OF(quads)));
        for (int i = 0; i < 13; i++)
            assert_color(i * 8 - 48, 0, sunlit_at(-quads[i].normal.z));
    }
}

TEST(a_zeroed_light_is_an_even_white_of_192)
{
    mrw_draw_desc draw = QUAD(.normal = {0, 0, -1});
    draw.light = (mrw_light){0};
    SHOW(draw);
    assert_color(0, 0, gray(255 * brightness(canvas.shading, NEUTRAL_GAMMA, 192)));
}

TEST(light_beyond_255_is_clamped)
{
    mrw_draw_desc draw = QUAD(.normal = FACING, .color = GREEN);
    draw.light = (mrw_light){.ambient = 200, .shade = 200};
    SHOW(draw);
    assert_color(0, 0, fully_lit(GREEN));
}

TEST(flat_shade_ignores_the_normal)
{
    const quad quads[] = {{.x = -16, .normal = FACING, .flags = MRW_TEXTURE_FLAT_SHADE},
                          {.x = 16, .normal = {0, 0, -1}, .flags = MRW_TEXTURE_FLAT_SHADE}};
    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    show_in_sun(load_quads(quads, COUNT_OF(quads)));
    assert_color(-16, 0, sunlit(sun.ambient + 0.8 * sun.shade));
    assert_color(16, 0, sunlit(sun.ambient + 0.8 * sun.shade));
}

TEST(a_zero_normal_is_lit_as_if_side_on)
{
    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    show_in_sun(QUAD(.normal = {0, 0, 0}));
    assert_color(0, 0, sunlit_at(0));
}

TEST(each_look_has_its_own_fullbright)
{
    const quad bright = {.normal = {1, 0, 0}, .flags = MRW_TEXTURE_FULLBRIGHT};
    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    show_in_sun(load_quads(&bright, 1));
    assert_color(0, 0, sunlit_at(0));

    use(MRW_SHADING_XASH3D, DEFAULT_GAMMA);
    show_in_sun(load_quads(&bright, 1));
    assert_color(0, 0, scaled((color){sun.color.x, sun.color.y, sun.color.z}, 255));
}

TEST(fullbright_is_white_in_svengine_and_by_its_switch)
{
    const quad bright = {.normal = {1, 0, 0}, .flags = MRW_TEXTURE_FULLBRIGHT};
    use(MRW_SHADING_SVENGINE, DEFAULT_GAMMA);
    show_in_sun(load_quads(&bright, 1));
    assert_color(0, 0, color_of(WHITE));

    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    const mrw_draw_desc draw = load_quads(&bright, 1);
    for (int turn = 0; turn < 3; turn++) {
        assert_ok(mrw_set_honored_flags(canvas.renderer, turn == 1 ? MRW_TEXTURE_FULLBRIGHT : 0,
                                        &test_error));
        show_in_sun(draw);
        assert_color(0, 0, turn == 1 ? color_of(WHITE) : sunlit_at(0));
    }
}

TEST(each_two_sided_flag_shows_a_back_only_while_it_is_honored)
{
    static const uint32_t flags[] = {MRW_TEXTURE_TWO_SIDED, MRW_TEXTURE_DOUBLE_FACE, 0};
    quad backs[3];
    for (int i = 0; i < 3; i++)
        backs[i] = (quad){.x = (float)i * 20, .faces_away = true, .flags = flags[i]};
    const mrw_draw_desc draw = load_quads(backs, 3), front = QUAD(.x = -20);
    for (int honored = 0; honored < 3; honored++) {
        assert_ok(mrw_set_honored_flags(canvas.renderer, flags[honored], &test_error));
        SHOW(draw, front);
        for (int i = 0; i < 3; i++)
            assert_int_equal(canvas_pixel(i * 20, 0)[3] > 0, i == honored && flags[i]);
    }
    assert_fails(mrw_set_honored_flags(canvas.renderer, MRW_TEXTURE_CHROME, &test_error),
                 MRW_ERROR_MISUSE, "two-sided");
}

TEST(each_gamma_setting_takes_effect_on_a_model_already_drawn)
{
    const mrw_gamma settings[] = {{2.5f, 2, 2.5f, 0},    {1.8f, 2, 2.5f, 0}, {2.5f, 3, 2.5f, 0},
                                  {2.5f, 2, 1.8f, 0},    {2.5f, 2, 2.5f, 1}, {2.5f, 2, 2.5f, 3},
                                  {3, 1.8f, 2.2f, 0.5f}, {2.5f, 2, 2.5f, 0}};
    mrw_draw_desc draws[] = {QUAD(.x = -16, .color = {32, 128, 224}),
                             QUAD(.x = 16, .color = {32, 128, 224})};
    draws[0].light.ambient = 50; /* below the light table's knee */
    draws[1].light.ambient = 150;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        mrw_gamma gamma = settings[i];
        assert_ok(mrw_set_gamma(canvas.renderer, gamma, &test_error));
        SHOW(draws[0], draws[1]);
        color skin = {texture_table(gamma, 32), texture_table(gamma, 128),
                      texture_table(gamma, 224)};
        assert_color_within(-16, 0, scaled(skin, brightness(canvas.shading, gamma, 50)), 1);
        assert_color_within(16, 0, scaled(skin, brightness(canvas.shading, gamma, 150)), 1);
    }
}

static void change_gamma_between(const void *user)
{
    const mrw_draw_desc *draws = user;
    assert_ok(mrw_set_gamma(canvas.renderer, NEUTRAL_GAMMA, &test_error));
    canvas_draw(&draws[0]);
    assert_ok(mrw_set_gamma(canvas.renderer, (mrw_gamma){0}, &test_error));
    canvas_draw(&draws[1]);
}

TEST(a_change_of_gamma_spares_what_is_already_queued)
{
    mrw_draw_desc draws[] = {QUAD(.x = -16, .color = {64, 64, 64}),
                             QUAD(.x = 16, .color = {64, 64, 64})};
    canvas_play(change_gamma_between, draws);
    assert_color(-16, 0, gray(64));
    assert_color(16, 0, gray(texture_table(DEFAULT_GAMMA, 64)));
}

TEST(only_xash3d_keeps_quarter_steps_of_light)
{
    /* So steep that the 0.8 of a step shows. */
    const mrw_gamma steep = {2.5f, 2, 2.5f, 100};
    const int entries[] = {[MRW_SHADING_GOLDSRC] = 40, [MRW_SHADING_XASH3D] = 43};
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        use(shadings[s], steep);
        mrw_draw_desc draw = QUAD(.flags = MRW_TEXTURE_FLAT_SHADE);
        draw.light = (mrw_light){.ambient = 10, .shade = 1};
        SHOW(draw);
        assert_color(0, 0, gray(255 * light_table(steep, entries[shadings[s]]) / 1023));
    }
}

TEST(only_xash3d_truncates_vertex_colors_to_bytes)
{
    const mrw_gamma saturating = {2.5f, 2, 2.5f, 3};
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        use(shadings[s], saturating);
        mrw_draw_desc draw = QUAD(.normal = FACING);
        draw.light.color = (mrw_vec3){100.8f / 255, 100.8f / 255, 100.8f / 255};
        SHOW(draw);
        assert_color_within(0, 0, gray(shadings[s] == MRW_SHADING_XASH3D ? 100 : 101), 0);
    }
}

TEST(only_xash3d_leaves_masked_skins_without_gamma)
{
    const quad quads[] = {{.x = -16, .color = {64, 64, 64}},
                          {.x = 16, .color = {64, 64, 64}, .flags = MRW_TEXTURE_MASKED}};
    color corrected = gray(texture_table(DEFAULT_GAMMA, 64));
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        use(shadings[s], DEFAULT_GAMMA);
        SHOW(load_quads(quads, COUNT_OF(quads)));
        assert_color(-16, 0, corrected);
        assert_color(16, 0, shadings[s] == MRW_SHADING_XASH3D ? gray(64) : corrected);
    }
}

/* About X, so that +Z becomes (0, -0.8, 0.6). */
static const mrw_transform tilted = {{{1, 0, 0, 0}, {0, 0.6f, -0.8f, 0}, {0, 0.8f, 0.6f, 0}}};

TEST(the_normal_turns_with_its_bone)
{
    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    mrw_draw_desc draw = QUAD(.normal = {0, -1, 0});
    draw.bones = &tilted;
    show_in_sun(draw);
    assert_color(0, 0, sunlit_at(0.8));
}

TEST(a_scaled_model_is_lit_like_an_unscaled_one)
{
    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    mrw_draw_desc draw = QUAD(.normal = {0.8f, 0, -0.6f});
    draw.bones = &(mrw_transform){{{3, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 3, 0}}};
    show_in_sun(draw);
    assert_color(20, 20, sunlit_at(0.6));
}

TEST(light_bones_turn_the_light_and_not_the_geometry)
{
    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    mrw_transform place = moved_to(32, 0, 0);
    mrw_draw_desc draw = QUAD(.normal = {0, -1, 0});
    draw.bones = &place;
    draw.light_bones = &tilted;
    show_in_sun(draw);
    assert_color(32, 7, sunlit_at(0.8));
    assert_int_equal(canvas_count_covered(), 16 * 16);
}

TEST(a_normal_follows_its_own_bone_and_not_the_vertex_s)
{
    use(MRW_SHADING_GOLDSRC, DEFAULT_GAMMA);
    const mrw_transform bones[] = {moved_to(32, 0, 0), tilted};
    mrw_draw_desc draw = QUAD(.normal = {0, -1, 0}, .normal_bone = 1);
    draw.bones = bones;
    show_in_sun(draw);
    assert_color(32, 7, sunlit_at(0.8));
    assert_int_equal(canvas_count_covered(), 16 * 16);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(the_formulas_give_known_table_entries),
        CANVAS_TEST(light_falls_off_as_the_normal_turns_away),
        CANVAS_TEST(a_zeroed_light_is_an_even_white_of_192),
        CANVAS_TEST(light_beyond_255_is_clamped),
        CANVAS_TEST(flat_shade_ignores_the_normal),
        CANVAS_TEST(a_zero_normal_is_lit_as_if_side_on),
        CANVAS_TEST(each_look_has_its_own_fullbright),
        CANVAS_TEST(fullbright_is_white_in_svengine_and_by_its_switch),
        CANVAS_TEST(each_two_sided_flag_shows_a_back_only_while_it_is_honored),
        CANVAS_TEST(each_gamma_setting_takes_effect_on_a_model_already_drawn),
        CANVAS_TEST(a_change_of_gamma_spares_what_is_already_queued),
        CANVAS_TEST(only_xash3d_keeps_quarter_steps_of_light),
        CANVAS_TEST(only_xash3d_truncates_vertex_colors_to_bytes),
        CANVAS_TEST(only_xash3d_leaves_masked_skins_without_gamma),
        CANVAS_TEST(the_normal_turns_with_its_bone),
        CANVAS_TEST(a_scaled_model_is_lit_like_an_unscaled_one),
        CANVAS_TEST(light_bones_turn_the_light_and_not_the_geometry),
        CANVAS_TEST(a_normal_follows_its_own_bone_and_not_the_vertex_s),
    };
    return CANVAS_RUN(tests, argc, argv);
}
