/* Materials reach the engine's pixels, from files beside a model and from a server. */
#include "harness/comparison.h"
#include "harness/game.h"

#include <stb_image_write.h>

#include <stdio.h>
#include <string.h>

#define MIDDLE 320 /* the column between the left entity, number 100, and the right one */

#define XRAY                                                                                       \
    "{\"program\": \"studio\", \"params\": {\"uOccludedAmount\": 1, \"uOutlineWidth\": 4, "        \
    "\"uOccludedColor\": [1, 0, 0, 1], \"uOutlineColor\": [0, 0, 1, 1], \"uGlowRadius\": 24}}"
#define DEFAULT "{\"program\": \"studio\"}"
#define RED "{\"program\": \"studio\", \"params\": {\"uBaseTint\": [1, 0, 0, 1]}}"

/* Writes models/NAME.mat, which gives every texture of the model this material. */
static void write_document(const char *name, const char *material)
{
    char path[64], text[4096] = "{\"version\": 1, \"materials\": {";
    snprintf(path, sizeof path, GAME_FOLDER "/models/%s.mdl", name);
    mrw_renderer *renderer = mrw_renderer_create(NULL, &test_error);
    assert_ok(renderer);
    mrw_model_id model = mrw_model_load(renderer, path, &test_error);
    const uint32_t count = mrw_model_get_info(renderer, model)->texture_count;
    for (uint32_t i = 0; i < count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "\"%s\": %s%s",
                 mrw_model_get_texture(renderer, model, i)->name, material,
                 i + 1 < count ? ", " : "}}");
    mrw_renderer_destroy(renderer);
    snprintf(path, sizeof path, "models/%s.mat", name);
    game_write_text(path, text);
}

static void set_pair(const char *left, const char *right, int anisotropy)
{
    script("gl_anisotropy %d", anisotropy);
    script("map room");
    script("camera -100 0 50 12 0");
    script("entity models/%s.mdl at=0,40,0 angles=0,160,0 team=100,220", left);
    script("entity models/%s.mdl at=0,-40,0 angles=0,200,0 team=30,160", right);
    script("frames 2");
}

static change assert_only_the_left_changed(const char *before, const char *after)
{
    const change found = find_change(before, after);
    assert_true(found.count > 2000 && found.right < MIDDLE);
    return found;
}

static bool is_red(change found)
{
    return found.red > 40 && found.green < 1 && found.blue < 1;
}

TEST(a_default_material_keeps_the_engines_picture)
{
    write_document("player1", DEFAULT);
    write_document("fern", DEFAULT);
    for (int anisotropy = 1; anisotropy <= 8; anisotropy *= 8) {
        set_pair("player1", "fern", anisotropy);
        script("light -30 20 50 40 255 60 0");
        script("freeze");
        script_comparison("default");
        run_without_gl_error();
        assert_true(comparison_passes("default"));
        assert_int_equal(count_occurrences(read_dump("default"), " mat=0 "), 0);
    }
}

TEST(a_document_changes_its_own_model_until_materials_are_switched_off)
{
    write_document("barrel", RED);
    for (int anisotropy = 1; anisotropy <= 8; anisotropy *= 8) {
        set_pair("barrel", "crate", anisotropy);
        script("freeze");
        script_comparison("tinted");
        script("r_studio_materials 0");
        script_comparison("plain");
        run_without_gl_error();
        assert_true(compare_shots("tinted").percent_agreeing < 80);
        assert_true(comparison_passes("plain"));
        assert_true(is_red(assert_only_the_left_changed("plain_on", "tinted_on")));
    }
}

TEST(an_image_and_a_document_are_read_again_when_they_are_reloaded)
{
    REQUIRE(stbi_write_png(GAME_FOLDER "/models/paint.png", 1, 1, 3, &(mrw_rgb){0, 0, 255}, 0));
    REQUIRE(stbi_write_png("red.png", 1, 1, 3, &(mrw_rgb){255, 0, 0}, 0));
    write_document("cargo", "{\"program\": \"studio\", \"params\": "
                            "{\"uBaseTexture\": {\"texture\": \"models/paint.png\"}}}");
    set_pair("cargo", "crate", 8);
    script("shot painted");
    script("move red.png " GAME_FOLDER "/models/paint.png");
    script("shot kept");
    script("r_mat_reload models/paint.png");
    script("shot repainted");
    script("move " GAME_FOLDER "/models/cargo.mat cargo.mat");
    script("r_mat_reload");
    script("shot unpainted");
    script("move cargo.mat " GAME_FOLDER "/models/cargo.mat");
    script("r_mat_reload models/cargo.mat");
    script("shot restored");
    run_without_gl_error();
    const change found = assert_only_the_left_changed("unpainted", "painted");
    assert_true(found.blue > 40 && found.red < 1 && found.green < 1);
    assert_int_equal(count_changed_pixels("painted", "kept"), 0);
    assert_true(is_red(assert_only_the_left_changed("unpainted", "repainted")));
    assert_int_equal(count_changed_pixels("repainted", "restored"), 0);
}

