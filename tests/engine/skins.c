/* Models with different skins share a run and its draw calls, and keep the engine's picture. */
#include "harness/comparison.h"
#include "harness/game.h"
#include "harness/model_sets.h"

#include <stb_image_write.h>

#include <stdio.h>
#include <string.h>

#define SKINS 48
#define LARGEST_SIDE 128
#define COLOR_CHANGES 6

/* A square on the floor, with a skin family for each texture. */
static void write_square(const char *path, const sample_texture *textures, uint32_t count)
{
    int16_t skins[SKINS];
    for (uint32_t i = 0; i < count; i++)
        skins[i] = (int16_t)i;
    sample_corner corners[6];
    for (int i = 0; i < 6; i++) {
        const int x = "001011"[i] - '0', y = "011010"[i] - '0';
        corners[i] = (sample_corner){.position = {30.0f * (float)x, 30.0f * (float)y, 2},
                                     .normal = {0, 0, 1},
                                     .s = (int16_t)(x * LARGEST_SIDE),
                                     .t = (int16_t)(y * LARGEST_SIDE)};
    }
    const sample_submodel square = {"square", &(sample_mesh){corners, 2, 0}, 1};
    sample_files model =
        sample_write(&(sample_model){.box = {{-30, -30, 0}, {30, 30, 4}},
                                     .body_parts = &(sample_body_part){"body", &square, 1},
                                     .body_part_count = 1,
                                     .textures = textures,
                                     .texture_count = count,
                                     .skins = skins,
                                     .skin_count = count,
                                     .skin_reference_count = 1});
    test_write_file(GAME_FOLDER, path, model.files[0].data, model.files[0].size);
    sample_files_free(&model);
}

/* The skins differ in size and colour, and some are masked or have no mipmaps. */
static void write_tile(void)
{
    static uint8_t indices[LARGEST_SIDE * LARGEST_SIDE];
    for (uint32_t i = 0; i < sizeof indices; i++)
        indices[i] = (uint8_t[]){0, 1, 0, 1, 1, 0, 255}[i / 3 % 7];
    mrw_rgb palettes[SKINS][2];
    char names[SKINS][16];
    sample_texture textures[SKINS];
    for (uint32_t i = 0; i < SKINS; i++) {
        palettes[i][0] = (mrw_rgb){(uint8_t)(i % 4 * 85), (uint8_t)(i / 4 % 4 * 85), 255};
        palettes[i][1] = (mrw_rgb){255, (uint8_t)(i / 16 * 120), 0};
        snprintf(names[i], sizeof *names, "tile%u.bmp", i);
        const uint32_t flags =
            (i % 5 == 4 ? MRW_TEXTURE_MASKED : 0) | (i % 7 == 6 ? MRW_TEXTURE_MIPMAP_FLAG : 0);
        textures[i] = (sample_texture){
            names[i], flags, 16u << i % 4, LARGEST_SIDE - i / 4 * 8, indices, palettes[i], 2};
    }
    write_square("models/tile.mdl", textures, SKINS);
}

/* Checks the next r_studio_info, and returns what follows it. */
static const char *assert_one_run(const char *output, int fewest_meshes, int most_calls)
{
    const char *counts = strstr(output, "last frame:");
    REQUIRE(counts);
    assert_true(number_after(counts, " meshes=") >= fewest_meshes);
    assert_int_equal(number_after(counts, " runs="), 1);
    assert_in_range(number_after(counts, " draw_calls="), 1, most_calls);
    return counts + 1;
}

/* GL 3.3 merges only what Marrow's own pages can filter. */
static void check_many_skins(bool on_gl_3_3)
{
    static const struct {
        const char *name, *command;
    } filters[] = {{"anisotropic", "gl_anisotropy 8"},
                   {"trilinear", "gl_anisotropy 1"},
                   {"nearest", "gl_texture_nearest 1"}};
    write_tile();
    script("map room");
    script("camera -70 0 60 25 0");
    for (int i = 0; i < SKINS; i++)
        script("entity models/tile.mdl at=%d,%d,0 skin=%d", i / 6 * 32, i % 6 * 32 - 95, i);
    script("frames 2");
    script("freeze");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        script("%s", filters[i].command);
        script_comparison(filters[i].name);
        script("r_studio_info");
        script("frames 1");
    }
    const char *output = engine_run((engine_options){
        .variable = on_gl_3_3 ? "MESA_GL_VERSION_OVERRIDE" : NULL, .value = "3.3COMPAT"});
    assert_int_equal(engine_gl_errors(output), 0);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        assert_true(comparison_passes(filters[i].name));
        const bool merges = !on_gl_3_3 || strcmp(filters[i].name, "trilinear") == 0;
        output = assert_one_run(output, SKINS, merges ? SKINS / 10 : SKINS);
    }
    assert_true(count_changed_pixels("anisotropic_off", "trilinear_off") > 10000);
    assert_true(count_changed_pixels("nearest_off", "trilinear_off") > 10000);
}

TEST(many_skins_merge_under_each_filter)
{
    check_many_skins(false);
}

