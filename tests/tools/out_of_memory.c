/* A process that runs out of addresses, as a 32-bit game does. */
#include "flag_model.h"
#include "program.h"

#include <stdio.h>

static outcome render_within(int mebibytes, const char *path)
{
    char line[128];
    snprintf(line, sizeof line, "ulimit -v %d; \"$0\" render %s -o a.png", mebibytes << 10, path);
    return run_program((const char *[]){"/bin/sh", "-c", line, MARROW_PATH, NULL});
}

/* Each pair of hues is one more skin of 4 MiB, and there are 200 pairs. */
static void save_crowd(void)
{
    sample_model model = flag_model("flag.mdl");
    model.textures =
        (sample_texture[]){{.name = "DM_Base.bmp", .width = 1000, .height = 1000}, {0}};
    save_model(".", sample_write(&model));
    FILE *scene = fopen("crowd.json", "w");
    REQUIRE(scene);
    fputs(
        "{\"version\": 1, \"size\": [64, 64], \"background\": [0, 0, 80], \"camera\": {\"origin\": "
        "[16, 0, 8], \"angles\": [0, 180, 0], \"fov_y\": 90, \"near\": 1, \"far\": 99}, "
        "\"entities\": [",
        scene);
    for (int hue = 0; hue < 200; hue++)
        fprintf(scene,
                "%s{\"model\": \"flag.mdl\", \"top_color\": %d, \"lighting\": {\"ambient\": "
                "200, \"shade\": 0, \"direction\": [0, 0, -1]}}",
                hue ? "," : "", hue);
    REQUIRE(fputs("]}", scene) >= 0 && fclose(scene) == 0);
}

TEST(running_out_is_an_error_and_neither_a_crash_nor_a_wrong_picture)
{
    save_crowd();
    for (int limit = 800; limit <= 860; limit += 30) {
        /* On a machine with many cores, the driver's threads alone may take that much. */
        if (render_within(limit, "flag.mdl").status != 0)
            skip();
        REQUIRE(remove("a.png") == 0);
        assert_exits(render_within(limit, "crowd.json"), 1, "memory");
        assert_false(file_exists("a.png"));
    }
}

int main(void)
{
#ifdef __SANITIZE_ADDRESS__
    test_skip_program("the sanitizer needs more addresses than that");
#endif
    enter_scratch_folder("tools-out-of-memory");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_out_is_an_error_and_neither_a_crash_nor_a_wrong_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
