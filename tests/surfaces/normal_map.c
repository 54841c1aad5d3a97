/* The colour that `normal_map` gives a pixel. */
#include "materials.h"
#include "pixel/crowd.h"

#include "core/base/geometry.h"

#include <math.h>

#define BUMPY "'uNormalMap': {'texture': 'normal.png'}"
#define SHINY "'uSpecularMap': {'texture': 'specular.png'}"

static const mrw_light slanting = {
    .ambient = 40, .shade = 200, .direction = {0.6f, 0.64f, -0.48f}, .color = {1, 0.8f, 0.6f}};

static color in_slanting_light(mrw_vec3 normal)
{
    double level = light_level(40, 200, cosine(normal, slanting.direction));
    return scaled((color){255, 204, 153}, brightness(canvas.shading, NEUTRAL_GAMMA, level));
}

/* As a picture shows it: right, up and out. */
static mrw_vec3 decoded(color value)
{
    return (mrw_vec3){(float)value.r - 128, (float)value.g - 128, (float)value.b - 128};
}

TEST(a_flat_map_or_none_gives_the_stock_picture)
{
    save_plain_image("normal.png", (texel){128, 128, 255, 255});
    const draw_list *crowd = crowd_load();
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    picture stock = canvas.picture;
    const char *cases[] = {"", BUMPY ", 'uNormalStrength': 4"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mrw_draw_desc draws[32];
        REQUIRE(crowd->count <= COUNT_OF(draws));
        for (size_t j = 0; j < crowd->count; j++)
            draws[j] = NORMAL_MAP(crowd->draws[j], "%s", cases[i]);
        canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, &(draw_list){draws, crowd->count});
        assert_picture(&stock, 0);
    }
}

