/* The cameras, the lamp and playback, against figures worked out by hand. */
#include "support/testing.h"

#include <marrow/preview_controls.h>

#include <math.h>

#define assert_near(value, expected) REQUIRE(fabs((double)(value) - (expected)) < 2e-3)
#define assert_vector(vector, ex, ey, ez)                                                          \
    (assert_near((vector).x, ex), assert_near((vector).y, ey), assert_near((vector).z, ez))

TEST(an_orbit_starts_in_front_and_a_little_above)
{
    mrw_orbit orbit = mrw_orbit_default();
    mrw_preview_camera camera = mrw_orbit_camera(&orbit);
    assert_vector(camera.origin, 67.2 * 0.965926, 0, 67.2 * 0.258819);
    assert_vector(camera.angles, 15, 180, 0);
    assert_near(camera.fov, 60);
}

TEST(an_orbit_turns_round_but_not_over_the_top)
{
    mrw_orbit orbit = {.target = {1, 2, 3}, .distance = 10};
    mrw_orbit_turn(&orbit, 450, 0);
    assert_vector(mrw_orbit_camera(&orbit).origin, 1, 12, 3);
    mrw_orbit_turn(&orbit, -100, 200);
    assert_near(orbit.yaw, 350);
    assert_near(orbit.pitch, 89);
    mrw_orbit_turn(&orbit, 0, -500);
    assert_near(orbit.pitch, -89);
}

TEST(zoom_is_exponential_between_the_planes)
{
    mrw_orbit orbit = {.distance = 100};
    mrw_orbit_zoom(&orbit, 2);
    assert_near(orbit.distance, 78.6628);
    mrw_orbit_zoom(&orbit, 1000);
    assert_near(orbit.distance, 4);
    mrw_orbit_zoom(&orbit, -1000);
    assert_near(orbit.distance, 4096);
}

TEST(a_pan_makes_the_scene_follow_the_pointer)
{
    /* Seen from +X, the right is +Y. */
    mrw_orbit orbit = {.distance = 100};
    mrw_orbit_pan(&orbit, 10, 5);
    assert_vector(orbit.target, 0, -2, -1);
}

TEST(framing_aims_at_the_centre_from_a_share_of_the_diagonal)
{
    mrw_orbit orbit = mrw_orbit_default();
    mrw_orbit_frame(&orbit, (mrw_bounds){{0, 0, 10}, {6, 8, 34}});
    assert_vector(orbit.target, 3, 4, 22);
    assert_near(orbit.distance, 2.8 * 13);
    mrw_orbit_frame(&orbit, (mrw_bounds){{1, 1, 1}, {-1, -1, -1}});
    assert_vector(orbit.target, 0, 0, 0);
    assert_near(orbit.distance, 2.8 * 24);
}

TEST(the_weapon_view_moves_the_model)
{
    mrw_preview_model model = {0};
    mrw_weapon_shift(&model, 50, 100);
    assert_vector(model.origin, 0, -1, 2);
    mrw_weapon_turn(&model, 30, 10);
    assert_vector(model.angles, 10, 30, 0);
    mrw_weapon_zoom(&model, 0);
    assert_near(model.fov, 90);
    mrw_weapon_zoom(&model, 50);
    assert_near(model.fov, 40);
    mrw_weapon_zoom(&model, -50);
    assert_near(model.fov, 140);
}

TEST(a_click_becomes_a_drag_at_four_pixels)
{
    assert_false(mrw_pointer_is_dragging(3, -2));
    assert_true(mrw_pointer_is_dragging(0, -4));
}

static float played(mrw_transport transport, float fps, float seconds)
{
    mrw_transport_advance(&transport, &(mrw_sequence_info){.fps = fps, .frame_count = 11}, seconds);
    return transport.position;
}

TEST(playback_starts_paused_then_loops_in_short_steps)
{
    assert_near(played((mrw_transport){0}, 20, 0.05f), 0);
    assert_near(played((mrw_transport){0, 0, true}, 20, 0.05f), 0.1);
    assert_near(played((mrw_transport){0, 0, true}, 20, 3), 0.2);
    assert_near(played((mrw_transport){0.95f, 0, true}, 20, 0.05f), 0.05);
    assert_near(played((mrw_transport){0, 9, true}, 20, 0.05f), 0.2);
    assert_near(played((mrw_transport){0, 0.01f, true}, 20, 0.05f), 0.025);
    assert_near(played((mrw_transport){0, 0, true}, -20, 0.05f), 0.9);
}

