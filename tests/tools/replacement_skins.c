/* Each way to replace a red skin with a green image, through each verb. */
#include "pictures.h"
#include "program.h"

#include <string.h>

#define GAME "game/valve"

static void save_red_model(const char *name, const char *texture)
{
    const sample_texture red = {texture, .width = 4, .palette = &(mrw_rgb){255, 0, 0},
                                .palette_count = 1};
    const sample_corner corners[] = {{.position = {0, 0, 0}}, {.position = {0, 0, 9}},
                                     {.position = {0, 9, 0}}, {.position = {0, 0, 0}},
                                     {.position = {0, 9, 0}}, {.position = {0, 0, 9}}};
    const sample_submodel sides = {"sides", &(sample_mesh){corners, 2, 0}, 1};
    save_model(GAME "/models",
               sample_write(&(sample_model){.name = name,
                                            .textures = &red,
                                            .texture_count = 1,
                                            .body_parts = &(sample_body_part){"body", &sides, 1},
                                            .body_part_count = 1}));
}

/* In runs of 64 pixels. */
static void save_green_targa(const char *name, int side)
{
    static uint8_t file[18 + 2048 * 2048 / 16] = {[2] = 10, [16] = 24};
    file[12] = file[14] = (uint8_t)side;
    file[13] = file[15] = (uint8_t)(side >> 8);
    size_t size = 18;
    for (; size < 18 + (size_t)(side * side) / 16; size += 4)
        memcpy(file + size, (uint8_t[]){0xBF, 0, 255, 0}, 4);
    test_write_file(GAME, name, file, size);
}

static int write_game(__attribute__((unused)) void **state)
{
    enter_scratch_folder("replacement_skins");
    const char *names[] = {"xash.mdl", "prime.mdl", "metahook.mdl", "csldr.mdl", "large.mdl"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        save_red_model(names[i], "skin.bmp");
    save_red_model("hash.mdl", "#064064coat.bmp");
    save_red_model("at.mdl", "@coat.bmp");
    save_red_model("lost.mdl", "@lost.bmp");

    /* One row of a palette of 256: three green pixels, and a hole. */
    const uint8_t bitmap[1082] = {
        'B',      'M',      [10] = 0x36, 4,          [14] = 40,    [18] = 4,
        [22] = 1, [26] = 1, [28] = 8,    [55] = 255, [1074] = 255, [1080] = 255};
    test_write_file(GAME, "models/texture/#064064coat.bmp", bitmap, sizeof bitmap);
    save_green_targa("models/texture/@coat.tga", 64);
    save_green_targa("materials/models/xash/skin.tga", 64);
    save_green_targa("textures/prime/skin.tga", 64);
    save_green_targa("models/green.tga", 64);
    save_green_targa("models/large.tga", 2048);
    save_text(GAME "/models/metahook_external.txt",
              "{\n\"classname\" \"studio_texture\"\n\"basetexture\" \"skin.bmp\"\n"
              "\"replacetexture\" \"models/green.tga\"\n}\n");
    save_text(GAME "/models/csldr.txt",
              "textures\n{\nskin.bmp\n{\ndiffuse models/green.tga\n}\n}\n");
    save_text(
        GAME "/models/large.mat",
        "{\"version\": 1, \"materials\": {\"skin.bmp\": {\"program\": \"studio\", \"params\": "
        "{\"uBaseTexture\": {\"texture\": \"models/large.tga\"}}}}}");
    return 0;
}

#define RENDER(...) MARROW("render", __VA_ARGS__, "--size", "32x32", "-o", "out.png")

static void require_channel(int channel)
{
    survey picture = survey_picture("out.png");
    assert_true(picture.covered > 20 && picture.mean[channel] > 30 && picture.mean[!channel] < 5);
}

TEST(each_convention_gives_a_green_model)
{
    const char *paths[] = {"models/hash.mdl",     "models/at.mdl",    "models/prime.mdl",
                           "models/metahook.mdl", "models/csldr.mdl", "models/large.mdl"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_succeeds(RENDER(paths[i], "--game", GAME));
        require_channel(1);
    }
}

TEST(xash3d_s_folder_needs_the_switch_and_no_game_option)
{
    const char *path = GAME "/models/xash.mdl";
    assert_succeeds(RENDER(path));
    require_channel(0);
    assert_succeeds(RENDER(path, "--replacements", "all"));
    require_channel(1);
}

TEST(a_stub_without_its_image_is_drawn_with_a_warning)
{
    assert_exits(RENDER("models/lost.mdl", "--game", GAME), 0, "models/texture/@lost.tga");
    require_channel(0);
    assert_contains(
        assert_exits(MARROW("check", "models/lost.mdl", "--game", GAME), 1, "@lost").output,
        "0 of 1 textures replaced, 1 fault");
}

TEST(info_check_and_textures_know_the_image)
{
    const char *path = GAME "/models/hash.mdl";
    assert_contains(assert_succeeds(MARROW("info", path)).output,
                    "replacement models/texture/#064064coat.bmp  replacement_width 4");
    assert_null(strstr(MARROW("info", path, "--replacements", "none").output, "replacement"));
    assert_contains(assert_succeeds(MARROW("check", path)).output,
                    "1 of 1 textures replaced, no faults");
    assert_succeeds(MARROW("textures", path, "-o", "skins"));
    survey image = survey_picture("skins/_064064coat_bmp_replacement.png");
    assert_memory_equal(image.corner, ((uint8_t[]){0, 255, 0, 255}), 4);
    assert_true(image.covered == 1 && image.left == 2 && image.mean[2] == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_convention_gives_a_green_model),
        cmocka_unit_test(xash3d_s_folder_needs_the_switch_and_no_game_option),
        cmocka_unit_test(a_stub_without_its_image_is_drawn_with_a_warning),
        cmocka_unit_test(info_check_and_textures_know_the_image),
    };
    return cmocka_run_group_tests(tests, write_game, NULL);
}
