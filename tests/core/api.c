/* The conventions of the whole API: defaults, descriptor sizes, and misuse. */
#include "support/host.h"

#include <stdio.h>

static bool creates(mrw_renderer_desc desc)
{
    mrw_renderer *renderer = mrw_renderer_create(&desc, &test_error);
    mrw_renderer_destroy(renderer);
    return renderer != NULL;
}

TEST(the_version_is_the_headers)
{
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", MRW_VERSION_MAJOR, MRW_VERSION_MINOR,
             MRW_VERSION_PATCH);
    assert_string_equal(mrw_version(), expected);
}

TEST(a_bad_renderer_descriptor_says_what_is_wrong)
{
    assert_ok(creates((mrw_renderer_desc){0}));
    assert_fails(creates((mrw_renderer_desc){.schedule = 9}), MRW_ERROR_MISUSE, "schedule");
    assert_fails(creates((mrw_renderer_desc){.shading = 9}), MRW_ERROR_MISUSE, "shading");
    assert_fails(creates((mrw_renderer_desc){.gamma.texgamma = -1}), MRW_ERROR_MISUSE, "gamma");
    assert_fails(creates((mrw_renderer_desc){.allocator.allocate = test_allocator(NULL).allocate}),
                 MRW_ERROR_MISUSE, "allocator");
}

HOST_TEST(fields_that_an_older_program_lacks_take_their_defaults)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o"), .render_mode = 99};
    test_host_begin(host);
    assert_fails(mrw_draw(host->renderer, &draw, &test_error), MRW_ERROR_MISUSE, "render_mode");
    assert_ok(
        mrw_draw_sized(host->renderer, &draw, offsetof(mrw_draw_desc, render_mode), &test_error));
    test_host_end(host);
    assert_int_equal(host->totals->triangles, 1);
}

HOST_TEST(calls_out_of_order_say_which_call_is_missing)
{
    mrw_renderer *renderer = host->renderer;
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o")};
    assert_fails(mrw_draw(renderer, &draw, &test_error), MRW_ERROR_MISUSE, "mrw_begin_pass");
    assert_fails(mrw_end_pass(renderer, &test_error), MRW_ERROR_MISUSE, "mrw_begin_pass");
    assert_fails(mrw_repeat_run(renderer, &test_error), MRW_ERROR_MISUSE, "no run");
    test_host_begin(host);
    assert_fails(mrw_begin_pass(renderer, &(mrw_pass_desc){0}, &test_error), MRW_ERROR_MISUSE,
                 "mrw_end_pass");
    assert_fails(mrw_draw_part(renderer, 0, 0, MRW_LAYER_SURFACE, &test_error), MRW_ERROR_MISUSE,
                 "mrw_begin_parts");
    assert_false(mrw_draw(renderer, &(mrw_draw_desc){0}, NULL));
    test_host_end(host);
    assert_int_equal(host->totals->commands, 0);
}

HOST_TEST(two_renderers_share_nothing)
{
    test_host other;
    test_host_open(&other, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
    test_host_frame(host, test_host_model(host, "a.mdl", "oo"));
    test_host_frame(&other, test_host_model(&other, "a.mdl", "ooo"));
    assert_int_equal(other.stats->triangles_selected, 3);
    test_host_close(&other);
    assert_int_equal(host->stats->triangles_selected, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_the_headers),
        cmocka_unit_test(a_bad_renderer_descriptor_says_what_is_wrong),
        cmocka_unit_test(fields_that_an_older_program_lacks_take_their_defaults),
        cmocka_unit_test(calls_out_of_order_say_which_call_is_missing),
        cmocka_unit_test(two_renderers_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
