/* `marrow textures`, `uv`, `bake` and `images`: which files they write, and where. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <marrow/authoring.h>
#include <samples.h>
#include <stb_image.h>

#include <stdlib.h>

static int save_models(void **state)
{
    (void)state;
    sample_model flag = flag_model("flag.mdl");
    save_model("Game/Models [1]", sample_write(&flag));
    save_model(".", sample_weapon(0));
    return 0;
}

static void save_flag_with_textures(const char *first, const char *second)
{
    sample_model flag = flag_model("named.mdl");
    flag.textures = (const sample_texture[]){{.name = first}, {.name = second}};
    save_model(".", sample_write(&flag));
}

TEST(images_go_beside_the_model_however_its_path_was_spelled)
{
    outcome run =
        assert_succeeds(MARROW("bake", "edges", "models [1]\\FLAG.mdl", "--game", "game"));
    assert_string_equal(run.output, "Game/Models [1]/red_bmp_edges.png\n");
    assert_int_equal(survey_picture("Game/Models [1]/red_bmp_edges.png").width, 64);
}

TEST(the_bake_is_of_the_textures_that_the_skin_uses_and_uv_is_of_all)
{
    const char *flag = "Game/Models [1]/flag.mdl";
    outcome run = assert_succeeds(MARROW("bake", "edges", flag, "--skin", "1", "--out", "a/b"));
    assert_string_equal(run.output, "a/b/green_bmp_edges.png\n");
    run = assert_exits(MARROW("uv", flag, "-o", "a/"), 0, "skin 0 uses 1 of the 2 textures");
    assert_string_equal(run.output, "a/red_bmp_uv.png\na/green_bmp_uv.png\n");
    assert_exits(MARROW("uv", flag, "--skin", "2"), 1, "has no skin 2");
}

TEST(size_is_the_longer_side_and_scratches_darken)
{
    assert_succeeds(MARROW("bake", "edges", "p_rifle.mdl", "--size", "400"));
    survey plain = survey_picture("weapon_bmp_edges.png");
    assert_true(plain.width == 400 && plain.height == 300 && plain.covered > 0);
    assert_succeeds(MARROW("bake", "edges", "p_rifle.mdl", "--size", "400", "--scratches", "1"));
    assert_true(survey_picture("weapon_bmp_edges.png").mean[0] < plain.mean[0] * 0.8);
}

TEST(a_wireframe_lies_on_black_on_the_skin_or_on_nothing)
{
    save_flag_with_textures("a", "b");
    static const struct {
        const char *name;
        int channels, level;
    } backgrounds[] = {{"black", 3, 0}, {"skin", 3, 127}, {"none", 4, 0}};
    for (size_t i = 0; i < COUNT_OF(backgrounds); i++) {
        assert_exits(MARROW("uv", "named.mdl", "--background", backgrounds[i].name), 0, "uses 1");
        /* All the flag's corners lie on the first pixel. */
        survey picture = survey_picture("a_uv.png");
        assert_true(picture.corner[0] == 255 && picture.covered == 64 * 64 - 1);
        assert_int_equal(picture.channels, backgrounds[i].channels);
        assert_float_equal(picture.mean[0], backgrounds[i].level, 0.1);
    }
}

TEST(a_textures_name_cannot_lead_out_of_the_folder)
{
    save_flag_with_textures("../up\\\xE9 a-b.bmp", "other");
    outcome run = assert_succeeds(MARROW("bake", "edges", "named.mdl", "-o", "safe"));
    assert_string_equal(run.output, "safe/___up_xE9_a-b_bmp_edges.png\n");
}

