/* Without this, a machine that lacks zink would pass its tests on llvmpipe. */
#include "pixel/stage.h"

TEST(the_environment_selects_zink)
{
    assert_contains(mrw_offscreen_get_renderer_name(stage.offscreen), "zink");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {STAGE_TEST(the_environment_selects_zink)};
    return STAGE_RUN(tests, argc, argv);
}
