/* The bands, the rim and the ink line of `cel`. */
#include "materials.h"

#include "core/base/geometry.h"

#include <math.h>
#include <string.h>

#define RED_INK "'uInkColor': [1, 0, 0, 1], 'uRimStrength': 0, 'uInkWidth': %d"

static mrw_vec3 dome_normal(spot at)
{
    return (mrw_vec3){(float)at.x + 0.5f, (float)at.y + 0.5f, 12};
}

static double rise(double value, double edge, double softness)
{
    double x = fmin(fmax((value - edge + softness) / (2 * softness), 0), 1);
    return x * x * (3 - 2 * x);
}

TEST(light_falls_in_bands_under_a_rim)
{
    mrw_draw_desc dome = load_dome(12);
    dome.light = (mrw_light){
        .ambient = 50, .shade = 150, .direction = {0.8f, 0, -0.6f}, .color = {1, 0.8f, 0.6f}};
    for (int bands = 2; bands <= 8; bands += 3) {
        SHOW(CEL(dome,
                 "'uBands': %d, 'uBandSoftness': 0.1, 'uShadowTint': [0.4, 0.6, 1, 1],"
                 "'uRimStrength': 0.5, 'uRimWidth': 0.4, 'uRimColor': [0, 1, 0.2, 1]",
                 bands));
        for (spot at = {0}; next_spot(&at);) {
            double share = light_level(0, 1, cosine(dome_normal(at), dome.light.direction));
            double band = 0;
            for (int edge = 1; edge < bands; edge++)
                band += rise(share * bands, edge, 0.1);
            color tone = scaled(mixed((color){102, 153, 255}, gray(255), band / (bands - 1)),
                                (50 + 150 * (band + 0.5) / (bands - 0.5)) * 4 / 1023);
            mrw_vec3 to_eye = {-0.5f - (float)at.x, -0.5f - (float)at.y, CANVAS_EYE_HEIGHT};
            double rim = 1 - rise(fabs(cosine(dome_normal(at), to_eye)), 0.3, 0.1);
            color rim_light = scaled((color){0, 255, 51}, rim * 0.5 * 800 / 1023);
            color lamp = {255, 204, 153};
            assert_color(at.x, at.y, added(product(tone, lamp), product(rim_light, lamp)));
        }
    }
}

TEST(an_entity_light_has_a_hard_edge)
{
    mrw_draw_desc dome = load_dome(12);
    dome.light.ambient = 60;
    dome.entity_lights =
        &(mrw_entity_light){.origin = {90, 0, 10}, .radius = 30, .color = {0, 255, 0}};
    dome.entity_light_count = 1;
    SHOW(CEL(dome, "'uShadowTint': [1, 1, 1, 1], 'uRimStrength': 0"));
    for (spot at = {0}; next_spot(&at);) {
        mrw_vec3 offset = {89.5f - (float)at.x, -0.5f - (float)at.y, 10};
        double added_light = pow(1020.0 / 1023, 2.5) * 900 / dot(offset, offset) *
                             rise(cosine(dome_normal(at), offset), 0.03, 0.03);
        double green = 255 * pow(pow(240.0 / 1023, 2.5) + added_light, 0.4);
        assert_color(at.x, at.y, ((color){60, green, 60}));
    }
}

/* Of side 8, with hard edges. With a bind pose of two bones, its weights are all on the second. */
static mrw_draw_desc load_bound_cube(uint32_t flags, const mrw_transform *pose_to_bone)
{
    static const float turns[6][2] = {{0, 0}, {90, 0}, {180, 0}, {270, 0}, {0, 90}, {0, 270}};
    const sample_texture skin = {.flags = flags};
    sample_corner corners[36];
    for (int i = 0; i < 36; i++) {
        if (i % 6 == 0)
            quad_corners(&(quad){.size = 8, .z = 4}, &skin, &corners[i]);
        mrw_transform turn =
            mrw_transform_from_degrees((mrw_vec3){0}, turns[i / 6][0], 0, turns[i / 6][1]);
        mrw_vec3 point = mrw_transform_point(&turn, corners[i].position);
        corners[i].position = (mrw_vec3){roundf(point.x), roundf(point.y), roundf(point.z)};
        corners[i].normal = mrw_transform_point(&turn, FACING);
        corners[i].weights = (mrw_mdl_weights){.bones = {1, -1, -1, -1}};
    }
    sample_submodel cube = {.meshes = &(sample_mesh){corners, 12, 0}, .mesh_count = 1};
    sample_body_part part = {.submodels = &cube, .submodel_count = 1};
    return load_model((sample_model){.bones = (sample_bone[]){{.name = "a"}, {.name = "b"}},
                                     .bone_count = pose_to_bone ? 2 : 1,
                                     .pose_to_bone = pose_to_bone,
                                     .body_parts = &part,
                                     .body_part_count = 1,
                                     .textures = &skin,
                                     .texture_count = 1});
}

static mrw_draw_desc load_cube(uint32_t flags)
{
    return load_bound_cube(flags, NULL);
}

static void zoom(float pixels_to_a_unit)
{
    canvas.pass.camera.projection[0] = canvas.pass.camera.projection[5] =
        2 * pixels_to_a_unit / CANVAS_SIDE;
}

static bool is_ink(int x, int y)
{
    return memcmp(canvas_pixel(x, y), (uint8_t[]){255, 0, 0}, 3) == 0;
}

