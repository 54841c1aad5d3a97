/* Without this, a machine that lacks zink would pass its tests on llvmpipe. */
#include "pixel/canvas.h"

TEST(the_environment_selects_zink)
{
    assert_contains(mrw_offscreen_get_renderer_name(canvas.offscreen), "zink");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {CANVAS_TEST(the_environment_selects_zink)};
    return CANVAS_RUN(tests, argc, argv);
}
