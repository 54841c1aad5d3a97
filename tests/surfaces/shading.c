/* The colour that `studio` and `weapon_finish` give a pixel. */
#include "materials.h"
#include "pixel/crowd.h"

#include <math.h>

#define RGB(value) (value).r / 255, (value).g / 255, (value).b / 255

/* Each image is of one colour. */
typedef struct finish {
    mrw_rgb skin;
    color base_tint, pattern_tint, underlay_tint, reflect_tint;
    texel pattern, wear_map, underlay, mask, sphere;
    double pattern_opacity, layer_mix, wear, softness;
    double reflect_wear, specular, gloss, reflectivity;
} finish;

static color rgb_of(texel value)
{
    return (color){value.r, value.g, value.b};
}

static double worn_share(double map, double wear, double softness)
{
    double x = fmin(fmax((wear - (map / 255 - softness)) / (2 * softness), 0), 1);
    return wear == 0 ? 0 : x * x * (3 - 2 * x);
}

static double level_of(double light)
{
    return brightness(canvas.shading, DEFAULT_GAMMA, light);
}

static color expected_finish(const finish *given, mrw_light light, mrw_vec3 normal, int x, int y)
{
    color base = {texture_table(DEFAULT_GAMMA, given->skin.r),
                  texture_table(DEFAULT_GAMMA, given->skin.g),
                  texture_table(DEFAULT_GAMMA, given->skin.b)};
    double cover = given->layer_mix * given->pattern_opacity * given->pattern.a / 255;
    color paint = mixed(product(base, given->base_tint),
                        product(rgb_of(given->pattern), given->pattern_tint), cover);
    double worn = worn_share(given->wear_map.r, given->wear, given->softness);
    color coat = mixed(paint, product(rgb_of(given->underlay), given->underlay_tint), worn);

    double shiny = given->reflect_wear > 0 ? worn : 1 - worn;
    double mask = given->mask.r / 255.0 * (1 + (shiny - 1) * fabs(given->reflect_wear));
    double mirror = given->reflectivity * level_of(light.ambient + light.shade);
    double gleam = 255 * given->specular * level_of(light.shade) *
                   pow(facing(normal, light.direction, x, y), given->gloss);
    color shine = scaled(rgb_of(given->sphere), mirror);
    shine = (color){shine.r + gleam, shine.g + gleam, shine.b + gleam};

    color lamp = {255 * light.color.x, 255 * light.color.y, 255 * light.color.z};
    double level =
        level_of(light_level(light.ambient, light.shade, cosine(normal, light.direction)));
    return added(product(scaled(coat, level), lamp),
                 product(product(scaled(shine, mask), given->reflect_tint), lamp));
}

static mrw_draw_desc in_finish(mrw_draw_desc draw, const finish *given)
{
    save_plain_image("pattern.png", given->pattern);
    save_plain_image("wear.png", given->wear_map);
    save_plain_image("underlay.png", given->underlay);
    save_plain_image("mask.png", given->mask);
    save_plain_image("sphere.png", given->sphere);
    return FINISH(
        draw,
        "'uPattern': {'texture': 'pattern.png'}, 'uWearMap': {'texture': 'wear.png'},"
        "'uUnderlay': {'texture': 'underlay.png'}, 'uReflectMask': {'texture': 'mask.png'},"
        "'uSphereMap': {'texture': 'sphere.png'}, 'uBaseTint': [%f, %f, %f, 1],"
        "'uPatternTint': [%f, %f, %f, %f], 'uUnderlayTint': [%f, %f, %f, 0.5],"
        "'uReflectTint': [%f, %f, %f, 0.5], 'uLayerMix': %f, 'uWear': %f,"
        "'uWearSoftness': %f, 'uReflectWear': %f, 'uSpecular': %f, 'uGloss': %f,"
        "'uReflectivity': %f",
        RGB(given->base_tint), RGB(given->pattern_tint), given->pattern_opacity,
        RGB(given->underlay_tint), RGB(given->reflect_tint), given->layer_mix, given->wear,
        given->softness, given->reflect_wear, given->specular, given->gloss, given->reflectivity);
}

static double between(double low, double high)
{
    static uint32_t seed = 7;
    return test_random_between(&seed, low, high);
}

static mrw_vec3 any_direction(float z)
{
    mrw_vec3 direction = {.z = z};
    direction.x = (float)between(-0.4, 0.4);
    direction.y = (float)between(-0.4, 0.4);
    return unit(direction);
}

static finish any_finish(uint32_t seed)
{
    const texel *bytes = speckles(10, 1, seed).texels;
    finish made = {{bytes[0].r | 1, bytes[0].g, bytes[0].b},
                   rgb_of(bytes[1]),
                   rgb_of(bytes[2]),
                   rgb_of(bytes[3]),
                   rgb_of(bytes[4]),
                   bytes[5],
                   bytes[6],
                   bytes[7],
                   bytes[8],
                   bytes[9],
                   .pattern_opacity = between(0.5, 1)};
    made.pattern.a = (uint8_t)between(100, 256);
    made.layer_mix = between(0, 1);
    made.softness = between(0.1, 0.5);
    made.wear = fmin(fmax(made.wear_map.r / 255.0 + between(-0.3, 0.3), 0), 1);
    made.reflect_wear = between(-1, 1);
    made.specular = between(0, 4);
    made.gloss = between(1, 24);
    made.reflectivity = between(0, 2);
    return made;
}

