/* The programs in integrations/examples do what they say. */
#include "program.h"

#include <samples.h>

#include <string.h>

#define RUN(program, model) run_program((const char *[]){program, model, NULL})

static int covered_pixels(const char *pixels, int first_column, int columns)
{
    int covered = 0;
    for (int i = 0; i < 240 * columns; i++)
        covered +=
            memcmp(pixels + (i / columns * 320 + first_column + i % columns) * 3, pixels, 3) != 0;
    return covered;
}

TEST(a_host_draws_three_models_in_its_own_context)
{
    const char header[] = "P6 320 240 255\n";
    const char *picture = assert_succeeds(RUN(HOST_CONTEXT_PATH, "trooper.mdl")).output;
    assert_memory_equal(picture, header, strlen(header));
    for (int third = 0; third < 3; third++)
        assert_in_range(covered_pixels(picture + strlen(header), third * 106, 106), 1000, 10000);
    assert_exits(RUN(HOST_CONTEXT_PATH, "absent.mdl"), 1, "absent.mdl: no such file");
}

TEST(call_accounting_passes_a_crowd_that_merges_and_fails_one_that_does_not)
{
    outcome run = assert_succeeds(RUN(CALL_ACCOUNTING_PATH, "trooper.mdl"));
    assert_contains(run.output, "  entity 3, trooper.mdl, mesh 0, ");
    assert_contains(run.output, "3 models took one draw call");
    assert_exits(RUN(CALL_ACCOUNTING_PATH, "lamp.mdl"), 1, "not one draw call");
}

int main(void)
{
    enter_scratch_folder("tools-examples");
    save_model(".", sample_player(0));
    for (uint32_t kind = 0; kind < SAMPLE_SCENERY_COUNT; kind++)
        save_model(".", sample_scenery(kind));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_draws_three_models_in_its_own_context),
        cmocka_unit_test(call_accounting_passes_a_crowd_that_merges_and_fails_one_that_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
