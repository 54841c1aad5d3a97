/* Which pixels a material covers, and where: dissolve, noise, masks and the glitch. */
#include "materials.h"

#include <math.h>

static bool is_covered(int x, int y)
{
    return canvas_pixel(x, y)[3] != 0;
}

static uint32_t hash(uint32_t x)
{
    static const struct {
        int shift;
        uint32_t factor;
    } steps[] = {{16, 0x7FEB352D}, {15, 0x846CA68B}, {16, 1}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        x = (x ^ x >> steps[i].shift) * steps[i].factor;
    return x;
}

static bool survives_noise(double x, double y, uint32_t tick, double amount)
{
    uint32_t column = (uint32_t)(int32_t)floor(x), row = (uint32_t)(int32_t)floor(y);
    return hash(0x9E3779B9u * column ^ 0x85EBCA6Bu * row ^ 0xC2B2AE35u * tick) / 4294967295.0 >=
           amount;
}

TEST(an_amount_of_0_keeps_every_pixel_and_1_removes_every_one)
{
    save_image("ends.png", (image){2, 1, (texel[]){{0, 0, 0, 255}, {255, 255, 255, 255}}});
    save_plain_image("black.png", (texel){0, 0, 0, 255});
    /* The first cell of seed 0 hashes to 0, which is the least that noise can be. */
    SHOW(STUDIO(SHEET(.z = 0), "'uDissolveMap': {'texture': 'black.png'}, 'uNoiseScale': 1"));
    assert_int_equal(canvas_count_covered(), SHEET_SIDE * SHEET_SIDE);

    const char *removals[] = {"'uDissolve': 1, 'uDissolveMap': {'texture': 'ends.png'}",
                              "'uDissolve': 1", "'uNoise': 1", "'uNoise': 1e-6, 'uNoiseScale': 1",
                              "'uDissolve': 1e-6, 'uDissolveMap': {'texture': 'black.png'}"};
    for (size_t i = 0; i < COUNT_OF(removals); i++) {
        SHOW(STUDIO(SHEET(.z = 0), "%s", removals[i]));
        assert_int_equal(canvas_count_covered(), 0);
        assert_depth(0, 0, 1);
    }
}

TEST(dissolve_keeps_the_texels_whose_red_is_above_it)
{
    image map = speckles(SHEET_SIDE, SHEET_SIDE, 3);
    save_image("map.png", map);
    const double amounts[] = {0.5, 99.5, 254.5};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        SHOW(FINISH(SHEET(.z = 0),
                    "'uDissolveMap': {'texture': 'map.png'}, 'uDissolve': %f,"
                    "'uDissolveTransform': [-1, 1, 0.25, 0.5]",
                    amounts[i] / 255));
        for (spot at = {0}; next_spot(&at);)
            assert_int_equal(is_covered(at.x, at.y),
                             sample(map, 0, 0.25 - at.u, at.v + 0.5).r > amounts[i]);
    }
}

TEST(noise_keeps_exactly_the_cells_that_the_hash_says)
{
    assert_int_equal(hash(1), 0x688990C0);
    const struct {
        double amount, scale, seed, speed, time;
        uint32_t tick;
    } cases[] = {{0.5, 64, 0, 0, 9, 0},
                 {0.1, 16, 32767, 0, 0, 32767},
                 {0.9, 32, 5.9, 10, 0.39, 8},
                 {0.5, 8, 3, 60, 86400.01, 5184003},
                 {0.5, 64, 3, 60, -5, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas.pass.time = (float)cases[i].time;
        /* The coordinates run from -1 to 1. */
        SHOW(STUDIO(SHEET(.texels = {-1, -1, 1, 1}),
                    "'uNoise': %f, 'uNoiseScale': %f, 'uNoiseSeed': %f, 'uNoiseSpeed': %f",
                    cases[i].amount, cases[i].scale / 2, cases[i].seed, cases[i].speed));
        for (spot at = {0}; next_spot(&at);)
            assert_int_equal(is_covered(at.x, at.y),
                             survives_noise((at.u - 0.5) * cases[i].scale,
                                            (at.v - 0.5) * cases[i].scale, cases[i].tick,
                                            cases[i].amount));
    }
}

TEST(screen_space_counts_viewport_heights_from_its_lower_left_and_both_tests_apply)
{
    image map = speckles(64, 64, 4);
    save_image("map.png", map);
    canvas.pass.viewport = (mrw_rectangle){11, 23, 100, 64};
    SHOW(STUDIO(QUAD(.size = CANVAS_SIDE),
                "'uNoise': 0.3, 'uNoiseScale': 16, 'uNoiseSpace': 0.6, 'uDissolveSpace': 1,"
                "'uDissolve': 0.25, 'uDissolveMap': {'texture': 'map.png'}"));
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 100; x++) {
            double u = (x + 0.5) / 64, v = (y + 0.5) / 64;
            assert_int_equal(is_covered(x + 11 - CANVAS_SIDE / 2, y + 23 - CANVAS_SIDE / 2),
                             survives_noise(u * 16, v * 16, 0, 0.3) &&
                                 sample(map, 0, u, v).r > 0.25 * 255);
        }
    }
}

