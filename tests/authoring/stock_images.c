/* The generated stand-ins for the images that real material documents name. */
#include "support/testing.h"

#include <marrow/authoring.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 33
#define SIDE 512

static uint8_t images[COUNT][SIDE][SIDE][4];

static int generate_all(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < COUNT; i++)
        assert_ok(mrw_stock_image_generate(i, (uint8_t *)images[i], NULL, &test_error));
    return 0;
}

static bool is_in(uint32_t image, const char *folder)
{
    return strstr(mrw_stock_image_path(image), folder) != NULL;
}

TEST(every_path_that_documents_name_is_there_and_no_other)
{
    static const char *const folders[][7] = {
        {"masks/wear", "blotches", "even", "pitting", "speckle", "streaks"},
        {"masks/noise", "cellular", "coarse", "fine", "grain", "medium"},
        {"masks/scratches", "coarse_aligned", "coarse_random", "fine_aligned", "fine_random"},
        {"masks/dirt", "drips", "grime", "smudges"},
        {"masks/reflect", "brushed", "panels", "patchy", "polished", "speckle"},
        {"surfaces", "brass", "metal_bare", "metal_brushed", "plastic_black", "steel_dark"},
        {"matcaps", "chrome", "chrome_soft", "gunmetal", "lacquer", "metal_sharp", "metal_soft"}};
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        for (size_t j = 1; j < 7 && folders[i][j]; j++, found++) {
            char path[128];
            snprintf(path, sizeof path, "materials/%s/%s.png", folders[i][0], folders[i][j]);
            REQUIRE(mrw_stock_image_find(path) >= 0);
            assert_string_equal(mrw_stock_image_path((uint32_t)mrw_stock_image_find(path)), path);
        }
    }
    assert_int_equal(found, COUNT);
    assert_null(mrw_stock_image_path(COUNT));
}

TEST(a_path_is_found_in_any_case_but_only_whole)
{
    assert_int_equal(mrw_stock_image_find("Materials/SURFACES/Brass.PNG"),
                     mrw_stock_image_find("materials/surfaces/brass.png"));
    assert_int_equal(mrw_stock_image_find("materials/surfaces/brass"), -1);
    assert_int_equal(mrw_stock_image_find("surfaces/brass.png"), -1);
    assert_int_equal(mrw_stock_image_find(NULL), -1);
}

/* The mean difference between a column, or a row, and the one before it. */
static double step_into(uint32_t image, int line, bool rows)
{
    int before = (line + SIDE - 1) % SIDE, sum = 0;
    for (int i = 0; i < SIDE; i++)
        sum += rows ? abs(images[image][line][i][0] - images[image][before][i][0])
                    : abs(images[image][i][line][0] - images[image][i][before][0]);
    return (double)sum / SIDE;
}

/* The step across the border is to be like those inside: at least two of them are as large. */
static bool has_seam(uint32_t image, bool rows)
{
    double border = step_into(image, 0, rows);
    int as_large = 0;
    for (int line = 1; line < SIDE; line++)
        as_large += step_into(image, line, rows) >= border;
    return as_large < 2;
}

TEST(all_but_the_matcaps_repeat_without_a_seam)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        /* A matcap's top and bottom differ, which shows that a seam would be noticed. */
        if (is_in(i, "matcaps"))
            assert_true(has_seam(i, true));
        else if (has_seam(i, true) || has_seam(i, false))
            fail_msg("%s has a seam", mrw_stock_image_path(i));
    }
}

static double share_below(uint32_t image, double amount)
{
    int count = 0;
    int threshold = (int)(amount * 255);
    for (int i = 0; i < SIDE * SIDE; i++)
        count += images[image][i / SIDE][i % SIDE][0] <= threshold;
    return (double)count / (SIDE * SIDE);
}

TEST(an_amount_covers_that_share_of_a_wear_or_noise_mask_and_its_square_of_marks)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        bool even = is_in(i, "/wear/") || is_in(i, "/noise/");
        if (!even && !is_in(i, "/scratches/") && !is_in(i, "/dirt/"))
            continue;
        for (int tenths = 1; tenths < 10; tenths += 2) {
            double amount = tenths / 10.0, share = share_below(i, amount);
            if (fabs(share - (even ? amount : amount * amount)) > (even ? 0.01 : 0.025))
                fail_msg("%.1f covers %.3f of %s", amount, share, mrw_stock_image_path(i));
        }
    }
}

TEST(marks_run_the_way_that_their_names_say)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        double across = 0, down = 0;
        for (int line = 0; line < SIDE; line += 8) {
            across += step_into(i, line, false);
            down += step_into(i, line, true);
        }
        if (is_in(i, "aligned") || is_in(i, "brushed") || is_in(i, "streaks"))
            assert_true(down > 2 * across);
        if (is_in(i, "drips"))
            assert_true(across > 2 * down);
        if (is_in(i, "random"))
            assert_true(across < 1.3 * down && down < 1.3 * across);
    }
}

TEST(images_are_opaque_and_masks_are_grey)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        bool grey = is_in(i, "masks");
        for (int j = 0; j < SIDE * SIDE; j++) {
            const uint8_t *texel = images[i][j / SIDE][j % SIDE];
            REQUIRE(texel[3] == 255 && (!grey || (texel[0] == texel[1] && texel[1] == texel[2])));
        }
    }
}

/* A change here changes how everybody's materials look, so it has to be meant. */
TEST(every_build_makes_the_same_bytes)
{
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < sizeof images; i++)
        hash = (hash ^ ((const uint8_t *)images)[i]) * 16777619u;
    assert_int_equal(hash, 0x51DCFF47u);
}

TEST(a_bad_call_or_a_lack_of_memory_is_an_error)
{
    uint8_t *rgba = (uint8_t *)images[0];
    assert_fails(mrw_stock_image_generate(COUNT, rgba, NULL, &test_error), MRW_ERROR_MISUSE,
                 "no stock image 33");
    assert_fails(mrw_stock_image_generate(0, NULL, NULL, &test_error), MRW_ERROR_MISUSE, "NULL");
    test_memory memory = {.failing_allocation = 1};
    mrw_allocator allocator = test_allocator(&memory);
    assert_fails(mrw_stock_image_generate(0, rgba, &allocator, &test_error),
                 MRW_ERROR_OUT_OF_MEMORY, "memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_that_documents_name_is_there_and_no_other),
        cmocka_unit_test(a_path_is_found_in_any_case_but_only_whole),
        cmocka_unit_test(all_but_the_matcaps_repeat_without_a_seam),
        cmocka_unit_test(
            an_amount_covers_that_share_of_a_wear_or_noise_mask_and_its_square_of_marks),
        cmocka_unit_test(marks_run_the_way_that_their_names_say),
        cmocka_unit_test(images_are_opaque_and_masks_are_grey),
        cmocka_unit_test(every_build_makes_the_same_bytes),
        cmocka_unit_test(a_bad_call_or_a_lack_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, generate_all, NULL);
}
