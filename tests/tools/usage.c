/* Help, and exit status 2 for a command that makes no sense. */
#include "program.h"

#include <stdio.h>
#include <string.h>

static const char *const verbs[] = {"render", "info", "compare", "sheet", "check",   "edit",
                                    "uv",     "bake", "images",  "which", "textures"};

TEST(help_lists_every_verb)
{
    outcome run = assert_succeeds(MARROW("--help"));
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        assert_contains(run.output, verbs[i]);
    assert_contains(assert_succeeds(MARROW("help")).output, "Usage: marrow VERB");
}

TEST(each_verb_has_help_with_an_example)
{
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        char usage[64], example[64];
        snprintf(usage, sizeof usage, "Usage: marrow %s ", verbs[i]);
        snprintf(example, sizeof example, "Example: marrow %s ", verbs[i]);
        outcome run = assert_succeeds(MARROW(verbs[i], "--help"));
        assert_contains(run.output, usage);
        assert_contains(run.output, example);
    }
}

TEST(the_version_is_that_of_the_library)
{
    assert_contains(assert_succeeds(MARROW("--version")).output, mrw_version());
}

TEST(a_missing_or_unknown_verb_is_bad_usage)
{
    assert_string_equal(assert_exits(MARROW(NULL), 2, "Usage: marrow VERB").output, "");
    assert_exits(MARROW("paint"), 2, "there is no verb \"paint\"");
}

TEST(too_few_or_too_many_operands_are_bad_usage)
{
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (strcmp(verbs[i], "images") != 0)
            assert_exits(MARROW(verbs[i]), 2, "usage: marrow");
        if (strcmp(verbs[i], "sheet") != 0)
            assert_exits(MARROW(verbs[i], "a", "b", "c"), 2, "usage: marrow");
    }
    assert_exits(MARROW("render", "a.mdl"), 2, "-o OUT.png");
}

TEST(a_bad_option_is_named_before_any_file_is_read)
{
    static const char *const cases[][3] = {
        {"--colour", "3", "--colour is not an option"},
        {"-size", "64x64", "-s is not an option, and names take two dashes"},
        {"--stats=1", NULL, "--stats=1 takes no value"},
        {"--size", NULL, "--size needs a value"},
        {"--size", "64", "--size is \"64\"; it takes 2 whole numbers"},
        {"--size", "0x64", "from 1 to 8192"},
        {"--size", "64x8193", "from 1 to 8192"},
        {"--body", "-1", "--body is \"-1\""},
        {"--skin", "99999999999999999999", "--skin is"},
        {"--frame", "2,5", "such as 2.5"},
        {"--frame", "nan", "--frame is \"nan\""},
        {"--time", "-1", "from 0 to 1000000000"},
        {"--view", "30", "such as -60,15"},
        {"--view", "0,91", "such as -60,15"},
        {"--frames", "0", "from 1 to 1000"},
        {"--colors", "1,2,3", "--colors is"},
        {"--background", "0,0,256", "from 0 to 255"},
        {"--samples", "four", "--samples is"},
        {"--shading", "quake", "it takes goldsrc, xash3d or svengine"},
        {"--schedule", "fast", "it takes merged, per-packet or immediate"},
        {"--backend", "vulkan", "--backend is \"vulkan\""},
        {"--bones", "out.png", "both name out.png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_exits(MARROW("render", "absent.mdl", "-o", "out.png", cases[i][0], cases[i][1]), 2,
                     cases[i][2]);
    assert_false(file_exists("out.png"));
}

TEST(an_option_may_be_spelled_in_each_usual_way)
{
    static const char *const spellings[][2] = {{"--output", "a.png"},
                                               {"--output=a.png"},
                                               {"--outp", "a.png"},
                                               {"-o", "a.png"},
                                               {"-oa.png"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_exits(MARROW("render", "--bones=a.png", "a.mdl", spellings[i][0], spellings[i][1]),
                     2, "both name a.png");
    assert_exits(MARROW("render", "a.mdl", "--s", "1"), 2, "--s is not an option");
    assert_exits(MARROW("info", "--", "--help"), 1, "--help: no such file");
}

TEST(options_for_a_model_are_refused_with_a_scene)
{
    static const char *const options[] = {"--sequence", "--frame",  "--body",  "--skin",
                                          "--colors",   "--weapon", "--frames"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_exits(MARROW("render", "scene.json", "-o", "out.png", options[i], "1"), 2,
                     "a scene file sets its own");
}

int main(void)
{
    enter_scratch_folder("tools-usage");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_lists_every_verb),
        cmocka_unit_test(each_verb_has_help_with_an_example),
        cmocka_unit_test(the_version_is_that_of_the_library),
        cmocka_unit_test(a_missing_or_unknown_verb_is_bad_usage),
        cmocka_unit_test(too_few_or_too_many_operands_are_bad_usage),
        cmocka_unit_test(a_bad_option_is_named_before_any_file_is_read),
        cmocka_unit_test(an_option_may_be_spelled_in_each_usual_way),
        cmocka_unit_test(options_for_a_model_are_refused_with_a_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
