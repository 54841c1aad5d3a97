/* The verdicts of `marrow compare`, on each side of each threshold. */
#include "pictures.h"
#include "program.h"

#include <stb_image_write.h>

#include <string.h>
#include <unistd.h>

/* 0.2% of this picture is 320 pixels. */
#define SIDE 400
#define GREY 100

static uint8_t canvas[SIDE][SIDE][3];

static void clear(void)
{
    memset(canvas, GREY, sizeof canvas);
}

/* Changes the green of `count` pixels, in rows of `width`, by `even` and `odd` in turn. */
static void patch(int left, int top, int width, int count, int even, int odd)
{
    for (int i = 0; i < count; i++)
        canvas[top + i / width][left + i % width][1] = (uint8_t)(GREY + (i % 2 ? odd : even));
}

static void scatter(int count)
{
    for (int i = 0; i < count; i++)
        patch(i % 20 * 20, i / 20 * 20, 1, 1, 50, 50);
}

/* Compares the canvas with plain grey, and clears it. */
static void assert_verdict(bool passes, const char *words)
{
    REQUIRE(stbi_write_png("b.png", SIDE, SIDE, 3, canvas, 0));
    clear();
    outcome run = check_outcome(MARROW("compare", "a.png", "b.png", "-o", "diff.png"), !passes,
                                NULL, __FILE__, __LINE__);
    assert_contains(run.output, passes ? "\nPASS\n" : "\nFAIL\n");
    assert_contains(run.output, words);
}

TEST(a_pixel_differs_from_a_change_of_13)
{
    patch(0, 0, SIDE, SIDE * SIDE, 12, -12);
    assert_verdict(true, "0 of 160000 pixels differ");
    patch(0, 0, SIDE, SIDE * SIDE, 13, -13);
    assert_verdict(false, "160000 of 160000 pixels differ");
}

TEST(two_scattered_pixels_in_a_thousand_may_differ)
{
    scatter(320);
    assert_verdict(true, "320 of");
    scatter(321);
    assert_verdict(false, "321 of");
}

TEST(a_one_sided_cluster_fails_from_64_pixels)
{
    patch(32, 48, 8, 63, 50, 50);
    assert_verdict(true, "63 of");
    patch(32, 48, 8, 64, 50, 50);
    assert_verdict(false, "A cluster of 64 pixels near 32,48 is brighter");
    patch(32, 48, 8, 64, -50, -50);
    assert_verdict(false, "is darker");
}

TEST(a_cluster_that_goes_both_ways_passes_below_a_bias_of_60_percent)
{
    patch(32, 48, 8, 64, 80, -21);
    assert_verdict(true, "64 of");
    patch(32, 48, 8, 64, 80, -20);
    assert_verdict(false, "is brighter");
}

TEST(neighbouring_tiles_join_when_15_percent_of_each_differs)
{
    patch(32, 48, 8, 39, 50, 50);
    patch(48, 48, 8, 38, 50, 50);
    assert_verdict(true, "77 of");
    patch(32, 48, 8, 39, 50, 50);
    patch(48, 48, 8, 39, 50, 50);
    assert_verdict(false, "A cluster of 78 pixels");
    patch(32, 48, 8, 39, 50, 50);
    patch(64, 48, 8, 39, 50, 50);
    assert_verdict(true, "78 of");
}

TEST(the_difference_is_red_where_brighter_and_blue_where_darker)
{
    for (int change = -50; change <= 50; change += 100) {
        patch(32, 48, 2, 4, change, change);
        assert_verdict(true, "4 of");
        survey marks = survey_picture("diff.png");
        assert_true(marks.covered == 4 && marks.left == 32 && marks.top == 48);
        assert_float_equal(marks.mean[change > 0 ? 0 : 2], 255, 0);
    }
}

TEST(a_tga_compares_with_a_png)
{
    REQUIRE(stbi_write_tga("b.tga", SIDE, SIDE, 3, canvas));
    assert_contains(assert_succeeds(MARROW("compare", "a.png", "b.tga")).output, "PASS");
}

TEST(pictures_that_cannot_be_compared_get_a_message_and_no_verdict)
{
    REQUIRE(stbi_write_png("small.png", 2, 3, 3, canvas, 0));
    REQUIRE(stbi_write_png("long.png", 8193, 1, 3, canvas, 0));
    REQUIRE(stbi_write_png("cut.png", SIDE, SIDE, 3, canvas, 0) && truncate("cut.png", 100) == 0);
    save_text("text.png", "no picture");
    static const char *const cases[][2] = {
        {"small.png", "a.png is 400x400, and small.png is 2x3"},
        {"long.png", "long.png: it is 8193x1, and the limit is 8192"},
        {"cut.png", "cut.png: it cannot be decoded"},
        {"text.png", "text.png: it is not a PNG or TGA"},
        {"absent.png", "absent.png: No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            assert_exits(MARROW("compare", "a.png", cases[i][0]), 1, cases[i][1]).output, "");
    assert_exits(MARROW("compare", "a.png", "a.png", "-o", "./a.png"), 1, "it is also an input");
}

int main(void)
{
    enter_scratch_folder("tools-compare");
    clear();
    REQUIRE(stbi_write_png("a.png", SIDE, SIDE, 3, canvas, 0));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_differs_from_a_change_of_13),
        cmocka_unit_test(two_scattered_pixels_in_a_thousand_may_differ),
        cmocka_unit_test(a_one_sided_cluster_fails_from_64_pixels),
        cmocka_unit_test(a_cluster_that_goes_both_ways_passes_below_a_bias_of_60_percent),
        cmocka_unit_test(neighbouring_tiles_join_when_15_percent_of_each_differs),
        cmocka_unit_test(the_difference_is_red_where_brighter_and_blue_where_darker),
        cmocka_unit_test(a_tga_compares_with_a_png),
        cmocka_unit_test(pictures_that_cannot_be_compared_get_a_message_and_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