TEST(a_masked_mesh_takes_its_holes_from_the_skin_or_its_replacement)
{
    SHOW(FINISH(SHEET(.texture = half_hole(RED)), "'uLayerMix': 1"));
    assert_color(-16, 0, fully_lit(WHITE));
    assert_empty(16, 0);

    save_image("holed.png", (image){2, 1, (texel[]){{9, 9, 9, 0}, {9, 9, 9, 255}}});
    SHOW(STUDIO(SHEET(.texture = half_hole(RED)), "'uBaseTexture': {'texture': 'holed.png'}"));
    assert_empty(-16, 0);
    assert_color(16, 0, gray(9));
    SHOW(STUDIO(SHEET(.z = 0), "'uBaseTexture': {'texture': 'holed.png'}"));
    assert_int_equal(canvas_count_covered(), SHEET_SIDE * SHEET_SIDE);
}

/* From -1 to 1, at a height of the canvas. */
static double glitch(double y, double amount, double bands, uint32_t tick)
{
    uint32_t band = hash((uint32_t)floor((y / CANVAS_SIDE + 0.5) * bands) ^ 0x9E3779B9u * tick);
    return band % 65536 / 65536.0 < amount ? amount * (hash(band) % 65536 / 32767.5 - 1) : 0;
}

TEST(the_glitch_moves_each_vertex_by_its_band)
{
    quad squares[16];
    for (int i = 0; i < 16; i++)
        squares[i] = (quad){.y = (float)i * 8 - 60, .size = 6};
    canvas.pass.time = 1.3f;
    SHOW(STUDIO(load_quads(squares, 16),
                "'uGlitchAmount': 0.7, 'uGlitchDisplacement': 50,"
                "'uGlitchBands': 16, 'uGlitchSeed': 9, 'uGlitchSpeed': 4"));
    int moved = 0;
    for (int i = 0; i < 16; i++) {
        double shift = 50 * glitch(squares[i].y, 0.7, 16, 9 + 5);
        moved += shift != 0;
        for (int x = -CANVAS_SIDE / 2; x < CANVAS_SIDE / 2; x++)
            assert_int_equal(is_covered(x, (int)squares[i].y), fabs(x + 0.5 - shift) < 3);
    }
    assert_in_range(moved, 4, 15);
}

TEST(the_glitch_reads_red_and_blue_to_either_side)
{
    image base = speckles(8, 8, 5);
    save_image("base.png", base);
    mrw_rgb palette[64];
    uint8_t indices[64];
    for (uint8_t i = 0; i < 64; i++) {
        indices[i] = i;
        palette[i] = (mrw_rgb){base.texels[i].r, base.texels[i].g, base.texels[i].b};
    }
    sample_texture skin = {
        .width = 8, .height = 8, .indices = indices, .palette = palette, .palette_count = 64};
    mrw_host_skin own = {.texture = host_texture(&base.texels->r, 8, 8, GL_LINEAR)};
    mrw_draw_desc draws[] = {SHEET(.z = 0), SHEET(.texture = &skin), SHEET(.z = 0)};
    draws[2].host_skins = &own;

    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        SHOW(STUDIO(draws[i],
                    "'uGlitchAmount': 0.9, 'uGlitchDisplacement': 0, 'uGlitchRgbSplit': 16%s",
                    i == 0 ? ", 'uBaseTexture': {'texture': 'base.png'}" : ""));
        for (spot at = {0}; next_spot(&at);) {
            double split = 16 * glitch(at.y + 0.5, 0.9, 24, 0) / SHEET_SIDE;
            color expected = {sample(base, 0, at.u + split, at.v).r, sample(base, 0, at.u, at.v).g,
                              sample(base, 0, at.u - split, at.v).b};
            assert_color_within(at.x, at.y, in_full_light(expected), 2.5);
        }
    }
    canvas.gl.DeleteTextures(1, &own.texture);
}