TEST(many_skins_keep_their_picture_on_gl_3_3)
{
    check_many_skins(true);
}

/* Each view has new colours, so a skin that was read a view late would show. */
static void script_color_changes(const char *command, const char *suffix)
{
    script("%s", command);
    script("frames 2");
    for (int view = 0; view < COLOR_CHANGES; view++) {
        script("clear");
        for (int i = 0; i < 6; i++)
            script("entity %s at=0,%d,0 angles=0,180,0 team=%d,%d",
                   generated_models.team_colored[i / 2], 90 - 36 * i, (45 * i + 70 * view) % 256,
                   (40 * i + 110 * view) % 256);
        script("instant_shot colors%d_%s", view, suffix);
    }
}

TEST(team_colors_that_change_in_each_frame_merge_and_match)
{
    script("map room");
    script("camera -120 0 56 8 0");
    script_color_changes("models hidden", "empty");
    script("r_studio_shader 0");
    script_color_changes("models untextured", "covered");
    script_color_changes("models shown", "off");
    script_color_changes("r_studio_shader 1", "on");
    script("r_studio_info");
    script("frames 1");
    const char *output = run_without_gl_error();
    for (int view = 0; view < COLOR_CHANGES; view++) {
        char name[32];
        snprintf(name, sizeof name, "colors%d", view);
        assert_true(pictures_agree(name));
    }
    assert_true(count_changed_pixels("colors0_off", "colors1_off") > 2000);
    assert_int_equal(number_after(output, " refused="), number_after(output, "switched_off:"));
    assert_one_run(output, 12, 1);
}

/* Green with no red, in rings that show its place and its sharpness. */
static void write_rings(const char *name)
{
    enum {
        SIDE = 256
    };
    static mrw_rgb texels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            texels[y][x] = (mrw_rgb){0, (x * x + y * y) / 12000 % 2 ? 255 : 120, (uint8_t)(x / 2)};
    }
    char path[128];
    test_write_file(GAME_FOLDER, name, "", 0);
    snprintf(path, sizeof path, GAME_FOLDER "/%s", name);
    REQUIRE(stbi_write_tga(path, SIDE, SIDE, 3, texels));
}

static void show_red_squares(const char *const *names, int count, const char *command)
{
    script("gl_anisotropy 8");
    script("%s", command);
    script("map room");
    script("camera -40 0 80 50 0");
    for (int i = 0; i < count; i++) {
        bool is_stub = strcmp(names[i], "stub") == 0;
        const sample_texture red = {is_stub ? "#128128coat.bmp" : "skin.bmp",
                                    .width = is_stub ? 4 : LARGEST_SIDE,
                                    .height = is_stub ? 1 : LARGEST_SIDE,
                                    .palette = &(mrw_rgb){255, 0, 0}, .palette_count = 1};
        char path[64];
        snprintf(path, sizeof path, "models/%s.mdl", names[i]);
        write_square(path, &red, 1);
        script("entity %s at=0,%d,0", path, i * 32 - count * 16);
    }
    script("frames 2");
    script("freeze");
}

TEST(replacement_skins_show_at_default_settings_and_xash3d_s_own_with_its_variable)
{
    write_rings("models/texture/#128128coat.tga");
    write_rings("textures/prime/skin.tga");
    write_rings("materials/models/xash/skin.tga");
    write_rings("models/rings.tga");
    game_write_text("models/csldr.txt", "textures { skin.bmp { diffuse models/rings.tga } }");
    game_write_text("models/metahook_external.txt",
                    "{ classname studio_texture basetexture * replacetexture models/rings }");
    const char *const names[] = {"stub", "prime", "csldr", "metahook", "xash"};
    change found[2];
    for (int allowed = 0; allowed < 2; allowed++) {
        show_red_squares(names, COUNT_OF(names), allowed ? "host_allow_materials 1" : "");
        script("shot default%d", allowed);
        script("r_studio_info");
        script("frames 1");
        /* Mesa 22.3 crashes where the engine draws a stub, a 1D texture, with anisotropy. */
        script("gl_anisotropy 1");
        script("shot replaced%d", allowed);
        script("r_studio_materials 0");
        script("shot own%d", allowed);
        const char *output = run_without_gl_error();
        assert_int_equal(number_after(output, " refused="), 0);
        assert_one_run(output, 5, 3);
        found[allowed] = find_change("own0", allowed ? "replaced1" : "replaced0");
        assert_true(found[allowed].green > 40 && found[allowed].red < 1);
    }
    /* Four squares and then five, all of one size. */
    assert_true(found[0].count > 10000);
    assert_in_range(found[1].count * 100 / found[0].count, 120, 130);
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    engine_prepare("engine_skins");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_skins_merge_under_each_filter),
        cmocka_unit_test(many_skins_keep_their_picture_on_gl_3_3),
        cmocka_unit_test(team_colors_that_change_in_each_frame_merge_and_match),
        cmocka_unit_test(
            replacement_skins_show_at_default_settings_and_xash3d_s_own_with_its_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