/* Ink covers just the pixels that lie within `width` outside a square in the middle. */
static void assert_frame(int half_side, int width)
{
    for (int y = -CANVAS_SIDE / 2; y < CANVAS_SIDE / 2; y++) {
        for (int x = -CANVAS_SIDE / 2; x < CANVAS_SIDE / 2; x++) {
            double outside = fmax(fabs(x + 0.5), fabs(y + 0.5)) - half_side;
            if (is_ink(x, y) != (outside > 0 && outside < width))
                fail_msg("(%d, %d) is wrong for a line of %d", x, y, width);
        }
    }
}

TEST(the_line_has_its_width_all_round_and_shares_the_models_call)
{
    zoom(8);
    for (int width = 0; width <= 8; width++) {
        SHOW(CEL(load_cube(width % 2 ? MRW_TEXTURE_MASKED : 0), RED_INK, width));
        assert_frame(32, width);
        assert_int_equal(mrw_get_stats(canvas.renderer)->draw_calls, 1);
    }
}

TEST(the_line_is_the_same_when_mirrored_scaled_or_not_culled)
{
    zoom(8);
    mrw_draw_desc cube = CEL(load_cube(0), RED_INK, 3);
    cube.bones = &(mrw_transform){{{-0.5f, 0, 0, 0}, {0, 0.5f, 0, 0}, {0, 0, 0.5f, 0}}};
    SHOW(cube);
    assert_frame(16, 3);
    cube.culling = MRW_CULL_NONE;
    SHOW(cube);
    assert_frame(16, 3);
}

TEST(the_line_follows_bone_weights)
{
    const mrw_transform left = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}};
    const mrw_transform up = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    const mrw_transform down = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    zoom(8);
    mrw_draw_desc cube = CEL(load_bound_cube(0, (mrw_transform[]){left, up}), RED_INK, 3);
    cube.bones = (mrw_transform[]){left, down};
    SHOW(cube);
    assert_frame(32, 3);
}

/* Each case is a distance, half the cube's side in pixels, and the line's width. */
TEST(in_perspective_the_width_is_in_pixels_until_that_is_a_unit_of_the_world)
{
    const int cases[][3] = {{16, 32, 2}, {32, 16, 2}, {64, 8, 2}, {128, 4, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas.pass.camera = mrw_camera_perspective(&(mrw_camera_desc){
            .origin = {0, 0, 4.0f + (float)cases[i][0]}, .angles = {90, 0, 0}, .fov_y = 53.1301f});
        SHOW(CEL(load_cube(0), RED_INK, 2));
        assert_frame(cases[i][1], cases[i][2]);
    }
}

TEST(a_wall_hides_the_line_and_the_line_hides_what_is_behind_it)
{
    zoom(8);
    mrw_draw_desc cube = CEL(load_cube(0), RED_INK, 8);
    mrw_draw_desc wall = QUAD(.x = 8, .z = 4.1f, .color = BLUE),
                  floor = QUAD(.z = -8, .color = GREEN);
    SHOW(wall, cube, floor);
    for (int y = -40; y < 40; y++) {
        assert_true(is_ink(-36, y));
        for (int x = 0; x < 64; x++)
            assert_color(x, y, fully_lit(BLUE));
    }
}

TEST(a_models_own_line_does_not_hide_it_from_the_fill)
{
    zoom(8);
    mrw_draw_desc back = CEL(load_cube(0), RED_INK ", 'uOccludedAmount': 1", 4), front = back;
    back.entity = front.entity = 1;
    front.bones = &(mrw_transform){{{0.5f, 0, 0, 0}, {0, 0.5f, 0, 0}, {0, 0, 0.5f, 10}}};
    SHOW(back, front);
    picture plain = canvas.picture;
    assert_true(is_ink(17, 0));
    canvas_clear();
    mrw_view_id view = mrw_begin_view(canvas.renderer, NULL, &test_error);
    canvas_pass(canvas_draw_list, DRAWS(back, front));
    assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    canvas_read();
    assert_picture(&plain, 0);
}

TEST(what_is_blended_or_on_someone_elses_server_has_no_line)
{
    zoom(8);
    mrw_draw_desc cube = CEL(load_cube(0), RED_INK, 4), glass = cube;
    glass.render_mode = MRW_RENDER_TEXTURE;
    glass.render_amount = 128;
    SHOW(glass);
    assert_int_equal(canvas_count_covered(), 64 * 64);
    mrw_set_connected(canvas.renderer, true);
    SHOW(cube);
    assert_int_equal(canvas_count_covered(), 64 * 64);
    mrw_set_own_game(canvas.renderer, true);
    SHOW(cube);
    assert_frame(32, 4);
    mrw_set_connected(canvas.renderer, false);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(light_falls_in_bands_under_a_rim),
        CANVAS_TEST(an_entity_light_has_a_hard_edge),
        CANVAS_TEST(the_line_has_its_width_all_round_and_shares_the_models_call),
        CANVAS_TEST(the_line_is_the_same_when_mirrored_scaled_or_not_culled),
        CANVAS_TEST(the_line_follows_bone_weights),
        CANVAS_TEST(in_perspective_the_width_is_in_pixels_until_that_is_a_unit_of_the_world),
        CANVAS_TEST(a_wall_hides_the_line_and_the_line_hides_what_is_behind_it),
        CANVAS_TEST(a_models_own_line_does_not_hide_it_from_the_fill),
        CANVAS_TEST(what_is_blended_or_on_someone_elses_server_has_no_line),
    };
    return MATERIALS_RUN("cel", tests, argc, argv);
}