TEST(a_damaged_document_is_named_and_the_model_stays_as_it_was)
{
    game_write_text("models/terminal.mat", "{\"version\": 1, \"materials\": {");
    set_pair("terminal", "crate", 1);
    script("freeze");
    script_comparison("damaged");
    assert_int_equal(count_occurrences(run_without_gl_error(), "models/terminal.mat"), 1);
    assert_true(comparison_passes("damaged"));
}

static void write_preset(const char *material)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"materials\": "
             "[{\"name\": \"look\", \"texture\": \"wood.bmp\", \"material\": %s}]}",
             material);
    game_write_text("materials/crates.mat", text);
}

static void serve(const char *command, const char *shot)
{
    script("%s", command);
    script("frames 4");
    script("shot %s", shot);
}

TEST(a_servers_binding_and_parameter_reach_one_entity_of_two)
{
    write_preset(RED);
    set_pair("crate", "crate", 8);
    script("shot unbound");
    serve("serve_bind 100 materials/crates.mat look", "bound");
    serve("serve_parameter 100 uDissolve 1", "dissolved");
    script("clear");
    script("entity models/crate.mdl at=0,-40,0 angles=0,200,0");
    serve("serve_parameter 100 uDissolve 0", "alone");
    run_without_gl_error();
    assert_true(is_red(assert_only_the_left_changed("unbound", "bound")));
    assert_false(is_red(assert_only_the_left_changed("bound", "dissolved")));

    /* The remaining crate has become number 100, and the dissolved one had left nothing. */
    const change moved = find_change("dissolved", "alone");
    assert_true(moved.left > MIDDLE && is_red(moved));
}

/* A panel hides a part of the left crate, whose document asks for both effects in vain. */
static void check_effects(bool with_view_model)
{
    write_preset(XRAY);
    write_document("crate", XRAY);
    set_pair("crate", "crate", 8);
    script("entity *1 at=-40,58,20");
    if (with_view_model)
        script("view_model models/weapon0.mdl at=22,6,-5");
    script("r_studio_materials 0");
    script("shot stock");
    script("r_studio_materials 1");
    serve("serve_bind 100 materials/crates.mat look; r_mat_param 100 uOutlineWidth 4", "guarded");
    serve("serve_parameter 100 uOccludedAmount 1", "filled");
    serve("serve_parameter 100 uOutlineMode 1; serve_parameter 100 uOutlineWidth 4", "outlined");
    serve("serve_parameter 100 uGlowStrength 1", "glowing");
    script("changelevel other");
    script("frames 2");
    run_without_gl_error();
    assert_int_equal(count_changed_pixels("stock", "guarded"), 0);

    const change fill = assert_only_the_left_changed("guarded", "filled");
    const change line = find_change("filled", "outlined"),
                 glow = find_change("outlined", "glowing");
    assert_true(is_red(fill) && line.blue > 220 && line.red < 30);
    assert_in_range(fill.left - line.left, 4, 5);
    assert_in_range(line.left - glow.left, 20, 24);
    assert_true(line.right > fill.right + 10);
}

TEST(only_the_server_turns_on_fill_outline_and_glow)
{
    check_effects(false);
    check_effects(true);
}

TEST(normal_maps_and_ink_lines_reach_the_engines_pixels)
{
    static const mrw_rgb ridges[] = {{50, 128, 228}, {206, 128, 228}};
    REQUIRE(stbi_write_png(GAME_FOLDER "/models/flat.png", 1, 1, 3, &(mrw_rgb){128, 128, 255}, 0));
    REQUIRE(stbi_write_png("ridges.png", 2, 1, 3, ridges, 0));
    write_document(
        "barrel",
        "{\"program\": \"normal_map\", \"params\": {\"uNormalMapTransform\": [12, 1, 0, 0], "
        "\"uNormalMap\": {\"texture\": \"models/flat.png\"}}}");
    write_preset("{\"program\": \"cel\", \"params\": {\"uInkColor\": [1, 0, 0, 1]}}");
    set_pair("barrel", "crate", 8);
    script("light -40 10 30 40 255 160 60");
    script("freeze");
    script_comparison("flat");
    script("thaw");
    script("move ridges.png " GAME_FOLDER "/models/flat.png");
    script("r_mat_reload");
    script("shot ridged");
    serve("serve_bind 101 materials/crates.mat look", "banded");
    serve("serve_parameter 101 uInkWidth 3", "inked");
    run_without_gl_error();
    assert_true(comparison_passes("flat"));
    assert_only_the_left_changed("flat_on", "ridged");
    const change bands = find_change("ridged", "banded"), line = find_change("banded", "inked");
    assert_true(bands.left > MIDDLE && !is_red(bands) && is_red(line));
    assert_in_range(line.right - bands.right, 2, 5);
}

