/* The game folder of a file, which the command line and the editor find in the same way. */
#include "support/testing.h"

#include <folders.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char root[PATH_SIZE];

static int make_folders(__attribute__((unused)) void **state)
{
    static const char *const files[] = {"valve/models/player/gign/a.mdl",
                                        "valve/materials/skins/a.mat",
                                        "loud/MODELS/a.mdl",
                                        "valve/models/pack/models/a.mdl",
                                        "valve/models/kit/materials/a.png",
                                        "loose/a.mdl",
                                        "loose/old_models/a.mdl",
                                        "flat/materials",
                                        "linked/liblist.gam"};
    REQUIRE(realpath(test_scratch_folder("find_game"), root) && chdir(root) == 0);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        test_write_file(".", files[i], "", 0);
    return symlink("../loose", "linked/models") | symlink("valve/models/player", "shortcut");
}

/* Both paths start from the scratch folder. The file is tried by its absolute path too. */
static void check(const char *file, bool is_game, const char *expected)
{
    char absolute[2 * PATH_SIZE], folder[PATH_SIZE], found[PATH_SIZE], wanted[PATH_SIZE];
    snprintf(absolute, sizeof absolute, "%s/%s", root, file);
    const char *const spellings[] = {file, absolute};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_int_equal(find_game_folder(spellings[i], folder), is_game);
        assert_int_equal(folder[strlen(folder) - 1], '/');
        REQUIRE(realpath(folder, found) && realpath(expected, wanted));
        assert_string_equal(found, wanted);
    }
}

TEST(the_game_is_the_parent_of_the_nearest_models_or_materials_in_any_case)
{
    check("valve/models/a.mdl", true, "valve");
    check("valve/models/player/gign/a.mdl", true, "valve");
    check("valve/materials/skins/a.mat", true, "valve");
    check("valve/models/pack/models/a.mdl", true, "valve/models/pack");
    check("loud/MODELS/a.mdl", true, "loud");

    char folder[PATH_SIZE];
    assert_true(find_game_folder("/models/a.mdl", folder));
    assert_string_equal(folder, "/");
}

TEST(a_folder_that_holds_materials_is_itself_the_game)
{
    check("valve/a.mdl", true, "valve");
    check("valve/models/kit/a.mdl", true, "valve/models/kit");
}

TEST(a_file_outside_any_game_gets_its_own_folder)
{
    check("a.mdl", false, ".");
    check("loose/a.mdl", false, "loose");
    check("loose/old_models/a.mdl", false, "loose/old_models");
    check("flat/a.mdl", false, "flat");
    check("valve/models/../../loose/a.mdl", false, "loose");
}

TEST(a_link_may_lead_out_of_a_game_or_into_one)
{
    check("linked/models/a.mdl", true, "linked");
    check("shortcut/gign/a.mdl", true, "valve");
}

TEST(the_game_may_be_above_the_current_folder)
{
    char expected[PATH_SIZE + 8], here[PATH_SIZE], up[PATH_SIZE];
    snprintf(expected, sizeof expected, "%s/valve/", root);
    REQUIRE(chdir("valve/models/player") == 0);
    bool found = find_game_folder("a.mdl", here) && find_game_folder("../a.mdl", up);
    REQUIRE(chdir(root) == 0 && found);
    assert_string_equal(here, expected);
    assert_string_equal(up, expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_game_is_the_parent_of_the_nearest_models_or_materials_in_any_case),
        cmocka_unit_test(a_folder_that_holds_materials_is_itself_the_game),
        cmocka_unit_test(a_file_outside_any_game_gets_its_own_folder),
        cmocka_unit_test(a_link_may_lead_out_of_a_game_or_into_one),
        cmocka_unit_test(the_game_may_be_above_the_current_folder),
    };
    return cmocka_run_group_tests(tests, make_folders, NULL);
}