static int count_other_coverage(const picture *other)
{
    int count = 0;
    for (int y = 0; y < CANVAS_SIDE; y++) {
        for (int x = 0; x < CANVAS_SIDE; x++)
            count += canvas.picture.rgba[y][x][3] != other->rgba[y][x][3];
    }
    return count;
}

static void show_connected(mrw_draw_desc draw)
{
    mrw_set_connected(canvas.renderer, true);
    SHOW(draw);
    mrw_set_connected(canvas.renderer, false);
}

TEST(while_connected_no_material_changes_what_a_model_covers)
{
    static const char *const tricks[] = {
        "'uDissolve': 1", "'uNoise': 1", "'uGlitchAmount': 1, 'uGlitchDisplacement': 64",
        "'uBaseTint': [1, 1, 1, 0]", "'uBaseTexture': {'texture': 'clear.png'}"};
    save_plain_image("clear.png", (texel){200, 30, 10, 0});
    mrw_draw_desc draws[] = {SHEET(.texture = half_hole(RED)), SHEET(.color = RED)};
    draws[1].render_mode = MRW_RENDER_TEXTURE;
    draws[1].render_amount = 128;
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        SHOW(draws[i]);
        const picture stock = canvas.picture;
        for (size_t trick = 0; trick < COUNT_OF(tricks); trick++) {
            SHOW(STUDIO(draws[i], "%s", tricks[trick]));
            assert_true(count_other_coverage(&stock) > 100);
            show_connected(STUDIO(draws[i], "%s", tricks[trick]));
            assert_int_equal(count_other_coverage(&stock), 0);
        }
    }
}

TEST(while_connected_neither_black_light_nor_another_canvas_hides_a_model)
{
    save_image("canvas.png", speckles(64, 8, 1));
    const mrw_draw_desc smoke = SHEET(.color = RED, .flags = MRW_TEXTURE_ADDITIVE);
    const mrw_draw_desc fence = SHEET(.texture = half_hole(RED));
    SHOW(smoke);
    picture stock = canvas.picture;
    show_connected(FINISH(smoke, "'uLayerMix': 1, 'uPatternTint': [0, 0, 0, 1]"));
    assert_picture(&stock, 1);
    SHOW(fence);
    stock = canvas.picture;
    show_connected(STUDIO(fence, "'uBaseUvMode': 1, 'uBaseTexture': {'texture': 'canvas.png'}"));
    assert_picture(&stock, 1);

    show_connected(STUDIO(SHEET(.z = 0), "'uBaseTint': [0, 1, 0, 1]"));
    assert_color(0, 0, fully_lit((mrw_rgb){0, 255, 0}));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(an_amount_of_0_keeps_every_pixel_and_1_removes_every_one),
        CANVAS_TEST(dissolve_keeps_the_texels_whose_red_is_above_it),
        CANVAS_TEST(noise_keeps_exactly_the_cells_that_the_hash_says),
        CANVAS_TEST(screen_space_counts_viewport_heights_from_its_lower_left_and_both_tests_apply),
        CANVAS_TEST(a_masked_mesh_takes_its_holes_from_the_skin_or_its_replacement),
        CANVAS_TEST(the_glitch_moves_each_vertex_by_its_band),
        CANVAS_TEST(the_glitch_reads_red_and_blue_to_either_side),
        CANVAS_TEST(while_connected_no_material_changes_what_a_model_covers),
        CANVAS_TEST(while_connected_neither_black_light_nor_another_canvas_hides_a_model),
    };
    return MATERIALS_RUN("coverage", tests, argc, argv);
}