TEST(random_finishes_in_random_light_follow_the_formula)
{
    assert_ok(mrw_set_gamma(canvas.renderer, DEFAULT_GAMMA, &test_error));
    for (uint32_t i = 0; i < 60; i++) {
        finish given = any_finish(i * 7919);
        mrw_vec3 normal = any_direction(1);
        mrw_draw_desc draw = in_finish(SHEET(.normal = normal, .color = given.skin), &given);
        draw.light = (mrw_light){.ambient = (float)(i * 2),
                                 .shade = (float)(190 - i % 7 * 20),
                                 .direction = any_direction(-1),
                                 .color = {1, 0.8f, 0.6f}};
        SHOW(draw);
        for (int x = -30; x <= 30; x += 20)
            assert_color(x, x / 2, expected_finish(&given, draw.light, normal, x, x / 2));
    }
}

TEST(default_values_look_like_the_stock_model)
{
    const draw_list *crowd = crowd_load();
    canvas.pass.fog = (mrw_fog){MRW_FOG_EXP2, {0.3f, 0.4f, 0.5f}, .density = 0.005f};
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    picture stock = canvas.picture;
    const char *programs[] = {"studio", "weapon_finish", "studio_legacy"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        mrw_draw_desc draws[32];
        REQUIRE(crowd->count <= COUNT_OF(draws));
        for (size_t j = 0; j < crowd->count; j++)
            draws[j] = with_material(crowd->draws[j], material_of(programs[i], ""));
        canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, &(draw_list){draws, crowd->count});
        assert_picture(&stock, 0);
    }
}

TEST(the_tint_s_alpha_shows_only_where_the_draw_blends)
{
    canvas.background = SLATE;
    color tinted = product(fully_lit(RED), (color){127.5, 255, 63.75});
    const char *programs[] = {"studio", "weapon_finish"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        mrw_draw_desc draw = with_material(
            QUAD(.color = RED), material_of(programs[i], "'uBaseTint': [0.5, 1, 0.25, 0.6]"));
        SHOW(draw);
        assert_color(0, 0, tinted);
        assert_int_equal(canvas_pixel(0, 0)[3], 255);
        draw.render_mode = MRW_RENDER_TEXTURE;
        draw.render_amount = 200;
        SHOW(draw);
        assert_color(0, 0, mixed(color_of(SLATE), tinted, 0.6 * 200 / 255));
    }
}

TEST(fog_covers_the_highlight_too)
{
    canvas.pass.fog = (mrw_fog){MRW_FOG_LINEAR, {0, 0, 1}, .start = 0, .end = 400};
    SHOW(FINISH(QUAD(.color = GREEN), "'uReflectivity': 0.25"));
    color clear = added(fully_lit(GREEN), scaled(fully_lit(WHITE), 0.25));
    assert_color(0, 0, mixed(clear, (color){0, 0, 255}, CANVAS_EYE_HEIGHT / 400));
}

static image ramp(void)
{
    static texel texels[SHEET_SIDE];
    for (int i = 0; i < SHEET_SIDE; i++)
        texels[i] = (texel){(uint8_t)(i * 255 / (SHEET_SIDE - 1)), 77, 200, 255};
    return (image){SHEET_SIDE, 1, texels};
}

static mrw_draw_desc worn_sheet(double wear, double softness)
{
    save_image("ramp.png", ramp());
    return FINISH(SHEET(.color = RED),
                  "'uWearMap': {'texture': 'ramp.png'}, 'uWear': %f, 'uWearSoftness': %f,"
                  "'uUnderlayTint': [0, 0, 1, 1]",
                  wear, softness);
}

TEST(dark_texels_of_the_wear_map_wear_first)
{
    const double cases[][2] = {{0.01, 0.5}, {0.3, 0.08}, {0.5, 0.001}, {0.8, 0.3}, {1, 0.08}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SHOW(worn_sheet(cases[i][0], cases[i][1]));
        for (spot at = {0}; next_spot(&at);) {
            double worn = worn_share(sample(ramp(), 0, at.u, at.v).r, cases[i][0], cases[i][1]);
            assert_color(at.x, at.y, in_full_light(mixed(color_of(RED), (color){0, 0, 255}, worn)));
        }
    }
}

TEST(wear_0_is_exactly_the_paint_and_wear_1_exactly_the_underlay)
{
    SHOW(SHEET(.color = RED));
    picture paint = canvas.picture;
    SHOW(worn_sheet(0, 0.5));
    assert_picture(&paint, 0);

    SHOW(SHEET(.color = {0, 0, 255}));
    picture underlay = canvas.picture;
    /* A texel that is within the softness of white never wears right through. */
    SHOW(worn_sheet(1, 0.01));
    assert_int_equal(canvas_count_different(&underlay, 0), SHEET_SIDE);
    assert_color(31, 0, in_full_light(mixed(color_of(RED), (color){0, 0, 255}, 0.5)));
}

