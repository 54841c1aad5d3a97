/* The watch for entity lights. */
#include "diagnostics/recording.h"

#include <math.h>

#define SECOND UINT64_C(1000000000)

static const mrw_entity_light lights[] = {
    {{1, 2, 3}, 10, {1, 1, 1}}, {{4.25f, 5, -6}, 20.5f, {9, 8, 7}}, {{0, 0, 0}, 30, {2, 2, 2}}};

static mrw_light_watch *create(float seconds)
{
    mrw_light_watch_desc desc = {.seconds = seconds, .clock = test_clock()};
    return mrw_light_watch_create(&desc, &test_error);
}

static void check_report(void)
{
    mrw_light_watch *watch = create(1);
    assert_ok(watch);
    mrw_light_watch_add_frame(watch, NULL, 0);
    assert_ok(mrw_light_watch_write(watch, test_writer(), &test_error));
    assert_string_equal(test_text, "entity lights: frames=1 lit_frames=0 most_at_once=0\n");

    mrw_light_watch_add_frame(watch, lights, 3);
    mrw_light_watch_add_frame(watch, lights, 2);
    mrw_light_watch_add_frame(watch, NULL, 0);
    assert_ok(mrw_light_watch_write(watch, test_writer(), &test_error));
    assert_string_equal(test_text, "entity lights: frames=4 lit_frames=2 most_at_once=3\n"
                                   "last light: origin=4.25,5.00,-6.00 radius=20.50 color=9,8,7\n");
    mrw_light_watch_destroy(watch);
}

TEST(a_watch_reports_frames_lit_frames_the_most_and_the_last)
{
    check_report();
}

TEST(a_decimal_comma_does_not_change_the_text)
{
    test_enter_comma_locale();
    check_report();
    test_leave_comma_locale();
}

TEST(a_watch_lasts_ten_seconds_and_then_ignores_frames)
{
    test_now_ns = 500 * SECOND;
    mrw_light_watch *watch = create(0), *brief = create(0.5f);
    assert_ok(watch && brief);
    test_now_ns += 10 * SECOND - 1;
    assert_true(mrw_light_watch_is_over(brief));
    assert_false(mrw_light_watch_is_over(watch));
    mrw_light_watch_add_frame(watch, lights, 1);
    test_now_ns++;
    assert_true(mrw_light_watch_is_over(watch));
    mrw_light_watch_add_frame(watch, lights, 3);

    assert_int_equal(mrw_light_watch_get_totals(watch)->frames, 1);
    assert_int_equal(mrw_light_watch_get_totals(watch)->most_at_once, 1);
    assert_int_equal(mrw_light_watch_get_totals(brief)->frames, 0);
    mrw_light_watch_destroy(watch);
    mrw_light_watch_destroy(brief);
}

TEST(a_time_that_makes_no_sense_is_refused)
{
    assert_fails(create(-1), MRW_ERROR_MISUSE, "seconds");
    assert_fails(create(NAN), MRW_ERROR_MISUSE, "seconds");
    assert_fails(create(INFINITY), MRW_ERROR_MISUSE, "seconds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_watch_reports_frames_lit_frames_the_most_and_the_last),
        cmocka_unit_test(a_decimal_comma_does_not_change_the_text),
        cmocka_unit_test(a_watch_lasts_ten_seconds_and_then_ignores_frames),
        cmocka_unit_test(a_time_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