TEST(a_model_with_a_shadow_keeps_its_material_and_outline)
{
    write_preset(RED);
    script("map room");
    script("camera -100 0 110 40 0");
    script("entity models/crate.mdl at=0,40,30 angles=0,160,0");
    script("frames 2");
    serve("serve_bind 100 materials/crates.mat look", "shadowless");
    serve("r_shadows 1", "shadowed");
    serve("serve_parameter 100 uOutlineMode 1; serve_parameter 100 uOutlineWidth 4", "outlined");
    serve("r_shadows 0", "outlined_shadowless");
    serve("r_shadows 1; r_studio_shader 0", "engines");
    run_without_gl_error();
    assert_true(count_changed_pixels("shadowless", "shadowed") > 500);
    assert_true(is_red(assert_only_the_left_changed("engines", "shadowed")));

    /* It goes round the model, and not round the shadow. */
    const change line = find_change("shadowed", "outlined"),
                 usual = find_change("shadowless", "outlined_shadowless");
    assert_true(line.count > 500);
    assert_int_equal(line.count, usual.count);
    assert_true(line.left == usual.left && line.right == usual.right);
}

TEST(what_the_console_saves_in_the_menu_shows_in_the_game)
{
    script("map room");
    script("camera -70 0 30 5 0");
    script("entity models/orb.mdl at=0,0,0");
    script("frames 2");
    script("shot stock");
    script("disconnect");
    script("time 10 idle");
    script("r_mat_edit begin models/orb.mdl chrome.bmp; r_mat_edit program weapon_finish");
    script("r_mat_edit models orb; r_mat_edit bake; r_mat_edit save");
    script("r_mat_edit set uBaseTint 1 0 0 1; r_mat_edit save; r_mat_edit end");
    script("map room");
    script("camera -70 0 30 5 0");
    script("entity models/orb.mdl at=0,0,0");
    script("frames 2");
    script("shot edited");
    const char *output = run_without_gl_error();
    assert_null(strstr(output, "only while disconnected"));
    assert_int_equal(count_occurrences(output, "Marrow: saved models/orb.mat"), 2);
    assert_contains(output, "models: 1");
    assert_null(strstr(output, "no such file"));
    assert_null(strstr(output, "is not what the game reads"));
    assert_contains(engine_read_file(GAME_FOLDER "/models/orb.mat"), "generated/orb_chrome_1.png");
    const change found = find_change("stock", "edited");
    assert_true(found.count > 2000 && is_red(found));
}

/* The engine hosts this game itself, which the plugin must be able to tell. */
TEST(a_document_may_dissolve_a_model_in_the_players_own_game)
{
    write_document("barrel", "{\"program\": \"studio\", \"params\": {\"uDissolve\": 1}}");
    write_document("fern", DEFAULT);
    set_pair("barrel", "fern", 1);
    script("freeze");
    script("shot dissolved");
    script("r_studio_materials 0");
    script("shot whole");
    run_without_gl_error();
    assert_only_the_left_changed("whole", "dissolved");
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    engine_prepare("engine_materials");
    game_install_material_server();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_default_material_keeps_the_engines_picture),
        cmocka_unit_test(a_document_changes_its_own_model_until_materials_are_switched_off),
        cmocka_unit_test(an_image_and_a_document_are_read_again_when_they_are_reloaded),
        cmocka_unit_test(a_damaged_document_is_named_and_the_model_stays_as_it_was),
        cmocka_unit_test(a_servers_binding_and_parameter_reach_one_entity_of_two),
        cmocka_unit_test(only_the_server_turns_on_fill_outline_and_glow),
        cmocka_unit_test(normal_maps_and_ink_lines_reach_the_engines_pixels),
        cmocka_unit_test(a_model_with_a_shadow_keeps_its_material_and_outline),
        cmocka_unit_test(what_the_console_saves_in_the_menu_shows_in_the_game),
        cmocka_unit_test(a_document_may_dissolve_a_model_in_the_players_own_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
