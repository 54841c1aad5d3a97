/* One binary runs on whichever of OSMesa and EGL there is, and on whatever GL that offers. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <stdio.h>
#include <stdlib.h>

#define OSMESA "libOSMesa.so.8"
#define EGL "libEGL.so.1"
#define RENDER(...) MARROW("render", "flag.mdl", "--size", "64x64", "-o", "a.png", __VA_ARGS__)

/* The loader stops at the first file of a library's name, and an empty one does not load. */
static void hide_libraries(const char *folder, const char *first, const char *second)
{
    test_write_file(folder, first, "", 0);
    test_write_file(folder, second, "", 0);
    setenv("LD_LIBRARY_PATH", folder, true);
}

static void assert_draws(outcome run)
{
    assert_succeeds(run);
    assert_true(is_framed(survey_picture("a.png")));
    REQUIRE(remove("a.png") == 0);
}

static double bytes_uploaded(outcome run)
{
    cJSON *stats = parse_json(assert_succeeds(run).output);
    double bytes = number_member(stats, "bytes_uploaded");
    cJSON_Delete(stats);
    return bytes;
}

TEST(gl33_uploads_no_indirect_commands)
{
    double indirect = bytes_uploaded(RENDER("--stats"));
    assert_true(bytes_uploaded(RENDER("--stats", "--gl33")) < indirect);
}

TEST(profile_decides_which_context_is_asked_for)
{
    /* With this, Mesa's compatibility profile is too old, as on macOS. */
    setenv("MESA_GL_VERSION_OVERRIDE", "2.1", true);
    assert_exits(RENDER("--backend", "osmesa", "--profile", "compatibility"), 1, "OpenGL 3.3");
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", true);
    assert_draws(RENDER("--backend", "osmesa", "--profile", "core"));
    unsetenv("MESA_GL_VERSION_OVERRIDE");
}

TEST(without_osmesa_it_draws_on_egl)
{
    hide_libraries("no-osmesa", OSMESA, OSMESA);
    assert_draws(RENDER(NULL));
    assert_exits(RENDER("--backend", "osmesa"), 1, OSMESA);
}

TEST(without_egl_it_draws_on_osmesa)
{
    hide_libraries("no-egl", EGL, EGL);
    assert_draws(RENDER(NULL));
    assert_exits(RENDER("--backend", "egl"), 1, EGL);
}

TEST(without_either_it_names_both_and_does_all_but_draw)
{
    hide_libraries("no-gl", OSMESA, EGL);
    assert_contains(assert_exits(RENDER(NULL), 1, OSMESA).messages, EGL);
    assert_succeeds(MARROW("info", "flag.mdl"));
    assert_succeeds(MARROW("render", "flag.mdl", "--bones", "bones.json"));
}

int main(void)
{
    enter_scratch_folder("tools-drivers");
    sample_model flag = flag_model("flag.mdl");
    save_model(".", sample_write(&flag));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gl33_uploads_no_indirect_commands),
        cmocka_unit_test(profile_decides_which_context_is_asked_for),
        cmocka_unit_test(without_osmesa_it_draws_on_egl),
        cmocka_unit_test(without_egl_it_draws_on_osmesa),
        cmocka_unit_test(without_either_it_names_both_and_does_all_but_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