static void check_preset(mrw_lamp_preset preset, double ambient, double shade, mrw_vec3 direction)
{
    mrw_lamp lamp = mrw_lamp_from_preset(preset);
    mrw_light light = mrw_lamp_light(&lamp);
    assert_near(light.ambient, ambient);
    assert_near(light.shade, shade);
    assert_vector(light.direction, (double)direction.x, (double)direction.y, (double)direction.z);
    assert_vector(light.color, 1, 1, 1);
}

TEST(presets_give_whole_light_levels)
{
    check_preset(MRW_LAMP_NEUTRAL, 64, 128, (mrw_vec3){0, 0, -1});
    check_preset(MRW_LAMP_AMBIENT, 128, 0, (mrw_vec3){0, 0, -1});
    check_preset(MRW_LAMP_GRAZING, 19, 217, (mrw_vec3){-1, 0, 0});
}

TEST(only_a_zeroed_lamp_is_the_neutral_one)
{
    assert_near(mrw_lamp_light(&(mrw_lamp){0}).shade, 128);
    assert_near(mrw_lamp_light(&(mrw_lamp){.color = {1, 1, 1}}).shade, 0);
}

TEST(light_travels_away_from_the_lamp)
{
    mrw_lamp lamp = {.azimuth = 90, .elevation = 30, .directional = 1};
    assert_vector(mrw_lamp_light(&lamp).direction, 0, -0.866025, -0.5);
    assert_vector(mrw_lamp_bearing(&lamp, &(mrw_preview_camera){0}), -0.866025, 0.5, 0);
    assert_vector(mrw_lamp_bearing(&lamp, &(mrw_preview_camera){.angles = {0, 270, 0}}), 0, 0.5,
                  0.866025);
}

TEST(the_sun_circles_above_the_horizon)
{
    mrw_lamp lamp = {0};
    mrw_sun_start(&lamp);
    assert_near(lamp.elevation, 35);
    lamp.elevation = 5;
    mrw_sun_start(&lamp);
    assert_near(lamp.elevation, 5);
    mrw_sun_advance(&lamp, 0, 2);
    assert_near(lamp.azimuth, 30);
    lamp.elevation = 88;
    mrw_sun_advance(&lamp, 100, 6.5f);
    assert_near(lamp.azimuth, 60);
    assert_near(lamp.elevation, 80);
}

TEST(input_that_is_not_finite_changes_nothing)
{
    mrw_orbit orbit = {{1, 2, 3}, 40, 20, 100};
    mrw_orbit_turn(&orbit, NAN, INFINITY);
    mrw_orbit_zoom(&orbit, NAN);
    mrw_orbit_pan(&orbit, INFINITY, NAN);
    assert_vector(orbit.target, 1, 2, 3);
    assert_vector(((mrw_vec3){orbit.yaw, orbit.pitch, orbit.distance}), 40, 20, 100);
    assert_near(played((mrw_transport){0.5f, 1, true}, 20, NAN), 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_orbit_starts_in_front_and_a_little_above),
        cmocka_unit_test(an_orbit_turns_round_but_not_over_the_top),
        cmocka_unit_test(zoom_is_exponential_between_the_planes),
        cmocka_unit_test(a_pan_makes_the_scene_follow_the_pointer),
        cmocka_unit_test(framing_aims_at_the_centre_from_a_share_of_the_diagonal),
        cmocka_unit_test(the_weapon_view_moves_the_model),
        cmocka_unit_test(a_click_becomes_a_drag_at_four_pixels),
        cmocka_unit_test(playback_starts_paused_then_loops_in_short_steps),
        cmocka_unit_test(presets_give_whole_light_levels),
        cmocka_unit_test(only_a_zeroed_lamp_is_the_neutral_one),
        cmocka_unit_test(light_travels_away_from_the_lamp),
        cmocka_unit_test(the_sun_circles_above_the_horizon),
        cmocka_unit_test(input_that_is_not_finite_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
