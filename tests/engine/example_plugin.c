/* The C++ plugin that authors copy, in front of the game's own client. */
#include "harness/engine.h"

TEST(the_example_draws_the_models_of_a_frame_in_one_call)
{
    script("map room");
    script("camera -120 0 56 8 0");
    script("entity models/player.mdl at=0,30,0 angles=0,170,0 team=200,90");
    script("entity models/player2.mdl at=0,-30,0 angles=0,200,0");
    script("frames 3");
    script("shot example");
    script("example_stats");
    script("frames 1");
    const char *output =
        engine_run((engine_options){.variable = "DIRECTOR_CLIENT", .value = EXAMPLE_PATH});
    assert_int_equal(engine_gl_errors(output), 0);
    int calls = number_after(output, " body parts in ");
    assert_true(calls > 0 && number_after(output, "Marrow drew ") >= 2 * calls);
    assert_int_equal(number_after(output, " draw calls; "), 0);
}

int main(void)
{
    engine_prepare("engine_example_plugin");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_draws_the_models_of_a_frame_in_one_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