TEST(each_map_is_placed_by_its_own_transform)
{
    /* Over a black base, each of these shows its map alone. The last two show its red. */
    static const char *const maps[][2] = {
        {"uPattern", "'uLayerMix': 1"},
        {"uUnderlay", "'uWear': 1, 'uWearMap': {'texture': 'black.png'}"},
        {"uReflectMask", "'uReflectivity': 1"},
        {"uWearMap", "'uWear': 0.5, 'uWearSoftness': 0.5"},
    };
    image map = speckles(8, 8, 1);
    save_image("map.png", map);
    save_plain_image("black.png", (texel){0, 0, 0, 255});
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        SHOW(FINISH(SHEET(.color = RED),
                    "'uBaseTint': [0, 0, 0, 1], '%s': {'texture': 'map.png'},"
                    "'%sTransform': [2, -1.5, 0.3, -0.2], %s",
                    maps[i][0], maps[i][0], maps[i][1]));
        for (spot at = {0}; next_spot(&at);) {
            color read = sample(map, 0, at.u * 2 + 0.3, at.v * -1.5 - 0.2);
            color shown[] = {read, read, gray(read.r), gray(255 * worn_share(read.r, 0.5, 0.5))};
            assert_color_within(at.x, at.y, in_full_light(shown[i]), 3);
        }
    }
}

TEST(the_sphere_map_is_read_at_the_chrome_texel_of_any_mesh)
{
    image sphere = speckles(8, 8, 2);
    save_image("sphere.png", sphere);
    for (int i = 0; i < 8; i++) {
        mrw_vec3 normal = any_direction(0.3f);
        SHOW(FINISH(QUAD(.normal = normal, .flags = i % 2 ? MRW_TEXTURE_CHROME : 0),
                    "'uBaseTint': [0, 0, 0, 1], 'uSphereMap': {'texture': 'sphere.png'},"
                    "'uReflectivity': 1"));
        texel_position chrome = chrome_texel(
            normal, (mrw_vec3){0}, (mrw_vec3){0, 0, CANVAS_EYE_HEIGHT}, (mrw_vec3){1, 0, 0});
        assert_color_within(0, 0, in_full_light(sample(sphere, 0, chrome.s / 64, chrome.t / 64)),
                            2.5);
    }
}

#define GLEAM "'uBaseTint': [0, 0, 0, 1], 'uSpecular': 1, 'uGloss': 40"
#define FROM_ABOVE ((mrw_light){.shade = 255, .direction = {0, 0, -1}})

TEST(the_gleam_follows_each_pixel_s_own_normal)
{
    mrw_draw_desc draw = load_dome(64);
    draw.light = FROM_ABOVE;
    SHOW(FINISH(draw, GLEAM));
    for (spot at = {0}; next_spot(&at);) {
        mrw_vec3 normal = {(float)at.x + 0.5f, (float)at.y + 0.5f, 64};
        double gleam = pow(facing(normal, draw.light.direction, at.x, at.y), 40);
        assert_color(at.x, at.y, scaled(fully_lit(WHITE), gleam));
    }
}

TEST(fullbright_meshes_and_additive_entities_reflect_but_do_not_gleam)
{
    canvas_use_shading(MRW_SHADING_XASH3D);
    mrw_draw_desc draws[] = {QUAD(.x = -16, .normal = FACING, .flags = MRW_TEXTURE_FULLBRIGHT),
                             QUAD(.x = 16, .normal = FACING), QUAD(.normal = FACING)};
    draws[1].render_mode = MRW_RENDER_ADDITIVE;
    draws[1].render_amount = 255;
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        draws[i] = FINISH(draws[i], GLEAM ", 'uReflectivity': 0.25");
        draws[i].light = FROM_ABOVE;
    }
    canvas_play(canvas_draw_list, &(draw_list){draws, COUNT_OF(draws)});
    assert_color(-16, 0, scaled(fully_lit(WHITE), 0.25));
    assert_color(16, 0, scaled(fully_lit(WHITE), 0.25));
    assert_color(0, 0, gray(255));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(random_finishes_in_random_light_follow_the_formula),
        CANVAS_TEST(default_values_look_like_the_stock_model),
        CANVAS_TEST(the_tint_s_alpha_shows_only_where_the_draw_blends),
        CANVAS_TEST(fog_covers_the_highlight_too),
        CANVAS_TEST(dark_texels_of_the_wear_map_wear_first),
        CANVAS_TEST(wear_0_is_exactly_the_paint_and_wear_1_exactly_the_underlay),
        CANVAS_TEST(each_map_is_placed_by_its_own_transform),
        CANVAS_TEST(the_sphere_map_is_read_at_the_chrome_texel_of_any_mesh),
        CANVAS_TEST(the_gleam_follows_each_pixel_s_own_normal),
        CANVAS_TEST(fullbright_meshes_and_additive_entities_reflect_but_do_not_gleam),
    };
    return MATERIALS_RUN("shading", tests, argc, argv);
}