TEST(bumps_follow_the_image_through_every_mirror_and_either_green)
{
    texel texels[64];
    for (int i = 0; i < 64; i++) {
        texels[i] = speckles(64, 1, 5).texels[i];
        texels[i].b |= 192;
    }
    const image map = {8, 8, texels};
    save_image("normal.png", map);
    const mrw_camera camera = canvas.pass.camera;
    for (int bits = 0; bits < 32; bits++) {
        bool mirrored_uv = bits & 1, green_down = bits & 8;
        float model = bits & 2 ? -1 : 1, view = bits & 4 ? -1 : 1, along_v = bits & 16 ? -1 : 1;
        float along_u = mirrored_uv ? -model : model;
        mrw_draw_desc draw = NORMAL_MAP(
            SHEET(.normal = FACING, .texels = {mirrored_uv, 0, !mirrored_uv, 1}),
            BUMPY
            ", 'uNormalGreen': %d, 'uNormalStrength': 0.75, 'uNormalMapTransform': [1, %d, 0, 0]",
            green_down, (int)along_v);
        draw.light = slanting;
        draw.bones = &(mrw_transform){{{model, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        canvas.pass.camera.projection[0] = camera.projection[0] * view;
        SHOW(draw);
        for (spot at = {0}; next_spot(&at);) {
            mrw_vec3 normal = decoded(sample(map, 0, at.u * along_u * view, at.v * along_v));
            normal.x *= 0.75f * along_u;
            normal.y *= (green_down ? -0.75f : 0.75f) * along_v;
            assert_color_within(at.x, at.y, in_slanting_light(normal), 3);
        }
    }
}

TEST(bumps_turn_with_a_surface_that_is_turned_and_tilted)
{
    save_plain_image("normal.png", (texel){190, 80, 230, 255});
    mrw_draw_desc draw = NORMAL_MAP(SHEET(.normal = FACING), BUMPY);
    draw.light = slanting;
    for (int i = 0; i < 8; i++) {
        mrw_transform bone = mrw_transform_from_degrees((mrw_vec3){0}, 40, 45.0f * (float)i, -25);
        draw.bones = &bone;
        SHOW(draw);
        mrw_vec3 normal = mrw_transform_point(&bone, decoded((color){190, 80, 230}));
        assert_color_within(3, -2, in_slanting_light(normal), 2);
    }
}

static double gleam(mrw_vec3 normal, mrw_vec3 to_light, spot at, double shininess)
{
    return pow(facing(normal, (mrw_vec3){-to_light.x, -to_light.y, -to_light.z}, at.x, at.y),
               shininess) *
           fmin(fmax(4 * cosine(normal, to_light), 0), 1);
}

TEST(the_specular_map_colours_the_highlight_and_its_alpha_widens_it)
{
    const image map = speckles(4, 4, 3);
    texel texels[16];
    for (int i = 0; i < 16; i++)
        texels[i] = (texel){map.texels[i].r, map.texels[i].g, map.texels[i].b, 102};
    save_image("specular.png", (image){4, 4, texels});
    save_plain_image("normal.png", (texel){90, 70, 230, 255});
    mrw_draw_desc draw = NORMAL_MAP(SHEET(.normal = FACING), BUMPY
                                    "," SHINY ", 'uBaseTint': [0, 0, 0, 1], 'uShininess': 50,"
                                    "'uSpecularStrength': 1.2, 'uSpecularTint': [0.8, 1, 1, 1],"
                                    "'uSpecularMapTransform': [2, 1, 0, 0.25]");
    draw.light = slanting;
    SHOW(draw);
    for (spot at = {0}; next_spot(&at);) {
        double level =
            1.2 * brightness(canvas.shading, NEUTRAL_GAMMA, 200) *
            gleam(decoded((color){90, 70, 230}), (mrw_vec3){-0.6f, -0.64f, 0.48f}, at, 20);
        color shine = product(sample(map, 0, 2 * at.u, at.v + 0.25), (color){204, 204, 153});
        assert_color_within(at.x, at.y, scaled(shine, level), 2);
    }
    assert_true(canvas_pixel(0, 0)[0] > 20);
}

TEST(an_entity_light_shows_the_bumps_and_gleams)
{
    save_plain_image("normal.png", (texel){170, 110, 240, 255});
    save_plain_image("specular.png", (texel){100, 100, 100, 255});
    const mrw_vec3 normal = decoded((color){170, 110, 240});
    mrw_draw_desc draw = SHEET(.normal = FACING, .color = {150, 150, 150});
    draw.light.ambient = 60;
    draw.entity_lights =
        &(mrw_entity_light){.origin = {50, 10, 40}, .radius = 20, .color = {255, 0, 0}};
    draw.entity_light_count = 1;
    SHOW(draw);
    picture stock = canvas.picture;
    SHOW(NORMAL_MAP(draw, BUMPY "," SHINY));
    for (spot at = {0}; next_spot(&at);) {
        mrw_vec3 offset = {49.5f - (float)at.x, 9.5f - (float)at.y, 40};
        double strength = pow(1020.0 / 1023, 2.5) * 400 / dot(offset, offset),
               dark = pow(240.0 / 1023, 2.5);
        double relief = pow(dark + strength * cosine(normal, offset), 0.4) -
                        pow(dark + strength * cosine(FACING, offset), 0.4);
        const uint8_t *before = stock.rgba[CANVAS_SIDE / 2 - 1 - at.y][CANVAS_SIDE / 2 + at.x];
        double red = before[0] + 150 * relief +
                     100 * pow(strength, 0.4) * gleam(normal, unit(offset), at, 32);
        assert_color_within(at.x, at.y, ((color){red, before[1], before[2]}), 2);
    }
    assert_true(canvas_count_different(&stock, 8) > SHEET_SIDE * SHEET_SIDE / 4);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_flat_map_or_none_gives_the_stock_picture),
        CANVAS_TEST(bumps_follow_the_image_through_every_mirror_and_either_green),
        CANVAS_TEST(bumps_turn_with_a_surface_that_is_turned_and_tilted),
        CANVAS_TEST(the_specular_map_colours_the_highlight_and_its_alpha_widens_it),
        CANVAS_TEST(an_entity_light_shows_the_bumps_and_gleams),
    };
    return MATERIALS_RUN("normal_map", tests, argc, argv);
}