TEST(each_texture_gets_a_file_of_its_own_whatever_its_name)
{
    static const char *const cases[][3] = {
        {"Grip 1.bmp", "grip_1.BMP", "a/Grip_1_bmp_uv.png\na/grip_1_BMP_uv.1.png\n"},
        {"\xF0\xF3.bmp", "\xED\xEE.bmp", "a/xF0xF3_bmp_uv.png\na/xEDxEE_bmp_uv.png\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_flag_with_textures(cases[i][0], cases[i][1]);
        assert_string_equal(assert_exits(MARROW("uv", "named.mdl", "-o", "a"), 0, "uses 1").output,
                            cases[i][2]);
    }
}

static void assert_texels(const char *path, const uint8_t expected[8])
{
    int width, height, channels;
    uint8_t *texels = stbi_load(path, &width, &height, &channels, 4);
    REQUIRE(texels && width == 2 && height == 1);
    assert_memory_equal(texels, expected, 8);
    free(texels);
}

TEST(skins_are_written_in_the_files_own_colours_with_masks_as_alpha)
{
    const mrw_rgb palette[256] = {[170] = {10, 120, 200}, [255] = {0, 0, 255}};
    const uint8_t indices[] = {170, 255};
    sample_model flag = flag_model("skins.mdl");
    flag.textures =
        (sample_texture[]){{"DM_Base.bmp", 0, 2, 1, indices, palette, 0},
                           {"dm/base.bmp", MRW_TEXTURE_MASKED, 2, 1, indices, palette, 0}};
    flag.texture_companion = true;
    save_model(".", sample_write(&flag));
    assert_string_equal(assert_succeeds(MARROW("textures", "skins.mdl", "-o", "out")).output,
                        "out/DM_Base_bmp_skin.png\nout/dm_base_bmp_skin.1.png\n");
    assert_texels("out/DM_Base_bmp_skin.png", (uint8_t[]){10, 120, 200, 255, 0, 0, 255, 255});
    assert_texels("out/dm_base_bmp_skin.1.png", (uint8_t[]){10, 120, 200, 255, 0, 0, 0, 0});
}

TEST(faults_are_named)
{
    assert_exits(MARROW("bake", "light", "p_rifle.mdl"), 2, "only edges can be baked");
    assert_exits(MARROW("bake", "edges", "p_rifle.mdl", "--scratches", "2"), 2, "from 0 to 1");
    assert_exits(MARROW("uv", "p_rifle.mdl", "--size", "0"), 2, "--size is");
    assert_exits(MARROW("uv", "absent.mdl"), 1, "absent.mdl: no such file");
    assert_exits(MARROW("uv", "p_rifle.mdl", "-o", "p_rifle.mdl/x"), 1, "cannot be made");
    save_model(".", sample_write(&(sample_model){.name = "bare.mdl"}));
    assert_exits(MARROW("bake", "edges", "bare.mdl"), 1, "bare.mdl has no triangles");
}

TEST(stock_images_are_listed)
{
    const char *output = assert_succeeds(MARROW("images")).output;
    for (uint32_t i = 0; mrw_stock_image_path(i); i++)
        assert_contains(output, mrw_stock_image_path(i));
    assert_string_equal(assert_succeeds(MARROW("images", "--only", "BRASS")).output,
                        "materials/surfaces/brass.png\n");
    assert_exits(MARROW("images", "--only", "gold"), 1, "no stock image has \"gold\"");
}

TEST(stock_images_are_written_but_never_over_somebodys_own)
{
    test_write_file(".", "mod/materials/matcaps/chrome.png", "mine", 4);
    assert_exits(MARROW("images", "--only", "chrome", "-o", "mod"), 0, "is already there");
    assert_int_equal(survey_picture("mod/materials/matcaps/chrome_soft.png").width, 512);
    char *kept = read_text("mod/materials/matcaps/chrome.png");
    assert_string_equal(kept, "mine");
    free(kept);
}

int main(void)
{
    enter_scratch_folder("tools-texture-maps");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_go_beside_the_model_however_its_path_was_spelled),
        cmocka_unit_test(the_bake_is_of_the_textures_that_the_skin_uses_and_uv_is_of_all),
        cmocka_unit_test(size_is_the_longer_side_and_scratches_darken),
        cmocka_unit_test(a_wireframe_lies_on_black_on_the_skin_or_on_nothing),
        cmocka_unit_test(a_textures_name_cannot_lead_out_of_the_folder),
        cmocka_unit_test(each_texture_gets_a_file_of_its_own_whatever_its_name),
        cmocka_unit_test(skins_are_written_in_the_files_own_colours_with_masks_as_alpha),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(stock_images_are_listed),
        cmocka_unit_test(stock_images_are_written_but_never_over_somebodys_own),
    };
    return cmocka_run_group_tests(tests, save_models, NULL);
}
