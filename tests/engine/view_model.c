/* r_studio_viewmodel_fov: the weapon and its muzzle change size together, and nothing else does. */
#include "harness/comparison.h"

#include <math.h>

#define MIDDLE 320.0

/* A comparison, then a sprite at the muzzle: NAME_both.png has the weapon too, and NAME_flash.png
 * not. */
static void script_shots(const char *name, const char *fov)
{
    script("r_studio_viewmodel_fov %s", fov);
    script("clear");
    script("view_model models/weapon0.mdl at=22,-6,-5");
    script("frames 3");
    script_comparison(name);
    script("muzzle sprites/disc.spr scale=0.05");
    script("shot %s_both", name);
    script("models hidden");
    script("shot %s_flash", name);
    script("models shown");
}

static double middle_of(change found)
{
    assert_true(found.count > 20);
    return (found.left + found.right + 1) / 2.0;
}

TEST(the_weapon_and_its_muzzle_follow_the_variable)
{
    script("gl_anisotropy 1");
    script("map room");
    script("camera -120 0 56 8 0");
    script_shots("world", "0");
    script_shots("same", "90");
    script_shots("narrow", "70");
    run_without_gl_error();
    assert_true(comparison_passes("world") && comparison_passes("narrow"));
    assert_in_range(count_changed_pixels("world_on", "same_on"), 0, 5);
    assert_int_equal(count_changed_pixels("world_empty", "narrow_empty"), 0);

    const double scale = 1 / tan(35 * acos(-1) / 180);
    const double tip = find_change("world_empty", "world_on").left - MIDDLE;
    const double muzzle = middle_of(find_change("world_empty", "world_flash")) - MIDDLE;
    assert_true(tip > 20 && muzzle > 20);
    assert_float_equal((float)(find_change("narrow_empty", "narrow_on").left - MIDDLE),
                       (float)(tip * scale), 1.5f);
    assert_float_equal((float)(middle_of(find_change("narrow_empty", "narrow_flash")) - MIDDLE),
                       (float)(muzzle * scale), 1.5f);
}

int main(void)
{
    engine_prepare("engine_view_model");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_weapon_and_its_muzzle_follow_the_variable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
